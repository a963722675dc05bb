//! Wiring for PowerShell, in a form that version 5.1 reads too, and one line that serves both it and `sh`.

use super::command::is_bare_word;
use tenter_core::text;

/// To PowerShell `\''` is a whole word, and what follows is code. To `sh` the second quote opens a string.
const BEFORE: &str = r"echo \'' | Out-Null; ";
/// To PowerShell a comment starts here. To `sh` the string ends, and what follows is code.
const BETWEEN: &str = " #' >/dev/null; ";

/// Each shell runs its own part. That of `sh` is last, so that a harness can still add to it.
pub fn for_both(powershell: &str, sh: &str) -> String {
    format!("{BEFORE}{powershell}{BETWEEN}{sh}")
}

/// Whether the text of a settings file has a line of [`for_both`].
pub fn has_line_for_both(settings: &str) -> bool {
    settings.contains(BETWEEN)
}

/// What `sh` runs of a command.
pub fn part_for_sh(command: &str) -> &str {
    let parts = command.strip_prefix(BEFORE).and_then(|rest| rest.split_once(BETWEEN));
    parts.filter(|(powershell, _)| !powershell.contains('\'')).map_or(command, |(_, sh)| sh)
}

/// Makes the call if its program is there. If not, it prints the envelope with this key and this message, if any.
pub fn if_there(words: &[&str], notice: Option<(&str, &str)>) -> String {
    let program = quote(words[0]);
    let test = match words[0].contains('/') {
        true => format!("Test-Path -LiteralPath {program}"),
        false => format!("Get-Command {program} -ErrorAction Ignore"),
    };
    let notice = notice.map(|(key, message)| format!("@{{ {key} = {} }} | ConvertTo-Json -Compress; ", quote(message)));
    format!("if ({test}) {{ {}; exit $LASTEXITCODE }}; {}exit 0", call(words), notice.unwrap_or_default())
}

/// Ends with status 2 and the message, unless the call succeeds.
pub fn or_refuse(words: &[&str], message: &str) -> String {
    format!(
        "try {{ {}; if ($?) {{ exit 0 }} }} catch {{}}; [Console]::Error.WriteLine({}); exit 2",
        call(words),
        quote(message)
    )
}

pub fn call(words: &[&str]) -> String {
    format!("& {}", text::joined(words.iter().map(|word| quote(word)), " "))
}

/// It holds no `'`, which would end the string of [`for_both`], and no `$NAME`, which Gemini CLI would expand.
fn quote(word: &str) -> String {
    if is_bare_word(word) {
        return word.to_owned();
    }
    let escaped = word.chars().map(|character| match character {
        '`' => "``".to_owned(),
        '\'' | '$' | '"' | '“' | '”' | '„' | '\n' | '\r' => format!("$([char]{})", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_gets_out_of_the_part_for_powershell() {
        let (mut random, pieces) =
            (fastrand::Rng::with_seed(1), ["'", "\"", "`", "$a", " ", "#", "\\", BETWEEN, BEFORE]);
        for _ in 0..500 {
            let path = String::from_iter((0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()));
            let line = for_both(&or_refuse(&[&path, "hook"], &path), "true");
            assert_eq!(part_for_sh(&line), "true");
            assert_eq!(shlex::split(&line).unwrap()[2..], [">/dev/null;", "true"], "{line}");
        }
    }
}
