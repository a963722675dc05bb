//! What `doctor` has found.

use serde::Serialize;

use crate::Harness;
use tenter_core::names::named_enum;

named_enum! {
    pub enum Level {
        Ok = "ok",
        Note = "note",
        Problem = "problem",
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Finding {
    pub level: Level,
    /// A fixed name for the kind of finding.
    pub check: &'static str,
    /// `None` for what concerns tenter itself.
    pub harness: Option<Harness>,
    pub message: String,
    pub fix: Option<String>,
}

#[derive(Default)]
pub struct Findings {
    pub all: Vec<Finding>,
    /// What the next findings are about.
    pub harness: Option<Harness>,
}

impl Findings {
    pub fn ok(&mut self, check: &'static str, message: String) {
        self.add(Level::Ok, check, message, None);
    }

    pub fn note(&mut self, check: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Note, check, message.into(), Some(fix.into()));
    }

    pub fn problem(&mut self, check: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Problem, check, message.into(), Some(fix.into()));
    }

    /// A fault in every hook of a file is told once.
    pub fn add(&mut self, level: Level, check: &'static str, message: String, fix: Option<String>) {
        let finding = Finding { level, check, harness: self.harness, message, fix };
        if !self.all.contains(&finding) {
            self.all.push(finding);
        }
    }
}
