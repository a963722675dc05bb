//! A command goes in; its facts come out, written in a short form.

#[cfg(unix)]
mod against_bash;
#[cfg(unix)]
mod against_zsh;
mod commands;
mod limits;
mod multiplying;
mod outcome;
mod properties;
mod touches;
mod zsh;

use std::path::{Path, PathBuf};

use crate::{self as facts, Action, Command, Facts, Scene, Touch, Word, Writing};

fn try_facts_with(source: &str, wrappers: &[String]) -> Result<Facts, String> {
    facts_of(&Action::Shell(source.into()), wrappers)
}

pub fn facts_of(action: &Action, wrappers: &[String]) -> Result<Facts, String> {
    let roots = [PathBuf::from("/dev-home/project")];
    let scene = Scene {
        cwd: &roots[0],
        home: Path::new("/dev-home"),
        temp: Path::new("/scratch"),
        roots: &roots,
        wrappers,
        machine: &crate::ThisMachine,
    };
    facts::of(action, scene)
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

pub fn show_commands(facts: &Facts) -> String {
    facts.commands.iter().map(show_command).collect::<Vec<_>>().join("; ")
}

/// With a capital letter for a tree, and after a write the mark of what it does to the text that is there.
pub fn show_touches(facts: &Facts) -> String {
    let show = |touch: &Touch| {
        let letter = &touch.access.name()[..1];
        let mark = match touch.writing {
            Writing::Replaces => "=",
            Writing::Appends => "+",
            Writing::Edits => "",
        };
        let path = touch.relative.as_ref().unwrap_or(&touch.path);
        let letter = if touch.recursive { letter.to_uppercase() } else { letter.to_owned() };
        format!("{letter}{mark}:{}{path}", if touch.literal { "" } else { "?" })
    };
    facts.touches.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn check(cases: &[(&str, &str)], show: impl Fn(&Facts) -> String) {
    check_with(try_facts, cases, show);
}

/// Reports every case that differs, not only the first.
pub fn check_with(
    try_facts: fn(&str) -> Result<Facts, String>,
    cases: &[(&str, &str)],
    show: impl Fn(&Facts) -> String,
) {
    let differs = |(source, expected): &(&str, &str)| {
        let found = try_facts(source).map_or_else(|error| format!("error: {error}"), |facts| show(&facts));
        (found != *expected).then(|| format!("{source:?}\n  expected {expected:?}\n  found    {found:?}"))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
