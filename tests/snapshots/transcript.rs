//! What some commands printed, with all that differs between runs masked.

use expect_test::expect_file;
use regex_lite::Regex;

use crate::support::{Fixture, Run, repository};

/// Patterns for digests, times and sizes, each with what stands in its place.
const MASKS: [(&str, &str); 6] = [
    (r"\b[0-9a-f]{16,64}\b", "[DIGEST]"),
    (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[0-9:.]*Z?", "[TIME]"),
    (r"(less than a minute|\d+ minutes?) ago", "[AGE]"),
    // The padding before a duration changes with its digits.
    (r" +\d+(\.\d+)? ms\b", " [DURATION]"),
    (r"\b\d+(\.\d+)? ?(bytes|[kKM]i?B)\b", "[SIZE]"),
    (r"(?m) +$", ""),
];

pub struct Transcript<'a> {
    fixture: &'a Fixture,
    text: String,
}

impl<'a> Transcript<'a> {
    pub fn new(fixture: &'a Fixture) -> Self {
        Self { fixture, text: String::new() }
    }

    pub fn run(&mut self, args: &[&str]) -> &mut Self {
        let run = Run::of(self.fixture.command(args).env("PATH", self.fixture.search_path()), "");
        self.text += &format!("$ tenter {}\n{}", shlex::try_join(args.iter().copied()).unwrap(), run.stdout);
        for line in run.stderr.lines() {
            self.text += &format!("[stderr] {line}\n");
        }
        self.text += &format!("[exit {}]\n\n", run.code.expect("no signal ended it"));
        self
    }

    /// Fails unless `NAME.txt` in this folder holds the same.
    pub fn matches(&self, name: &str) {
        let mut text = self.text.replace(self.fixture.home.to_str().unwrap(), "[HOME]");
        text = text.replace(self.fixture.cache.to_str().unwrap(), "[CACHE]");
        for (pattern, mask) in MASKS {
            text = Regex::new(pattern).unwrap().replace_all(&text, mask).into_owned();
        }
        let file = repository().join(format!("tests/snapshots/{name}.txt"));
        expect_file![file].assert_eq(&format!("{}\n", text.trim_end()));
    }
}
