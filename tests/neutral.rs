//! The neutral payload and envelope. The manual's test runs the examples in `docs/neutral.md`.

use serde_json::{Value, json};

use crate::support::echo::{SUMMARISED, echoed, echoing, summary};
use crate::support::payload::with;
use crate::support::{Fixture, assert_has, files_under, guard, guest, payloads_of, reporter};

const HOOK: [&str; 3] = ["hook", "--harness", "neutral"];

#[track_caller]
fn send(fixture: &Fixture, payload: &Value) -> Value {
    fixture.pipe(&HOOK, payload.to_string()).envelope().json
}

fn event(name: &str, fields: Value) -> Value {
    with(json!({ "sender": "example", "event": name, "session": "session-1" }), fields)
}

fn call(tool: Value) -> Value {
    event("pre-tool", json!({ "tool": with(json!({ "name": "t" }), tool) }))
}

fn shell(command: &str, can: &[&str]) -> Value {
    with(call(json!({ "kind": "shell", "shell": command })), json!({ "can": can }))
}

fn file(fields: Value) -> Value {
    call(json!({ "kind": "write", "files": [with(json!({ "path": "a", "access": "write" }), fields)] }))
}

/// Returns the reason, which must hold this part.
#[track_caller]
fn assert_is<'a>(envelope: &'a Value, decision: &str, part: &str) -> &'a str {
    assert_eq!(envelope["decision"], decision, "{envelope}");
    let reason = envelope["reason"].as_str().unwrap();
    assert_has(reason, &[part]);
    reason
}

#[test]
fn each_example_is_recognised_and_becomes_its_event() {
    let cases = [
        ("session-start", "session-start - - unknown | - | -"),
        ("prompt", "prompt - - unknown | - | -"),
        ("pre-tool-shell", "pre-tool shell - unknown | rm a.txt | delete src/a.txt"),
        ("pre-tool-write-subagent", "pre-tool write implementer unknown | - | write src/a.rs"),
        ("pre-tool-patch", "pre-tool write - unknown | - | delete old.txt"),
        ("pre-tool-search", "pre-tool search - unknown | - | read src; read docs/*.md"),
        ("pre-tool-mcp", "pre-tool mcp - unknown | - | read notes.txt ?"),
        ("post-tool-shell-failed", "post-tool shell - failed | false | -"),
        ("stop", "stop - - unknown | - | -"),
    ];
    assert_eq!(cases.len(), files_under(&payloads_of("neutral")).len());
    let fixture = echoing(&SUMMARISED);
    for (name, expected) in cases {
        assert_eq!(summary(&echoed(&fixture, &fixture.captured(&format!("neutral/{name}")))), expected);
    }
}

#[test]
fn guests_learn_who_sent_it_and_who_typed_a_prompt() {
    let fixture = echoing(&["harness", "session", "text", "by-person"]);
    let prompt = event("prompt", json!({ "text": "hello" }));
    assert_eq!(echoed(&fixture, &prompt), "neutral\nsession-1\nhello\ntrue");
    for fields in [json!({ "by-person": false }), json!({ "subagent": { "id": "a" }, "by-person": true })] {
        assert_eq!(echoed(&fixture, &with(prompt.clone(), fields)), "neutral\nsession-1\nhello\nfalse");
    }
    fixture.user_config(&reporter("echo", "{ echo = 'detail:sender' }, { echo = 'detail:source' }", ""));
    assert_eq!(echoed(&fixture, &fixture.captured("neutral/session-start")), "example\nstartup");
}

#[test]
fn the_default_guards_judge_what_the_call_does() {
    let fixture = Fixture::new();
    assert_eq!(send(&fixture, &shell("ls", &[])), json!({ "decision": "pass" }));
    assert_is(&send(&fixture, &shell("git push --force", &["ask"])), "ask", "[careful.");
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    for (payload, guard) in [
        (file(json!({ "path": ".tenter/config.toml" })), "[tamper."),
        (file(json!({ "new-text": token })), "[secrets."),
        (call(json!({ "kind": "other", "shell": "cat .env" })), "[secrets."),
        (call(json!({ "kind": "mcp", "name": "terminal_run", "input": { "command": "cat .env" } })), "[secrets."),
    ] {
        assert_is(&send(&fixture, &payload), "deny", guard);
    }
}

#[test]
fn a_sender_that_cannot_ask_gets_an_approval_for_that_call_alone() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", "{ kind = 'ask' }", ""));
    let (one, other) = (file(json!({})), file(json!({ "path": "b" })));
    let refused = send(&fixture, &one);
    let (_, rest) = assert_is(&refused, "deny", "tenter approve").split_once("tenter approve ").unwrap();
    fixture.run(&["approve", rest.split('`').next().unwrap()]).exits(0);
    assert_is(&send(&fixture, &other), "deny", "tenter approve");
    assert_eq!(send(&fixture, &one), json!({ "decision": "pass" }));
}

#[test]
fn a_rewrite_is_given_only_to_a_sender_that_can_honour_it() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", "{ kind = 'rewrite', command = 'ls -l' }", "grant.rewrite = true"));
    assert_eq!(send(&fixture, &shell("ls", &["rewrite"]))["rewrite"], "ls -l");
    let refused = send(&fixture, &shell("ls", &[]));
    assert_is(&refused, "deny", "Run this instead: ls -l");
    assert_eq!(refused.get("rewrite"), None);
}

#[test]
fn a_block_that_cannot_be_honoured_waits_as_context() {
    let fixture = Fixture::new();
    fixture.user_config(&guest("a", "validator-puppet", "settings.validator.say = [{}]\nwhen.events = ['stop']"));
    assert_is(&send(&fixture, &event("stop", json!({ "can": ["block"] }))), "block", "[a.");
    assert_eq!(send(&fixture, &event("stop", json!({ "can": ["block"], "waiting": true })))["decision"], "pass");
    assert_eq!(send(&fixture, &event("stop", json!({}))), json!({ "decision": "pass" }));
    let next = send(&fixture, &event("prompt", json!({ "can": ["context"] })));
    assert_has(next["context"].as_str().unwrap(), &["[a."]);
}

#[test]
fn bad_input_before_a_tool_is_denied_with_its_cause() {
    let fixture = Fixture::new();
    let changed = |fields| with(shell("ls", &[]), fields);
    let cases = [
        (json!({}), "`event` must name an event"),
        (json!([]), "not a JSON object"),
        (changed(json!({ "event": "PreToolUse" })), "`PreToolUse` is not one of session-start"),
        (changed(json!({ "event": "command" })), "`command` is not one of"),
        (changed(json!({ "sender": null })), "`sender` is missing"),
        (changed(json!({ "cwd": "" })), "`cwd` is empty"),
        (changed(json!({ "session": 7 })), "`session` is wrong"),
        (changed(json!({ "can": ["fly"] })), "`can` is wrong (unknown variant `fly`"),
        (changed(json!({ "extra": 1 })), "`extra` is not a known field"),
        (changed(json!({ "details": { "sender": "x" } })), "`details.sender` is not a known field"),
        (changed(json!({ "subagent": {} })), "`subagent.id` is missing"),
        (changed(json!({ "tool": null })), "`tool` is missing"),
        (changed(json!({ "tool": "ls" })), "`tool` must be an object"),
        (call(json!({ "kind": "bash" })), "`tool.kind` is wrong"),
        (call(json!({ "kind": "shell", "input": { "command": "ls" } })), "needs `tool.shell`"),
        (call(json!({ "kind": "shell", "shell": ["ls"] })), "`tool.shell` is wrong"),
        (call(json!({ "kind": "shell", "shell": "ls", "files": [] })), "only one of"),
        (call(json!({ "kind": "shell", "shell": "ls", "outcome": "succeeded" })), "`tool.outcome`"),
        (call(json!({ "kind": "read", "files": [] })), "needs a file"),
        (call(json!({ "kind": "write" })), "needs a file"),
        (call(json!({ "kind": "search" })), "needs `tool.files`"),
        (file(json!({ "path": "" })), "`tool.files.0.path` is empty"),
        (file(json!({ "access": "move" })), "`tool.files.0.access` is wrong"),
        (file(json!({ "newText": "x" })), "`tool.files.0.newText` is not a known field"),
        (file(json!({ "access": "read", "new-text": "x" })), "must be `write`"),
    ];
    for (payload, cause) in cases {
        assert_is(&send(&fixture, &payload), "deny", cause);
    }
    // A field of the tool's input must not be taken for the event.
    for text in ["", r#"{"tool":{"input":{"event":"stop","hook_event_name":"Stop"},"#] {
        assert_is(&fixture.pipe(&HOOK, text).envelope().json, "deny", "cannot be read");
    }
}

#[test]
fn bad_input_at_another_event_is_a_notice() {
    let fixture = Fixture::new();
    let misplaced = with(shell("ls", &[]), json!({ "event": "stop" })).to_string();
    for (text, cause) in [(&*misplaced, "there is no `tool` at stop"), (r#"{"event":"stop","text":"a"#, "cut off")] {
        let answer = fixture.pipe(&HOOK, text).envelope();
        assert_eq!(answer.json["decision"], "pass");
        assert_has(answer.json["notices"][0].as_str().unwrap(), &[cause]);
        assert_has(&answer.run.stderr, &[cause]);
    }
}

#[test]
fn its_calls_are_logged_without_secrets_and_set_apart_in_a_replay() {
    let fixture = Fixture::new();
    send(&fixture, &file(json!({ "path": ".env", "new-text": "hunter2" })));
    let logged = fixture.run(&["log", "--json", "--harness", "neutral"]).exits(0).json();
    assert_eq!((&logged["tool"], &logged["input"]), (&json!("t"), &json!({ "files": "REDACTED" })));
    assert_eq!(fixture.run(&["replay", "--json"]).json()["apart"], json!({ "incomplete": 1 }));
}

#[cfg(unix)]
#[test]
fn install_and_doctor_neither_take_nor_mention_it() {
    use crate::support::Run;

    let fixture = Fixture::new();
    fixture.succeed("install --harness claude");
    send(&fixture, &shell("ls", &[]));
    for command in ["install", "uninstall", "doctor"] {
        let refused = fixture.run(&[command, "--harness", "neutral"]);
        let (_, offered) = refused.exits(2).stderr.split_once("is not one of").unwrap();
        assert!(offered.contains("claude") && !offered.contains("neutral"), "{refused}");
    }
    for args in ["install --help", "doctor --help", "doctor", "doctor --json", "install", "uninstall"] {
        let run = Run::of(&mut fixture.on_path(args), "");
        assert!(!(run.stdout.clone() + &run.stderr).contains("neutral"), "{run}");
    }
}
