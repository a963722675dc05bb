# Answers the questions of against_pwsh.rs. Takes a JSON list of texts, and prints a JSON list with one answer for each.
param([string]$Question, [string]$File)
$ErrorActionPreference = 'Stop'

# The commands that the parser finds, each with its number of arguments. Nothing is run.
function Get-Commands([string]$Text) {
    $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($Text, [ref]$null, [ref]$errors)
    if ($errors) { return $null }
    $commands = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
    , @(foreach ($command in $commands) { '{0}/{1}' -f $command.GetCommandName(), ($command.CommandElements.Count - 1) })
}

# The cmdlet that a name stands for, and each spelling of its parameters with whether it takes a value.
function Get-Cmdlet([string]$Name) {
    $command = Get-Command -Name ([WildcardPattern]::Escape($Name)) -CommandType Alias, Cmdlet, Function -ErrorAction Ignore
    if (-not $command) { return $null }
    $own = $command.ResolvedCommand ?? $command
    $spellings = foreach ($parameter in $own.Parameters.Values) {
        foreach ($spelling in @($parameter.Name) + $parameter.Aliases) { "-$spelling/$(-not $parameter.SwitchParameter)".ToLower() }
    }
    , (@($own.Name) + $spellings)
}

# The test makes these scripts itself. They only set variables and call `p`.
function p { , @($args | ForEach-Object { $_ } | ForEach-Object { "$_" }) }

$answers = [Collections.ArrayList]::new()
foreach ($text in [Text.Json.JsonDocument]::Parse((Get-Content -Raw -LiteralPath $File)).RootElement.EnumerateArray()) {
    $answer = if ($Question -eq 'parse') { Get-Commands $text.GetString() }
    elseif ($Question -eq 'cmdlet') { Get-Cmdlet $text.GetString() }
    else { & ([scriptblock]::Create($text.GetString())) }
    $null = $answers.Add($answer)
}
ConvertTo-Json -InputObject $answers -Compress -EscapeHandling EscapeNonAscii
