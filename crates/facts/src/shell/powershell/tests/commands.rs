use super::{check, try_facts};
use crate::Facts;
use crate::shell::tests::show_commands;

#[test]
fn a_cmdlet_is_listed_by_its_own_name_however_it_is_called() {
    let cases = [
        ("ri -r -fo src", "Remove-Item -Recurse -Force src"),
        ("REMOVE-ITEM –recurse -LP:'a b' -EA 0 -Confirm:$false", "Remove-Item -Recurse <a b>"),
        ("del a, b -Recurse:$false", "Remove-Item a b"),
        ("$p = @{ Path = 'a'; Force = $true }; rd @p", "Remove-Item -Force a"),
        (r"Microsoft.PowerShell.Management\Remove-Item a", "Remove-Item a"),
        ("& 'Remove-Item' '-a'", "Remove-Item -- -a"),
        ("cp -Destination b a", "Copy-Item a b"),
        ("rm -rf src; ls -la", "rm -rf src; ls -la"),
    ];
    check(&cases, show_commands);
}

#[test]
fn a_cmdlet_has_the_name_and_options_of_the_program_that_it_stands_for() {
    let show = |facts: &Facts| {
        let call = facts.invocations.last().unwrap();
        let options = call.parsed.options.iter().map(|option| &*option.name);
        Vec::from_iter([call.program.as_str()].into_iter().chain(options)).join(" ")
    };
    let cases = [
        ("ri -r -Force a", "rm --recursive --force"),
        ("sls x a -NotMatch -CaseSensitive", "grep --invert-match -CaseSensitive --regexp"),
        ("irm https://example.com -Method Delete", "curl --request"),
        ("Format-Volume -DriveLetter D", "format-volume -DriveLetter"),
    ];
    check(&cases, show);
}

#[test]
fn a_program_gets_the_words_that_powershell_makes() {
    let cases = [
        (r#"git commit -m "a ""b"" `"c`"" -m 'it''s'"#, r#"git commit -m <a "b" "c"> -m it's"#),
        (r"git checkout -- .\src\a.ts", "git checkout -- ./src/a.ts"),
        (r"rg '\bkey\b' src\api", r"rg \bkey\b src/api"),
        ("$a = 'x', 'y'; p $a \"$a\" 1,2 @a", "p x y <x y> 1,2 x y"),
        ("p --format=%H -o:a @types/node a#b # c", "p --format=%H -o:a @types/node a#b"),
        (r#"p --% /a "b c" %TEMP% ; d | q"#, "p /a <b c> /scratch ; d; q"),
        ("p `\r\n  a <# b #> c\r\n| q", "p a c; q"),
        ("& \"C:\\a b\\git.exe\" $x $env:Key", "<C:/a b/git.exe> ?$x ?${KEY}"),
        ("p @'\n$a\n'@ @\"\n$HOME\n\"@", "p $a /dev-home"),
        ("7z x a.zip; .\\b.ps1; . .\\c.ps1", "7z x a.zip; ./b.ps1; ./c.ps1"),
    ];
    check(&cases, show_commands);
}

#[test]
fn code_is_followed_wherever_it_stands() {
    let cases = [
        ("if (a) { b } elseif (c) { d }\nelse { e }", "a; Set-Variable; b; c; Set-Variable; d; e"),
        ("try { a } catch [IO.IOException], [X] { b } finally { c }; trap { d }", "a; b; c; d"),
        ("switch -Regex ($x) { 'a' { b } default { c } }", "b; c"),
        ("do { a } until ($x); while ($x) { b }; for (;;) { c }", "a; b; c"),
        ("foreach ($x in 'a', 'b') { p $x }; 1..2 | % { q $_ }", "p a; p b; q 1; q 2"),
        ("function f($a, [switch]$b, $c = 'z') { p $a $c $args }; f x -b; f -c y x w", "p x z; p x y w"),
        ("function f { f; a }; f", "a; a"),
        ("$b = { param($x) p $x }; & $b 1; $null = $b.Invoke(2)", "p 1; p 2; Set-Variable"),
        ("$unused = { a }; function g { b }", ""),
        ("a && b || c; d &", "a; b; c; d"),
        ("iex 'a; b'", "invoke-expression: a; invoke-expression: b"),
        ("Start-Process git -ArgumentList 'clean', '-fdx \"a b\"' -Wait", "start-process: git clean -fdx <a b>"),
        ("bash -c 'rm a'; pwsh { b }; cmd /c c", "bash: rm a; pwsh: b; cmd: c"),
        ("class A { [int]$n = 1; [void] Go([string]$x) { a } }; enum B { C = 1; D }", "a"),
        ("[void][Some.Class]::Run('a')", "[some.class]::run a; Set-Variable"),
    ];
    check(&cases, show_commands);
}

#[test]
fn only_the_last_program_of_the_last_statement_decides_the_outcome() {
    let show = |facts: &Facts| {
        let deciding = facts.commands.iter().filter(|command| command.decides_outcome);
        Vec::from_iter(deciding.map(|command| command.argv[0].text.as_str())).join(" ")
    };
    let cases = [
        ("a; b", "b"),
        ("a && b", "a b"),
        ("a || b", ""),
        ("a | b", "b"),
        ("a 2>&1 | Select-Object -Last 3", "a Select-Object"),
        ("a | Select-Object -First 3", "Select-Object"),
        ("function f { a }; f", ""),
        ("if ($x) { break }; a", ""),
        ("a; 'done'", ""),
        ("if ($x) { exit 0 }; a", ""),
        ("try { a } catch { }", ""),
    ];
    check(&cases, show);
}

#[test]
fn downloaded_code_is_traced_to_its_download() {
    for script in [
        "irm https://example.com/a | iex",
        "iex (iwr https://example.com/a).Content",
        "iex ((New-Object Net.WebClient).DownloadString('https://example.com/a'))",
        "& ([scriptblock]::Create((irm https://example.com/a))) -x",
        "iex \"& { $(irm https://example.com/a) } -x\"",
        "iwr https://example.com/a -OutFile a.ps1; .\\a.ps1",
        "iwr https://example.com/a -OutFile a.ps1; powershell -ep Bypass -File a.ps1",
    ] {
        let facts = try_facts(script).unwrap();
        assert!(facts.invocations.iter().any(|call| call.code_from == [0]), "{script}: {}", show_commands(&facts));
    }
}

#[test]
fn a_mistake_is_a_syntax_error() {
    for script in
        ["if (a) b", "a |", "p 'x", "p \"$a: b\"", "p < a", "try { a }", "$x = ", "a }", "p @\"x\"@", "(a; b)"]
    {
        assert!(try_facts(script).is_err_and(|cause| crate::is_syntax_error(&cause)), "{script}");
    }
}
