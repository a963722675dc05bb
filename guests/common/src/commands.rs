//! Commands as settings name them.

use tenter_sdk::prelude::*;

use crate::words::listed;

/// With one of these, a tool succeeds without doing its work.
const IDLE_OPTIONS: &str = "--help -h -help --version --no-run --list -list --list-tests --listTests --collect-only \
    --collectonly --co --fixtures --markers --setup-plan --dry-run --just-print --show-only --showConfig --if-present \
    -DskipTests -Dmaven.test.skip";
/// The same, for options that mean something else to other programs.
const IDLE_FOR: [(&str, &str); 7] = [
    ("make", "-n -i -t"),
    ("just", "-n"),
    ("go", "-c -n"),
    ("ctest", "-N"),
    ("tox", "-l --notest"),
    ("nox", "-l"),
    ("pytest", "-V"),
];

/// The words without the wrapper that the host has taken off this command, as `uv run` off `uv run pytest`.
pub fn without_wrapper<'a, 'w>(words: &'a [&'w str], command: &Command) -> &'a [&'w str] {
    let is_wrapped = command.wrappers.iter().any(|wrapper| words.first() == Some(&&**wrapper));
    let start = words.iter().position(|word| path::file_name(word) == command.program());
    &words[start.filter(|_| is_wrapped).unwrap_or(0)..]
}

/// Whether the command is the wanted one, and does its work. Unless `exact`, it may have further arguments.
pub fn runs(command: &Command, wanted: &[&str], exact: bool) -> bool {
    let (wanted, ran) = (plain(without_wrapper(wanted, command).to_vec()), plain_words(command));
    if wanted[0] != ran[0] || exact {
        return wanted == ran;
    }
    // `cargo build --features test` has every word of `cargo test`.
    let subcommand = wanted.get(1).filter(|word| !word.starts_with('-'));
    let takes_many = listed("make mvn mvnw gradle gradlew pytest", ran[0]);
    let leads = |word: &&str| ran.get(1) == Some(word) || command.subcommand().is_some_and(|it| it.0 == *word);
    wanted.iter().all(|word| ran.contains(word))
        && (takes_many || subcommand.is_none_or(leads))
        && !ran.iter().filter(|word| !wanted.contains(word)).any(|word| makes_idle(ran[0], word))
}

/// Whether it is told only to show its help, list its work or the like.
pub fn is_idle(command: &Command) -> bool {
    let words = plain_words(command);
    words.iter().any(|word| makes_idle(words[0], word))
}

fn makes_idle(program: &str, word: &str) -> bool {
    let option = word.split('=').next().unwrap_or(word);
    listed(IDLE_OPTIONS, option) || IDLE_FOR.iter().any(|(name, idle)| *name == program && listed(idle, option))
}

pub fn plain_words(command: &Command) -> Vec<&str> {
    let mut words = Vec::from_iter(command.argv.iter().map(|word| &*word.text));
    words[0] = command.program();
    plain(words)
}

/// One spelling for `python -m pytest` and `pytest`, `npm run test` and `npm test`, `sh ./check.sh` and `./check.sh`.
fn plain(mut words: Vec<&str>) -> Vec<&str> {
    words[0] = path::file_name(words[0]);
    if words[0].starts_with("python") {
        words[0] = "python";
    }
    match words[..] {
        ["python", "-m", _, ..] => drop(words.drain(..2)),
        ["npm" | "pnpm" | "yarn", "run", _, ..] => drop(words.remove(1)),
        ["sh" | "bash" | "python", script, ..] if !script.starts_with('-') => {
            words.splice(..2, [path::file_name(script)]);
        }
        _ => {}
    }
    words
}
