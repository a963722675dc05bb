//! Where a harness has no safe ask: a deny, `tenter approve`, and one more try.

use serde_json::{Value, json};

use super::agent::Harness::{Codex, Gemini};
use super::agent::{Agent, WITHOUT_ASK};
use crate::support::{Fixture, Run, assert_has, at_once, files_under, guard, payload};

const RISKY: &str = "git reset --hard";

#[track_caller]
pub fn get_approved(agent: &Agent, call: &Value) {
    agent.fixture.run(&["approve", agent.send(call).approval_id()]).exits(0);
}

fn always_asking() -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", r#"{ kind = "ask" }"#, ""));
    fixture
}

#[test]
fn an_approval_lets_the_call_through_once() {
    for harness in WITHOUT_ASK {
        let fixture = Fixture::new();
        let agent = harness.at(&fixture);
        let call = agent.shell(RISKY);
        let first = agent.send(&call);
        let id = first.because("[careful.").approval_id();
        assert_eq!(agent.send(&call).approval_id(), id);
        assert_has(&fixture.run(&["approve"]).exits(0).stdout, &[id, RISKY, "[careful."]);
        fixture.run(&["approve", id]).exits(0);
        agent.send(&call).is_silent();
        assert!(!fixture.run(&["approve"]).stdout.contains(id));
        agent.send(&call).is("refuse");
    }
}

#[test]
fn an_approval_is_for_the_exact_call_in_the_same_place() {
    let fixture = always_asking();
    let gemini = Gemini.at(&fixture);
    let shell = |input| gemini.tool("run_shell_command", input);
    get_approved(&gemini, &shell(json!({ "command": "make", "description": "Build" })));
    get_approved(&gemini, &gemini.write("a", "one"));
    let others = [
        gemini.shell("make install"),
        shell(json!({ "command": "make", "dir_path": "sub" })),
        payload::with(gemini.shell("make"), json!({ "cwd": fixture.folder("sub") })),
        gemini.write("a", "two"),
        gemini.write("b", "one"),
    ];
    for call in others {
        gemini.send(&call).is("refuse");
    }
    gemini.send(&shell(json!({ "command": "make", "description": "Build again" }))).is_silent();
    gemini.send(&gemini.tool("write_file", json!({ "content": "one", "file_path": "a" }))).is_silent();
}

#[test]
fn an_approval_never_outranks_a_deny_that_the_person_has_not_seen() {
    let fixture = Fixture::new();
    let codex = Codex.at(&fixture);
    get_approved(&codex, &codex.shell(RISKY));
    fixture.user_config(&guard("a", "{}", ""));
    assert!(!codex.send(&codex.shell(RISKY)).is("refuse").reason.contains("needs the user's consent"));
}

#[test]
fn of_many_tries_at_once_only_one_is_let_through() {
    let fixture = Fixture::new();
    let codex = Codex.at(&fixture);
    for _ in 0..3 {
        get_approved(&codex, &codex.shell(RISKY));
        let decisions = at_once(0..6, |index| {
            let ids = json!({ "tool_use_id": index, "session_id": index % 2 });
            codex.send(&payload::with(codex.shell(RISKY), ids)).decision
        });
        assert_eq!(decisions.iter().filter(|decision| **decision == "pass").count(), 1, "{decisions:?}");
    }
}

#[test]
fn the_person_may_approve_from_any_folder() {
    let fixture = Fixture::new();
    let codex = Codex.at(&fixture);
    let id = codex.send(&codex.shell(RISKY)).approval_id().to_uppercase();
    Run::of(fixture.command(&["approve", &id]).current_dir(fixture.folder(fixture.home.join("other"))), "").exits(0);
    codex.send(&codex.shell(RISKY)).is_silent();
}

#[test]
fn the_agent_may_not_approve() {
    let fixture = Fixture::new();
    for agent in WITHOUT_ASK.map(|harness| harness.at(&fixture)) {
        let id = agent.send(&agent.shell(RISKY)).approval_id().to_owned();
        for command in [format!("tenter approve {id}"), format!("bash -c 'tenter approve {id}' && {RISKY}")] {
            let heard = agent.send(&agent.shell(&command));
            assert!(!heard.is("refuse").because("[tamper.").reason.contains("needs the user's consent"));
        }
    }
}

#[test]
fn one_approval_covers_both_events_of_a_patch_sent_through_the_shell() {
    let fixture = always_asking();
    let codex = Codex.at(&fixture);
    let [outer, inner] = ["PreToolUse-Bash-patch", "PreToolUse-apply_patch-from-shell"].map(|it| codex.captured(it));
    get_approved(&codex, &outer);
    codex.send(&outer).is_silent();
    codex.send(&inner).is_silent();
    codex.send(&payload::with(inner, json!({ "parent_tool_use_id": "another" }))).is("refuse");
}

#[test]
fn an_approval_that_cannot_be_struck_off_is_not_honoured() {
    let fixture = Fixture::new();
    let codex = Codex.at(&fixture);
    get_approved(&codex, &codex.shell(RISKY));
    let lock = files_under(&fixture.stored("projects")).into_iter().find(|file| file.ends_with("lock")).unwrap();
    std::fs::remove_file(&lock).unwrap();
    fixture.folder(lock);
    codex.send(&codex.shell(RISKY)).is("refuse").because("cannot be marked as used");
}

#[test]
fn a_waiting_call_cannot_drive_the_terminal() {
    let fixture = always_asking();
    let codex = Codex.at(&fixture);
    let cwd = json!({ "cwd": fixture.path("\u{1b}[2K") });
    codex.send(&payload::with(codex.shell("echo '\u{1b}[2K\r'"), cwd)).is("refuse");
    let listed = fixture.run(&["approve"]).stdout;
    assert!(listed.contains("echo") && !listed.contains(['\u{1b}', '\r']), "{listed:?}");
}
