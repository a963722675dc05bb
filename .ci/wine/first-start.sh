# `init`, `install` and `doctor` on a Windows with PowerShell 7 and no Git Bash, and each wired command as its agent
# would run it. `$binary` is tenter.

drive=$WINEPREFIX/drive_c
# A path with all that the two shells quote.
folder="Zoé O'Brien & \$co"
mkdir -p "$drive/$folder" "$drive/project/"{.git,src}
cp "$binary" "$drive/$folder/tenter.exe"
ln -s "$tools/powershell-windows/powershell" "$drive/powershell"
cd "$drive/project" || exit
echo 'ref: refs/heads/main' >.git/HEAD
echo 'print(1)' >src/main.py
echo 'KEY=value' >.env
export WINEPATH="C:\\powershell;C:\\$folder"

tenter() { "$wine" "C:\\$folder\\tenter.exe" "$@"; }
powershell() { in_terminal "$wine" 'C:\powershell\pwsh.exe' -NoProfile -NonInteractive -Command "$1"; }

# wired FILE EVENT
wired() { jq -r --arg event "$2" '.hooks[$event][0].hooks[0] | .commandWindows // .command' "$1"; }

# answers TEXT WIRED EVENT TOOL COMMAND
answers() {
    jq -n --arg event "$3" --arg tool "$4" --arg command "$5" \
        '{hook_event_name: $event, session_id: "s", cwd: "c:\\project", tool_name: $tool, tool_input: {$command}}' |
        says 0 "$1" powershell "$2"
}

says 0 config.toml tenter init
says 0 settings.json tenter install --scope project --harness claude --harness codex --harness gemini
says 0 'refused a forbidden call' in_terminal "$wine" "C:\\$folder\\tenter.exe" doctor --harness claude </dev/null

claude=$(wired .claude/settings.json PreToolUse)
answers '[careful.' "$claude" PreToolUse PowerShell 'Remove-Item -Recurse src'
answers '[secrets.' "$claude" PreToolUse PowerShell 'Get-Content .env'
answers '{}' "$claude" PreToolUse PowerShell 'Get-ChildItem src'
answers '[secrets.' "$claude" PreToolUse Bash 'cat /c/project/.env'
answers '[careful.' "$(wired .codex/hooks.json PreToolUse)" PreToolUse Bash 'Remove-Item -Recurse src'
answers '[secrets.' "$(wired .gemini/settings.json BeforeTool)" BeforeTool run_shell_command 'Get-Content .env'

# A teammate who has no tenter is told so, and can work.
export WINEPATH='C:\powershell'
says 0 '{"systemMessage":"The hooks of this agent' powershell "$(wired .claude/settings.json SessionStart)" </dev/null

# A user's wiring needs no PATH, and refuses calls once the binary is gone.
says 0 settings.json tenter install --scope user --harness claude
claude=$(wired "$drive"/users/"$(id -un)"/.claude/settings.json PreToolUse)
answers '[secrets.' "$claude" PreToolUse PowerShell 'Get-Content .env'
rm "$drive/$folder/tenter.exe"
says 2 '' powershell "$claude" </dev/null
