//! `protocol = "claude"`: scripts that were written as Claude Code's hooks.

use serde_json::{Value, json};

use super::{action, after, hook, project, stop};
use crate::support::{Fixture, payload};

const PROTOCOL: &str = "protocol = 'claude'";

/// A script that prints this at any event.
fn saying(answer: Value, more: &str) -> Fixture {
    let when = "events = ['session-start', 'prompt', 'pre-tool', 'post-tool', 'stop']";
    let fixture = project(&action(when, "cat answer", &format!("{PROTOCOL}\n{more}")));
    fixture.write("answer", answer.as_str().map_or_else(|| answer.to_string(), str::to_owned));
    fixture
}

fn specific(fields: Value) -> Value {
    json!({ "hookSpecificOutput": fields })
}

#[test]
fn every_agents_call_comes_in_claude_codes_form() {
    let fixture = project(&action("events = ['pre-tool']", "cat >> ../heard; echo >> ../heard", PROTOCOL));
    let file = |name: &str| json!(fixture.path(name));
    let call = |mark: Value, event: &str, tool: &str, input: Value| {
        payload::with(payload::with(payload::tool(tool, input), mark), json!({ "hook_event_name": event }))
    };
    let codex = |tool, input| call(json!({ "turn_id": "1" }), "PreToolUse", tool, input);
    let gemini = |tool, input| call(json!({ "timestamp": "1" }), "BeforeTool", tool, input);
    let hermes = |tool, input| call(json!({ "extra": {} }), "pre_tool_call", tool, input);
    let patch = "*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n@@\n-2\n+3\n*** End Patch";
    let cases = [
        (hermes("terminal", json!({ "command": "ls" })), json!([["Bash", { "command": "ls" }]])),
        (hermes("read_file", json!({ "path": "a" })), json!([["Read", { "file_path": file("a") }]])),
        (
            gemini("write_file", json!({ "file_path": "a", "content": "1" })),
            json!([["Write", { "file_path": file("a"), "content": "1" }]]),
        ),
        (
            codex("apply_patch", json!({ "command": patch })),
            json!([
                ["Write", { "file_path": file("a"), "content": "1\n" }],
                ["Edit", { "file_path": file("b"), "old_string": "2\n", "new_string": "3\n" }],
            ]),
        ),
        (
            payload::with(
                gemini("mcp_my_db_run", json!({})),
                json!({ "mcp_context": { "server_name": "my_db", "tool_name": "run" } }),
            ),
            json!([["mcp__my_db__run", {}]]),
        ),
    ];
    for (payload, expected) in cases {
        fixture.write("../heard", "");
        hook(&fixture, &payload).is_silent();
        let heard =
            Vec::from_iter(fixture.text("../heard").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
        assert!(heard.iter().all(|it| it["hook_event_name"] == "PreToolUse" && it["session_id"] == "session-1"));
        assert_eq!(Value::from_iter(heard.iter().map(|it| json!([it["tool_name"], it["tool_input"]]))), expected);
    }
}

#[test]
fn exit_status_two_refuses_and_another_only_tells_the_user() {
    let exiting = |code, more| {
        project(&action(
            "events = ['pre-tool', 'stop']",
            &format!("echo no $((1+1)) >&2; exit {code}"),
            &format!("{PROTOCOL}\n{more}"),
        ))
    };
    hook(&exiting(2, ""), &payload::shell("ls")).is("deny").because("[actions.a.says] no 2");
    stop(&exiting(2, "")).is("block").because("no 2");
    assert_eq!(hook(&exiting(1, ""), &payload::shell("ls")).is("pass").tells_user("no 2").context(), "");
    hook(&exiting(1, "on-failure = 'block'"), &payload::shell("ls")).is("deny");
}

#[test]
fn its_json_counts() {
    let ls = payload::shell("ls");
    for decision in ["deny", "ask"] {
        let answer = specific(json!({ "permissionDecision": decision, "permissionDecisionReason": "Why" }));
        hook(&saying(answer, ""), &ls).is(decision).because("Why");
    }
    let blocking = saying(json!({ "decision": "block", "reason": "Why" }), "");
    hook(&blocking, &ls).is("deny").because("Why");
    for event in [payload::prompt("go"), after(ls.clone()), payload::event("Stop")] {
        hook(&blocking, &event).is("block").because("Why");
    }
    let ending = saying(json!({ "continue": false, "stopReason": "Why", "decision": "block" }), "");
    hook(&ending, &ls).is("deny").because("Why");
    stop(&ending).is("pass").tells_user("Why");

    let telling = payload::with(specific(json!({ "additionalContext": "Note" })), json!({ "systemMessage": "Look" }));
    hook(&saying(telling, ""), &ls).tells_model("Note").tells_user("Look");
    let plain = saying(json!("Note"), "");
    hook(&plain, &payload::prompt("go")).tells_model("Note");
    hook(&plain, &ls).is_silent();
}

#[test]
fn an_allow_and_a_rewrite_need_their_grants() {
    let (ls, allow) = (payload::shell("ls"), specific(json!({ "permissionDecision": "allow" })));
    hook(&saying(allow.clone(), ""), &ls).is("pass").tells_user("grant.approve");
    let approving = saying(allow, "grant.approve = true");
    hook(&approving, &ls).is("allow");
    hook(&approving, &payload::shell("git push --force")).is("ask");

    let rewrite = |command| specific(json!({ "updatedInput": { "command": command } }));
    let rewritten =
        |answer: crate::support::Envelope| answer.json["hookSpecificOutput"]["updatedInput"]["command"].clone();
    assert_eq!(rewritten(hook(&saying(rewrite("ls -l"), ""), &ls)), Value::Null);
    assert_eq!(rewritten(hook(&saying(rewrite("ls -l"), "grant.rewrite = true"), &ls)), "ls -l");
    hook(&saying(rewrite("cat .env"), "grant.rewrite = true"), &ls).is("deny").because("[secrets.");
}

#[test]
fn a_rewritten_call_meets_the_other_actions() {
    let gate = "[actions.gate]\nwhen.command = 'git commit'\nrun = 'false'\non-failure = 'block'";
    let fixture = saying(
        specific(json!({ "updatedInput": { "command": "git commit" } })),
        &format!("grant.rewrite = true\n{gate}"),
    );
    hook(&fixture, &payload::shell("ls")).is("deny").because("[actions.gate.failed]");
}

#[test]
fn braces_are_the_scripts_own() {
    let fixture = project(&action("events = ['stop']", r#"echo '{message}' "$CLAUDE_PROJECT_DIR" > out"#, PROTOCOL));
    stop(&fixture).is_silent();
    assert_eq!(fixture.text("out"), format!("{{message}} {}\n", fixture.project.display()));
}

#[test]
fn an_allow_falls_with_its_rewrite() {
    let both = specific(json!({ "permissionDecision": "allow", "updatedInput": { "command": "make -n" } }));
    hook(&saying(both, "grant.approve = true"), &payload::shell("make")).is("pass").tells_user("grant.rewrite");
}

#[test]
fn in_a_worktree_an_uncommitted_script_is_still_found() {
    let fixture = project(&action("events = 'pre-tool'", r#"sh "$CLAUDE_PROJECT_DIR"/guard.sh"#, PROTOCOL));
    fixture.write("guard.sh", "echo No. >&2; exit 2");
    fixture.bash("git worktree add -q ../tree");
    hook(&fixture, &payload::with(payload::shell("ls"), json!({ "cwd": fixture.home.join("tree") })))
        .is("deny")
        .because("No.");
}
