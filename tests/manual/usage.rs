//! Checks a command line against the binary's own parser, without running it.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::support::Fixture;

/// The long options that the text names.
pub fn options(text: &str) -> BTreeSet<String> {
    Regex::new("--[a-z][a-z-]*").unwrap().find_iter(text).map(|option| option.as_str().to_owned()).collect()
}

/// Checks each call of tenter in a line, which may also be a synopsis such as `tenter new NAME [--lang L]`.
pub fn check(fixture: &Fixture, line: &str) {
    if !line.contains("tenter ") {
        return;
    }
    let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is left open in: {line}"));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    for command in words.split(|word| ["|", "&&", "||", ">"].contains(word)) {
        match command {
            // The rest is the guest's, and so would `--help` be.
            ["tenter", "run", guest, ..] if !is_placeholder(guest) => {
                fixture.run(&["inspect", &format!("std:{guest}")]).exits(0);
            }
            ["tenter", args @ ..] | ["sudo", "tenter", args @ ..] => check_arguments(fixture, args),
            _ => {}
        }
    }
}

/// `--help` makes the parser stop after all that stands before it. Past a placeholder, only options' names are checked.
fn check_arguments(fixture: &Fixture, args: &[&str]) {
    let mut literal = args.split(|word| is_placeholder(word)).next().unwrap().to_vec();
    literal.pop_if(|word| word.starts_with("--"));
    let help = fixture.run(&[&literal[..], &["--help"]].concat());
    let known = options(&help.exits(0).stdout);
    let named = args.iter().filter(|word| word.trim_start_matches('[').starts_with("--"));
    for option in named.flat_map(|word| options(word)) {
        assert!(known.contains(&option), "there is no {option} in: tenter {}", args.join(" "));
    }
}

fn is_placeholder(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_uppercase() || "[…".contains(first))
}
