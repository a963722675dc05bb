use crate::shell::tests::{check_with, facts_of, show_commands, show_touches};
use crate::{Action, Facts};

fn in_shell(shell: &str, source: &str) -> Result<Facts, String> {
    facts_of(&Action::OtherShell { shell: shell.into(), script: source.into() }, &[])
}

#[test]
fn its_commands_touch_what_they_name() {
    let cases = [
        (r#"RD /S /Q "a b" & rd/s/q c\d & rmdir e"#, "D:a b D:c/d d:e"),
        (r"del /f /q a.txt *.log && del /s b\*.tmp && del /s /q c", "d:a.txt d:*.log d:b/**/*.tmp d:c/**/*"),
        (r"cd /d src && type ..\.env | findstr A > %TEMP%\a 2>nul", "r:.env w=:/scratch/a w=:/dev/null"),
        (r"copy /y a b & move c d & ren e\f g & md h & echo x>>i", "r:a w=:b D:c W=:d D:e/f W:e/g w:h w+:i"),
        (r#"set "D=a" & del %d%\b %OTHER%\c"#, "d:a/b d:?${OTHER}/c"),
        (r#"if exist a (del a) else (del b) & if "%X%"=="y" del c"#, "d:a d:b d:c"),
        (r#"for /d /r . %d in (bin,obj) do @if exist "%d" rd /s /q "%d""#, "D:**/bin D:**/obj"),
        (r#"for /f "delims=" %%f in ('dir /s /b *.bak') do del "%%f""#, "d:**/*.bak"),
        ("@echo off\r\nrem del a\r\n:: del b\r\necho del c ^& del d\r\ncall del e", "d:e"),
        (r#"start "a title" cmd /c del a,b & copy /b c+d e & find "x" f"#, "d:a d:b r:c w=:e r:d w=:e r:f"),
        (r#"for /f %f in ('dir /b a') do del a\%f"#, "d:a/*"),
        (r#"for /f "usebackq" %l in ("a b") do echo %l"#, "r:a b"),
        ("if not exist a echo x> a", "w:a"),
        (r#"start "" /b robocopy a b /mir"#, "R:a W:b D:b"),
    ];
    check_with(|source| in_shell("cmd", source), &cases, show_touches);
}

#[test]
fn other_shells_start_it_and_powershell() {
    let encoded = "pwsh -enc cgBtACAAYQA=";
    let cases = [
        (r#"cmd //c rd /s /q "a b""#, "cmd: rm -rf <a b>"),
        (r#"cmd.exe /d /s /C "rmdir /s /q a && git status""#, "cmd: rm -rf a; cmd: git status"),
        (r#"cmd /c "rd /s \"$DIR\\a\"""#, "cmd: rm -rf ?$DIR/a"),
        ("cmd package list", "cmd package list"),
        (
            "powershell.exe -NoProfile -ExecutionPolicy Bypass -Command 'rm a; b'",
            "powershell: Remove-Item a; powershell: b",
        ),
        (r#"pwsh -nop -c "rm '$DIR/a'""#, "pwsh: Remove-Item ?$DIR/a"),
        ("powershell rm a; pwsh a.ps1 -c b", "powershell: Remove-Item a; pwsh a.ps1 -c b"),
        ("pwsh -Command - <<< 'rm a'", "pwsh: Remove-Item a"),
        (encoded, "pwsh: Remove-Item a"),
        ("pwsh -e $X", "error: tenter cannot read the encoded command that PowerShell is given"),
    ];
    check_with(|source| in_shell("bash", source), &cases, show_commands);
}

/// PowerShell has no `\"`, so this hands `cmd` a lone backslash, which is the root of the drive.
#[test]
fn a_quote_that_is_escaped_as_in_bash_reaches_the_root() {
    let facts = in_shell("pwsh", r#"cmd /c "rd /s /q \"a\b\"""#).unwrap();
    assert!(facts.touches[0].recursive && facts.touches[0].path.ends_with('/'), "{}", show_touches(&facts));
}

#[test]
fn a_shell_that_tenter_cannot_read_is_an_error() {
    let unread = |shell| format!("error: tenter cannot read the language of `{shell}`");
    let cases = [
        ("fish -c 'rm -rf a; b'", "fish -c <rm -rf a; b>; fish: rm -rf a; fish: b"),
        ("fish -c 'test -d a; and rm -rf a'", &unread("fish")),
        ("fish -c 'for f in (ls); rm $f; end'", &unread("fish")),
        ("echo 'open .env' | nu", &unread("nu")),
        ("nu --version; nu a.nu; fish -n -c 'if a; end'", "nu --version; nu a.nu; fish -n -c <if a; end>"),
    ];
    check_with(|source| in_shell("bash", source), &cases, show_commands);
    check_with(|source| in_shell("/opt/unheard-of", source), &[("ls", &unread("unheard-of"))], show_commands);
}

#[test]
fn nesting_and_size_have_their_limits() {
    let cases = [
        ("(".repeat(10_000), "levels deep"),
        ("if exist a ".repeat(10_000) + "b", "levels deep"),
        ("cmd /c ".repeat(100) + "a", "levels deep"),
        ("a ".repeat(300_000), "words"),
        (format!("set a=bc{}", "& set a=%a%%a%".repeat(60)), "too much"),
    ];
    for (source, cause) in cases {
        let error = in_shell("cmd", &source).unwrap_err();
        assert!(error.contains(cause), "{source:.30}: {error}");
    }
}
