//! The audit log and `tenter log`.

mod chain;
mod events;
mod export;
mod lines;
mod reading;
mod retention;
#[cfg(unix)]
mod syslog;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Fixture, assert_has, guard, no_default_guards};

const FORCE_PUSH: &str = "git push --force origin main";

/// Denies every command that holds `bad`.
fn guarded(lines: &str) -> Fixture {
    let fixture = Fixture::new();
    let say = "{ rule = 'no', message = 'Not that.' }, { kind = 'warn', rule = 'aside' }";
    fixture.user_config(&(no_default_guards() + &guard("a", say, &format!("settings.guard.when = 'bad'\n{lines}"))));
    fixture
}

fn commands(records: &[Value]) -> Vec<&str> {
    records.iter().map(|record| record["input"]["command"].as_str().unwrap()).collect()
}

fn append(fixture: &Fixture, text: &str) {
    fs::File::options().append(true).open(fixture.log_file()).unwrap().write_all(text.as_bytes()).unwrap();
}

/// So that the next record rotates it.
fn fill_log(fixture: &Fixture) {
    append(fixture, &(" ".repeat(10 << 20) + "\n"));
}

/// The current file has age 0.
fn file(fixture: &Fixture, age: usize) -> PathBuf {
    if age == 0 { fixture.log_file() } else { fixture.stored(format!("log/audit.{age}.jsonl")) }
}

#[track_caller]
fn assert_intact(fixture: &Fixture, says: &[&str]) {
    assert_has(&fixture.run(&["log", "--verify"]).exits(0).stdout, says);
}

#[track_caller]
fn assert_broken(fixture: &Fixture, says: &str) {
    assert_has(&fixture.run(&["log", "--verify"]).exits(1).stdout, &["The chain is broken", says]);
}
