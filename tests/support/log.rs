//! The audit log of a fixture.

use std::path::PathBuf;

use serde_json::Value;

use super::Fixture;

impl Fixture {
    pub fn log_file(&self) -> PathBuf {
        self.stored("log/audit.jsonl")
    }

    /// What `tenter log --json` shows with these further arguments.
    #[track_caller]
    pub fn logged(&self, args: &[&str]) -> Vec<Value> {
        let run = self.run(&[&["log", "--json"], args].concat());
        run.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
