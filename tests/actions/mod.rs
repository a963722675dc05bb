//! Actions, with real programs.

mod configuration;
mod confinement;
mod files;
mod formats;
mod gates;
mod import;
mod limits;
mod notifications;
mod results;
mod scripts;
mod trust;
mod wiring;

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Envelope, Fixture, Run, payload};

/// A trusted project with this configuration.
fn project(config: &str) -> Fixture {
    let fixture = Fixture::with_git();
    fixture.project_config(config);
    fixture.trust();
    fixture
}

/// The table of an action named `a`, which runs this shell text.
fn action(when: &str, script: &str, more: &str) -> String {
    format!("[actions.a]\nwhen = {{ {when} }}\nrun = '''{script}'''\n{more}\n")
}

/// The binary with this machine's programs on its PATH.
fn command(fixture: &Fixture, args: &[&str]) -> Command {
    let mut command = fixture.command(args);
    command.env("PATH", std::env::var_os("PATH").unwrap());
    command
}

#[track_caller]
fn hook(fixture: &Fixture, payload: &Value) -> Envelope {
    Run::of(&mut command(fixture, &["hook"]), payload.to_string()).envelope()
}

/// The same call once it has run.
fn after(call: Value) -> Value {
    payload::with(call, json!({ "hook_event_name": "PostToolUse", "tool_response": {} }))
}

/// The agent writes a file with its file tool. Returns the answer afterwards.
#[track_caller]
fn write(fixture: &Fixture, path: &str, text: &str) -> Envelope {
    fixture.write(path, text);
    hook(fixture, &after(payload::write(path, text)))
}

#[track_caller]
fn stop(fixture: &Fixture) -> Envelope {
    hook(fixture, &payload::event("Stop"))
}

/// The log's line for each run.
fn runs(fixture: &Fixture) -> Vec<Value> {
    fixture.logged(&["--event", "action"]).into_iter().map(|line| line["action"].clone()).collect()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let latest = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < latest, "this never came to hold: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
