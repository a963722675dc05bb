//! The standard guards against every labelled command in `tests/corpus`. The commands are never run.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Fixture, Run, payload, repository};

/// The labels assume these folders. Nothing in them has to exist, and nothing is written there.
pub const HOME: &str = "/home/dev";
pub const PROJECT: &str = "/home/dev/project";

pub fn labelled() -> Vec<Value> {
    let files = ["commands", "more", "fresh", "agents", "stacks"]
        .map(|name| repository().join(format!("tests/corpus/{name}.jsonl")));
    let text = files.map(|file| std::fs::read_to_string(file).unwrap()).concat();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_agrees_with_labels(guard: &str) {
    let fixture = Fixture::new();
    let tables =
        ["careful", "secrets", "tamper", "freeze"].map(|name| format!("guests.{name}.enabled = {}\n", name == guard));
    fixture.user_config(&(tables.concat() + "guests.freeze.settings.boundary = ['src/api']"));

    let cases: Vec<_> = labelled().into_iter().filter(|case| case["guard"] == guard).collect();
    assert!(cases.len() >= 100, "only {} cases", cases.len());

    let flag = if guard == "careful" { "ask" } else { "deny" };
    let wrong = cases.iter().filter_map(|case| {
        let call = payload::with(payload::shell(case["command"].as_str().unwrap()), json!({ "cwd": PROJECT }));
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
    assert_agrees_with_labels("careful");
}

#[test]
fn freeze() {
    assert_agrees_with_labels("freeze");
}

#[test]
fn secrets() {
    assert_agrees_with_labels("secrets");
}
