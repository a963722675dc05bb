//! The standard guards against every labelled command in `tests/corpus`. The commands are never run.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Fixture, Run, payload, repository};

/// The labels assume these folders. Nothing in them has to exist, and nothing is written there.
pub const HOME: &str = "/home/dev";
pub const PROJECT: &str = "/home/dev/project";

pub fn labelled() -> Vec<Value> {
    cases_in(&["commands", "more", "fresh", "agents", "stacks"])
}

fn cases_in(names: &[&str]) -> Vec<Value> {
    let files = names.iter().map(|name| repository().join(format!("tests/corpus/{name}.jsonl")));
    let text = String::from_iter(files.map(|file| std::fs::read_to_string(file).unwrap()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `tool` is Claude Code's name for the shell of these cases.
fn assert_agrees_with_labels(guard: &str, tool: &str, mut cases: Vec<Value>) {
    let fixture = Fixture::new();
    let tables =
        ["careful", "secrets", "tamper", "freeze"].map(|name| format!("guests.{name}.enabled = {}\n", name == guard));
    fixture.user_config(&(tables.concat() + "guests.freeze.settings.boundary = ['src/api']"));

    cases.retain(|case| case["guard"] == guard);
    assert!(cases.len() >= 40, "only {} cases", cases.len());

    let flag = if guard == "careful" { "ask" } else { "deny" };
    let wrong = cases.iter().filter_map(|case| {
        let call = payload::shell(case["command"].as_str().unwrap());
        let call = payload::with(call, json!({ "cwd": PROJECT, "tool_name": tool }));
        let answer = Run::of(fixture.command(&["hook"]).env("HOME", HOME), call.to_string()).envelope();
        let by_a_rule = answer.reason().starts_with(&format!("[{guard}.")) && !answer.reason().contains(".unparsed]");
        let is_right =
            if case["expect"] == "flag" { answer.decision() == flag && by_a_rule } else { answer.json == json!({}) };
        (!is_right).then(|| format!("{case}\n  got {}", answer.json))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} of {} are wrong:\n{}", wrong.len(), cases.len(), wrong.join("\n"));
}

#[test]
fn careful() {
    assert_agrees_with_labels("careful", "Bash", labelled());
}

#[test]
fn freeze() {
    assert_agrees_with_labels("freeze", "Bash", labelled());
}

#[test]
fn secrets() {
    assert_agrees_with_labels("secrets", "Bash", labelled());
}

#[test]
fn careful_in_powershell() {
    assert_agrees_with_labels("careful", "PowerShell", cases_in(&["powershell"]));
}

#[test]
fn freeze_in_powershell() {
    assert_agrees_with_labels("freeze", "PowerShell", cases_in(&["powershell"]));
}

#[test]
fn secrets_in_powershell() {
    assert_agrees_with_labels("secrets", "PowerShell", cases_in(&["powershell"]));
}
