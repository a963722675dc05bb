//! The lines that are no guest's decision: sessions, calls that ran after an ask, and faults in tenter itself.

use std::process::Stdio;

use serde_json::{Value, json};

use super::assert_intact;
use crate::support::{Fixture, assert_has, guard, no_default_guards, payload};

const ONLY_CALLS: &str = "when.events = ['pre-tool']";

fn guarded() -> Fixture {
    super::guarded(ONLY_CALLS)
}

fn asking() -> Fixture {
    let fixture = Fixture::new();
    let say = "{ kind = 'ask', rule = 'sure' }";
    fixture.user_config(
        &(no_default_guards() + &guard("a", say, &format!("settings.guard.when = 'risky'\n{ONLY_CALLS}"))),
    );
    fixture
}

fn call(command: &str, id: Option<&str>) -> Value {
    payload::with(payload::shell(command), id.map_or(json!({}), |id| json!({ "tool_use_id": id })))
}

fn result_of(call: Value) -> Value {
    payload::with(call, json!({ "hook_event_name": "PostToolUse", "tool_response": { "stdout": "" } }))
}

fn column(fixture: &Fixture, args: &[&str], key: &str) -> Value {
    fixture.logged(args).iter().map(|record| record[key].clone()).collect()
}

#[test]
fn sessions_are_logged_with_no_guest_and_count_as_no_decision() {
    let fixture = guarded();
    fixture.hook(&payload::with(payload::event("SessionStart"), json!({ "source": "resume" })));
    fixture.shell("bad");
    fixture.hook(&payload::with(payload::event("SessionEnd"), json!({ "reason": "logout" })));
    assert_eq!(column(&fixture, &[], "event"), json!(["session-start", "pre-tool", "session-end"]));
    assert_has(&fixture.run(&["log"]).stdout, &["claude session-start  resume", "claude session-end  logout"]);
    assert_eq!(fixture.run(&["log", "--summary", "--json", "-n", "1"]).json()["decisions"], json!({ "deny": 1 }));
    assert_eq!(fixture.run(&["replay", "--json"]).json()["events"], 1);
}

#[test]
fn of_two_equal_asks_the_one_that_ran_is_shown_so() {
    let fixture = asking();
    for id in ["first", "second"] {
        fixture.hook(&call("risky", Some(id))).is("ask");
    }
    for (command, id) in [("ls", "other"), ("risky", "first"), ("risky", "first")] {
        fixture.hook(&result_of(call(command, Some(id)))).is_silent();
    }
    assert_eq!(column(&fixture, &[], "call-id"), json!(["first", "second", "first"]));
    assert_eq!(column(&fixture, &[], "ran-after"), json!([null, null, "ask"]));
    for args in [&["log"][..], &["log", "--decision", "ask"]] {
        let shown = fixture.run(args).stdout;
        let parts = Vec::from_iter(shown.split("Bash: risky").map(|part| part.contains("    ran after the ask at ")));
        assert_eq!(parts, [false, true, false], "{shown}");
    }
    assert_has(&fixture.run(&["log", "--event", "post-tool"]).stdout, &["Bash: risky", "ran after the ask"]);
    assert_eq!(fixture.run(&["replay", "--json"]).json()["events"], 2);
    assert_has(&fixture.run(&["approve", "--last"]).exits(0).stdout, &["risky"]);
}

#[test]
fn without_an_id_the_calls_digest_ties_the_lines() {
    let fixture = asking();
    for command in ["risky one", "risky two"] {
        fixture.hook(&call(command, None)).is("ask");
    }
    fixture.hook(&result_of(call("risky one", None)));
    let digests = column(&fixture, &[], "call-digest");
    assert!(digests[0] == digests[2] && digests[0] != digests[1], "{digests}");
    // The second was declined, and runs later because nothing asks any more.
    fixture.user_config(&no_default_guards());
    fixture.hook(&call("risky two", None)).is("pass");
    fixture.hook(&result_of(call("risky two", None)));
    assert_eq!(column(&fixture, &[], "ran-after"), json!([null, null, "ask"]));
}

#[test]
fn an_approval_is_logged_from_the_refusal_to_the_run() {
    let fixture = guarded();
    fixture.hook(&call("bad", Some("refused"))).is("deny");
    fixture.run(&["approve", "--last"]).exits(0);
    fixture.hook(&call("bad", Some("repeated"))).is("pass");
    fixture.hook(&result_of(call("bad", Some("repeated"))));
    assert_eq!(column(&fixture, &[], "event"), json!(["pre-tool", "approve", "pre-tool", "post-tool"]));
    assert_eq!(column(&fixture, &[], "approved"), json!([null, null, true, null]));
    let shown = fixture.run(&["log", "--decision", "deny"]).stdout;
    assert_has(&shown, &["Bash: bad", "    ran after the approval at "]);
    assert_intact(&fixture, &["4 lines"]);
}

#[test]
fn a_hook_that_is_wired_twice_logs_an_ask_and_its_run_once() {
    let fixture = asking();
    for payload in [call("risky", Some("id")), result_of(call("risky", Some("id")))] {
        for wiring in ["user", "project"] {
            fixture.pipe(&["hook", "--wiring", wiring], payload.to_string()).envelope();
        }
    }
    assert_eq!(column(&fixture, &[], "ran-after"), json!([null, "ask"]));
}

#[test]
fn an_undo_is_logged() {
    let fixture = Fixture::with_git();
    let notes = fixture.write("notes/idea.txt", "idea\n");
    fixture.shell("rm -rf notes").is("ask");
    std::fs::remove_file(notes).unwrap();
    fixture.run(&["undo", "--last"]).exits(0);
    assert_has(&fixture.run(&["log", "--event", "undo"]).stdout, &["person undo", "Brought back the copy"]);
}

#[test]
fn a_passed_deadline_is_answered_and_logged_although_the_lock_is_held() {
    let fixture = guarded();
    fixture.shell("ls");
    let lock = std::fs::File::open(fixture.stored("log/lock")).unwrap();
    lock.lock().unwrap();
    let mut hook = fixture.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _never_closed = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    drop(lock);
    assert!(output.status.success());
    assert_has(&String::from_utf8_lossy(&output.stdout), &["\"deny\"", "not decided within"]);
    assert_eq!(column(&fixture, &["--decision", "deny"], "fault"), json!(["deadline"]));
    assert_intact(&fixture, &["1 line had to be written outside the chain"]);
    assert_eq!(fixture.run(&["replay", "--json"]).json()["events"], 1);
}

#[cfg(unix)]
#[test]
fn an_error_in_the_hook_is_logged_in_the_chain() {
    let fixture = guarded();
    let output = fixture.command(&["hook"]).stdin(std::fs::File::open(&fixture.project).unwrap()).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["\"deny\""]);
    assert_eq!(column(&fixture, &[], "fault"), json!(["error"]));
    assert_intact(&fixture, &["intact: 1 line"]);
}
