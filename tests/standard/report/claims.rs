//! A report's test results, held against the calls that tenter saw.

use serde_json::{Value, json};

use super::{configured, missing, stop};
use crate::support::Fixture;
use crate::support::payload::{self, by, with};

const GREEN: &str = "Before: `1 failed`\nAfter: `5 passed`\nDeviations: none\nStatus: complete";
const FIXED: &str = "F1\nStatus: fixed\nRoot cause: no bound\nFiles changed: a.py";

fn passed(command: &str, output: &str) -> Value {
    let response = json!({ "stdout": output, "stderr": "" });
    with(payload::shell(command), json!({ "hook_event_name": "PostToolUse", "tool_response": response }))
}

fn ran(command: &str) -> Value {
    passed(command, "")
}

fn failed(command: &str) -> Value {
    with(payload::shell(command), json!({ "hook_event_name": "PostToolUseFailure", "error": "Exit code 1" }))
}

fn wrote(path: &str) -> Value {
    with(payload::write(path, "x"), json!({ "hook_event_name": "PostToolUse" }))
}

/// The ids that an agent is sent back with, after it has started and made these calls.
fn objections(fixture: &Fixture, kind: &str, calls: &[Value], report: &str) -> String {
    let own = |payload| with(payload, json!({ "agent_id": format!("{calls:?}{report}") }));
    fixture.hook(&own(by(kind, payload::event("SubagentStart"))));
    calls.iter().for_each(|call| drop(fixture.hook(&own(by(kind, call.clone())))));
    missing(&fixture.hook(&own(stop(kind, report)))).join(" ")
}

#[test]
fn passing_output_needs_a_run_that_did_not_fail_and_no_edit_after_it() {
    let fixture = Fixture::with_git();
    fixture.project_config("[guests.report]");
    fixture.write(".gitignore", "out/\n");
    for file in ["a.py", "notes.md", "out/a.js", "result"] {
        fixture.write(file, "x");
    }
    let cases = [
        (vec![], "tests-not-run"),
        (vec![wrote("a.py"), ran("cargo build"), ran("python3 -c 'import a'")], "tests-not-run"),
        (vec![passed("echo 5 passed", "5 passed"), passed("cat test.log", "5 passed")], "tests-not-run"),
        (vec![ran("pytest --collect-only"), ran("cargo test --no-run"), ran("ls tests")], "tests-not-run"),
        (vec![ran("pip install pytest"), ran("git commit -m 'Add a test'"), ran("ruff check tests")], "tests-not-run"),
        (vec![failed("pytest"), wrote("a.py"), ran("uv run python -m pytest -q")], ""),
        (vec![ran("pytest"), failed("cd . && pytest")], "tests-failed"),
        (vec![passed("pytest | tail -3", "1 failed, 4 passed")], "tests-failed"),
        (vec![ran("pytest"), wrote("a.py")], "tests-outdated"),
        (vec![ran("pytest && sed -i s/a/b/ a.py")], "tests-outdated"),
        (vec![ran("sed -i s/a/b/ a.py && pytest 2>&1 | tee result")], ""),
        (vec![ran("pytest"), wrote("notes.md"), wrote("out/a.js"), ran("rm scratch.py; git add -A")], ""),
        // Each of these leaves a doubt.
        (vec![passed("pytest | tail -3", "5 passed")], ""),
        (vec![failed("pytest && ruff check")], ""),
        (vec![passed("pytest; sed -i s/a/b/ a.py; pytest | tail", "1 failed\n5 passed")], ""),
        (vec![failed("pytest"), ran("./scripts/ci")], ""),
        (vec![ran("npm run test:unit")], ""),
        (vec![ran("python3 test_a.py")], ""),
        (vec![ran("docker compose run app pytest")], ""),
        (vec![passed("lein kaocha", "5 tests, 0 failures")], ""),
        (vec![with(payload::tool("mcp__ide__run_tests", json!({})), json!({ "hook_event_name": "PostToolUse" }))], ""),
    ];
    let answers =
        cases.iter().map(|(calls, expected)| (calls, *expected, objections(&fixture, "implementer", calls, GREEN)));
    let wrong = Vec::from_iter(answers.filter(|(_, expected, actual)| expected != actual));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_report_that_says_no_tests_ran_owes_no_output() {
    let fixture = configured("");
    for words in [
        "This is a comment-only change.",
        "I only changed a comment.",
        "No tests were run, since the database is not there.",
        "I didn’t run the tests.",
        "## Tests failing, before the change\nN/A\n## Tests passing, after the change\nNot run.",
        "**Tests:** not run. The function still returns `OK`.",
    ] {
        let report = format!("{words}\nDeviations: none\nStatus: complete");
        assert_eq!(objections(&fixture, "implementer", &[wrote("a.py")], &report), "", "{words}");
        assert_eq!(objections(&fixture, "fixer", &[wrote("a.py")], &format!("{FIXED}\n\n{words}")), "", "{words}");
        assert_eq!(objections(&fixture, "implementer", &[failed("pytest")], &report), "tests-failed", "{words}");
    }
    let report = "Comment only. All tests pass.\nDeviations: none\nStatus: complete";
    assert!(objections(&fixture, "implementer", &[], report).starts_with("tests-not-run"));
    let report = "Comment only.\nAfter: `5 passed`\nDeviations: none\nStatus: complete";
    assert_eq!(objections(&fixture, "implementer", &[ran("pytest")], report), "");
}

#[test]
fn a_fixers_results_are_held_to_the_same_and_a_failure_may_be_owned_up_to() {
    let fixture = configured("");
    for (calls, results, expected) in [
        (vec![], "OK", "tests-not-run"),
        (vec![], "all passing", "tests-not-run"),
        (vec![], "none; they should pass", ""),
        (vec![failed("pytest")], "5 passed", "tests-failed"),
        (vec![failed("pytest")], "1 failed, 4 passed", ""),
        (vec![failed("pytest")], "4 passed. One unrelated test fails.", ""),
        (vec![ran("pytest")], "5 passed", ""),
    ] {
        let report = format!("{FIXED}\nTest results: {results}");
        assert_eq!(objections(&fixture, "fixer", &calls, &report), expected, "{results}");
    }
}

#[test]
fn another_agents_run_does_not_count() {
    let fixture = configured("");
    fixture.hook(&ran("pytest"));
    fixture.hook(&by("fixer", ran("pytest")));
    assert_eq!(objections(&fixture, "implementer", &[], GREEN), "tests-not-run");
}

#[test]
fn a_harness_that_may_not_mark_calls_or_tell_outcomes_raises_no_alarm() {
    let fixture = configured("");
    let send = |mut event: Value, id: &str| {
        event = with(
            event,
            json!({ "sender": "test", "can": ["block"], "session": "s", "subagent": { "id": id, "kind": "implementer" } }),
        );
        fixture.pipe(&["hook", "--harness", "neutral"], event.to_string()).exits(0).json()
    };
    let (start, stop) = (json!({ "event": "subagent-start" }), json!({ "event": "subagent-stop", "text": GREEN }));
    let call = |command| json!({ "event": "post-tool", "tool": { "name": "sh", "kind": "shell", "shell": command } });
    for (id, command, decision) in [("a", None, "pass"), ("b", Some("pytest"), "pass"), ("c", Some("ls"), "block")] {
        send(start.clone(), id);
        command.map(|command| send(call(command), id));
        assert_eq!(send(stop.clone(), id)["decision"], decision, "{command:?}");
    }
}
