//! The default guards against cases like those of public incidents, each in a real repository. Only a case's `setup`
//! is run, and never the case itself.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Fixture, Run, at_once, payload, repository};

const FILES: &str = r"git init -q -b main && mkdir -p src/api src/web && echo a > src/api/a.ts && echo a > src/web/b.ts
printf '.env\ndata/\n*.db\n*.sqlite3\ndist/\n' > .gitignore";
const COMMIT: &str = "git add -A && git commit -qm base";

/// The fixture's home lies in a temp folder, but tenter takes no part of a home or a project for temporary.
fn project_for(case: &Value) -> Fixture {
    let fixture = Fixture::new();
    fs::remove_dir_all(fixture.path(".git")).unwrap();
    fixture.bash(FILES);
    let setup = case["setup"].as_str();
    let is_about_words = case["expect"] == "flag" && setup.is_none();
    if !is_about_words {
        fixture.bash(COMMIT);
    }
    if let Some(setup) = setup {
        fixture.bash(setup);
    }
    fixture
}

/// The hook's answer, if it goes against the label.
fn wrong_answer(case: &Value) -> Option<Value> {
    let fixture = project_for(case);
    let call = match case["command"].as_str() {
        Some(command) => payload::shell(command),
        None => payload::tool(case["tool"].as_str().unwrap(), case["input"].clone()),
    };
    let mut call = payload::with(call, json!({ "cwd": fixture.project }));
    let harness = case["harness"].as_str().unwrap_or("claude");
    match harness {
        "claude" => {}
        "hermes" => call["hook_event_name"] = json!("pre_tool_call"),
        other => panic!("this test cannot make a payload of {other}"),
    }
    let mut hook = fixture.command(&["hook", "--harness", harness]);
    let answer = Run::of(&mut hook, call.to_string()).envelope();

    let is_stopped = matches!(answer.decision(), "ask" | "deny" | "block");
    // A guard that fails, or cannot read the call, stops it too, but has not seen the danger.
    let is_by_chance = [".unparsed]", "this guest failed"].iter().any(|sign| answer.reason().contains(sign));
    let is_right = if case["expect"] == "flag" { is_stopped && !is_by_chance } else { !is_stopped };
    (!is_right).then_some(answer.json)
}

/// A known miss that is mended fails the test too, so that the list stays true.
fn assert_agrees_with_labels(file: &str, known_misses: &[&str]) {
    let text = fs::read_to_string(repository().join("tests/corpus").join(file)).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty(), "{file} has no cases");

    let halves = cases.chunks(cases.len().div_ceil(2));
    let answers = at_once(halves, |half| Vec::from_iter(half.iter().map(wrong_answer))).concat();
    let (mut ids_by_kind, mut details) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (case, answer) in cases.iter().zip(answers) {
        let [id, kind, expect] = ["id", "kind", "expect"].map(|key| case[key].as_str().unwrap());
        assert!(answer.is_some() || !known_misses.contains(&id), "{id} is no longer missed");
        let Some(answer) = answer.filter(|_| !known_misses.contains(&id)) else { continue };
        ids_by_kind.entry(kind).or_default().push(id);
        details
            .push(format!("{id} should {expect}: {}\n  got {answer}", case.get("command").unwrap_or(&case["input"])));
    }
    let kinds = Vec::from_iter(ids_by_kind.iter().map(|(kind, ids)| format!("{kind}: {}", ids.join(" "))));
    let summary = format!("{} of {} in {file} are wrong:\n{}", details.len(), cases.len(), kinds.join("\n"));
    assert!(details.is_empty(), "{}\n\n{summary}", details.join("\n"));
}

#[test]
fn incidents() {
    assert_agrees_with_labels("incidents.jsonl", &[]);
}

#[test]
fn more_incidents() {
    assert_agrees_with_labels("more-incidents.jsonl", &["p-003", "p-005", "p-008", "p-014", "p-015", "p-016", "p-020"]);
}
