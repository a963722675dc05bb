//! Someone who does what one page says, from top to bottom, in a new project.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use regex_lite::Regex;

use super::page::{Block, Page};
use crate::support::{Fixture, Run, repository};

pub struct Reader {
    fixture: Fixture,
    folder: PathBuf,
    /// A CI step lends its environment, with the toolchain and a shell function `tenter`.
    in_step: bool,
}

impl Reader {
    pub fn of(page: &Page, in_step: bool) -> Self {
        let example = page.name.strip_prefix("examples/").and_then(|name| name.strip_suffix("/README.md"));
        let fixture =
            if in_step { Fixture::with_own_cache() } else { example.map_or_else(Fixture::new, Fixture::of_example) };
        furnish(&fixture);
        let mut folder = fixture.project.clone();
        match example {
            Some(example) if in_step => folder = repository().join("examples").join(example),
            // Compiles its guests, which an event would not wait for.
            Some(_) => _ = fixture.run(&["list"]).exits(0),
            None => {}
        }
        Self { fixture, folder, in_step }
    }

    pub fn follow(&self, block: &Block) {
        let Block { kind, file, text, .. } = block;
        match (kind.as_str(), file) {
            ("sh", None) => _ = self.type_in(text).exits(0),
            ("console", None) => self.compare(text),
            ("toml", Some(file)) if file.ends_with("cases.toml") => {
                self.fixture.write(file, text);
                self.type_in(&format!("tenter test {file}")).exits(0);
            }
            ("toml", Some(file)) if file == "managed.toml" => load_managed(text),
            ("toml", _) => load(text),
            ("rust" | "ts" | "python" | "c" | "go", Some(file)) => {
                let (guest, _) = file.split_once('/').unwrap();
                self.type_in(&format!("tenter new {guest} --lang {kind}")).exits(0);
                self.fixture.write(file, text);
                self.type_in(&format!("tenter build {guest}")).exits(0);
            }
            ("json", _) => _ = serde_json::from_str::<serde_json::Value>(text).unwrap(),
            ("markdown", Some(_)) => {}
            ("text", None) => assert!(!text.contains("tenter ") && !text.contains("$ "), "use `sh` or `console`"),
            _ => panic!("{}: a `{kind}` block cannot have these markers", block.place),
        }
        if let Some(file) = file {
            self.fixture.write(file, text);
        }
    }

    /// Outside a step, `PATH` has only tenter and the shells, so a wrongly quoted example can run nothing.
    fn type_in(&self, script: &str) -> Run {
        let mut bash = Command::new(which::which("bash").unwrap());
        if !self.in_step {
            let tenter = self.fixture.on_path("");
            bash.env_clear().envs(tenter.get_envs().filter_map(|(name, value)| Some((name, value?))));
        }
        let script = format!("set -euo pipefail; exec 2>&1\n{script}");
        Run::of(bash.args(["--norc", "-c", &script]).current_dir(&self.folder), "")
    }

    fn compare(&self, transcript: &str) {
        let transcript = transcript.strip_prefix("$ ").expect("a console block starts with `$ `");
        for exchange in transcript.trim_end().split("\n$ ") {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let run = self.type_in(command);
            let succeeded = matches!(run.code, Some(0 | 1)) || shown.starts_with("error:");
            assert!(succeeded && pattern(shown).is_match(&run.stdout), "the page shows:\n{shown}\n{run}");
        }
    }
}

/// What the pages take for granted: Claude Code has been used here, and someone has built a guest.
fn furnish(fixture: &Fixture) {
    let transcript = fs::read(repository().join("tests/transcripts/claude-subagent.jsonl")).unwrap();
    fixture.write(fixture.home.join(".claude/projects/-home-me-shop/session.jsonl"), transcript);
    fixture.install("guard-puppet", "licence.wasm");
}

/// `list` fails on a broken file, and on a guest that rejects its settings or overrides.
fn load(configuration: &str) {
    let fixture = Fixture::new();
    fixture.project_config(configuration);
    fixture.trust();
    fixture.run(&["list"]).exits(0);
}

/// Some tables are refused in a project's file.
fn load_managed(configuration: &str) {
    let fixture = Fixture::new();
    fixture.config("managed.toml", configuration);
    fixture.run(&["list", "--managed-config", "managed.toml"]).exits(0);
}

/// `…` stands for any text within a line or, alone on its line, for any lines.
fn pattern(shown: &str) -> Regex {
    let lines = shown.lines().map(|line| match line {
        "…" => "(?:.*\n)*".to_owned(),
        _ => regex_lite::escape(line).replace('…', ".*") + "\n",
    });
    Regex::new(&format!("^{}$", lines.collect::<String>())).unwrap()
}
