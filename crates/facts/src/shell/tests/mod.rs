//! A command goes in; its facts come out, written in a short form.

#[cfg(unix)]
mod against_bash;
mod commands;
mod limits;
mod multiplying;
mod outcome;
mod properties;
mod touches;

use std::path::{Path, PathBuf};

use crate::{self as facts, Action, Command, Facts, Scene, Word};

fn try_facts_with(source: &str, wrappers: &[String]) -> Result<Facts, String> {
    let roots = [PathBuf::from("/dev-home/project")];
    let scene = Scene {
        cwd: &roots[0],
        home: Path::new("/dev-home"),
        temp: Path::new("/scratch"),
        roots: &roots,
        wrappers,
        machine: &crate::ThisMachine,
    };
    facts::of(&Action::Shell(source.into()), scene)
}

fn try_facts(source: &str) -> Result<Facts, String> {
    try_facts_with(source, &[])
}

fn facts(source: &str) -> Facts {
    try_facts(source).unwrap_or_else(|error| panic!("{source:?}: {error}"))
}

/// `?` marks what is not literal, and `<…>` a word that is empty or has a space.
fn show_word(word: &Word) -> String {
    let mark = if word.literal { "" } else { "?" };
    if word.text.is_empty() || word.text.contains(' ') {
        format!("{mark}<{}>", word.text)
    } else {
        format!("{mark}{}", word.text)
    }
}

/// As in `sudo: bash: rm -rf x`.
fn show_command(command: &Command) -> String {
    let wrappers = command.wrappers.iter().map(|wrapper| format!("{wrapper}:"));
    wrappers.chain(command.argv.iter().map(show_word)).collect::<Vec<_>>().join(" ")
}

fn show_commands(facts: &Facts) -> String {
    facts.commands.iter().map(show_command).collect::<Vec<_>>().join("; ")
}

/// Reports every case that differs, not only the first.
fn check(cases: &[(&str, &str)], show: impl Fn(&Facts) -> String) {
    let differs = |(source, expected): &(&str, &str)| {
        let found = try_facts(source).map_or_else(|error| format!("error: {error}"), |facts| show(&facts));
        (found != *expected).then(|| format!("{source:?}\n  expected {expected:?}\n  found    {found:?}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
