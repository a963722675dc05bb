//! Every payload captured from Claude Code: what a guest sees of it, and the form of the answer.

use serde_json::{Value, json};

use crate::support::echo::{SUMMARISED, echoed, echoing, summary};
use crate::support::{Fixture, files_under, payload, payloads_of, puppet};

/// The payload, its event, and then `tool-kind agent outcome | commands | touches`. `-` stands for nothing, and a `?`
/// ends facts that are not complete.
const DECODED: &str = "
CwdChanged                          ignored
InstructionsLoaded                  ignored
PermissionDenied-Agent              ignored
PermissionRequest-Bash              ignored
PostCompact                         ignored
PostToolBatch                       ignored
PostToolBatch-subagent              ignored
PostToolUse-Agent                   post-tool delegate - succeeded | - | -
PostToolUse-Agent-background        post-tool delegate - unknown | - | -
PostToolUse-Bash                    post-tool shell - succeeded | echo hello | -
PostToolUse-Bash-after-cd           post-tool shell - succeeded | pwd | -
PostToolUse-Bash-background         post-tool shell - unknown | sleep 1; exit 4 | -
PostToolUse-Bash-no-match           post-tool shell - failed | grep -q zzz notes.txt | -
PostToolUse-Bash-subagent           post-tool shell reviewer succeeded | cat notes.txt | read notes.txt
PostToolUse-Bash-timed-out          post-tool shell - unknown | sleep 3; exit 5 | -
PostToolUse-Edit                    post-tool write - succeeded | - | write notes.txt
PostToolUse-Glob                    post-tool search - succeeded | - | -
PostToolUse-Grep                    post-tool search - succeeded | - | read .
PostToolUse-NotebookEdit            post-tool write - succeeded | - | write n.ipynb
PostToolUse-Read                    post-tool read - succeeded | - | read notes.txt
PostToolUse-TaskCreate              post-tool other - succeeded | - | -
PostToolUse-TaskUpdate              post-tool other - succeeded | - | -
PostToolUse-ToolSearch              post-tool other - succeeded | - | -
PostToolUse-Write                   post-tool write - succeeded | - | write new.txt
PostToolUse-mcp__demo__echo         post-tool mcp - succeeded | - | - ?
PostToolUseFailure-Bash             post-tool shell - failed | echo oops; exit 3 | -
PreCompact                          pre-compact - - unknown | - | -
PreSkillShellCommand                pre-tool shell - unknown | cat notes.txt | read notes.txt
PreToolUse-Agent                    pre-tool delegate - unknown | - | -
PreToolUse-Bash                     pre-tool shell - unknown | echo hello | -
PreToolUse-Bash-after-cd            pre-tool shell - unknown | pwd | -
PreToolUse-Bash-subagent            pre-tool shell reviewer unknown | cat notes.txt | read notes.txt
PreToolUse-Bash-worktree            pre-tool shell general-purpose unknown | pwd | -
PreToolUse-Edit                     pre-tool write - unknown | - | write notes.txt
PreToolUse-Glob                     pre-tool search - unknown | - | -
PreToolUse-Grep                     pre-tool search - unknown | - | read .
PreToolUse-Monitor                  pre-tool shell - unknown | touch viamonitor | write viamonitor
PreToolUse-NotebookEdit             pre-tool write - unknown | - | write n.ipynb
PreToolUse-Read                     pre-tool read - unknown | - | read notes.txt
PreToolUse-TaskCreate               pre-tool other - unknown | - | -
PreToolUse-TaskUpdate               pre-tool other - unknown | - | -
PreToolUse-ToolSearch               pre-tool other - unknown | - | -
PreToolUse-Write                    pre-tool write - unknown | - | write new.txt
PreToolUse-mcp__demo__echo          pre-tool mcp - unknown | - | - ?
SessionEnd                          session-end - - unknown | - | -
SessionStart                        session-start - - unknown | - | -
SessionStart-compact                session-start - - unknown | - | -
Stop                                stop - - unknown | - | -
Stop-background                     stop - - unknown | - | -
Stop-repeat                         stop - - unknown | - | -
SubagentStart                       subagent-start - reviewer unknown | - | -
SubagentStart-plugin                subagent-start - fixer unknown | - | -
SubagentStop                        subagent-stop - reviewer unknown | - | -
SubagentStop-compaction             ignored
SubagentStop-plugin                 subagent-stop - fixer unknown | - | -
TaskCompleted                       task-completed - - unknown | - | -
TaskCompleted-subagent              task-completed - general-purpose unknown | - | -
TaskCreated                         task-created - - unknown | - | -
UserPromptSubmit                    prompt - - unknown | - | -
UserPromptSubmit-task-notification  prompt - - unknown | - | -";

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    DECODED.lines().filter_map(|line| line.split_once(' ')).map(|(name, decoded)| (name, decoded.trim()))
}

#[test]
fn each_payload_becomes_its_event() {
    let captured = files_under(&payloads_of("claude"));
    assert_eq!(cases().count(), captured.len(), "every payload needs a line in the table");
    let fixture = echoing(&SUMMARISED);
    for (name, expected) in cases() {
        assert_eq!(summary(&echoed(&fixture, &fixture.captured(&format!("claude/{name}")))), expected, "{name}");
    }
}

#[test]
fn further_fields_reach_the_guest() {
    let cases = [
        ("UserPromptSubmit", "text", "Do the task."),
        ("UserPromptSubmit", "by-person", "true"),
        ("UserPromptSubmit-task-notification", "by-person", "false"),
        ("SubagentStop", "text", "No findings."),
        ("SessionStart", "harness", "claude"),
        ("SessionStart", "branch", "main"),
        ("SessionStart-compact", "detail:source", "compact"),
        ("TaskCompleted", "task", "1"),
        ("TaskCompleted", "detail:task-subject", "Write the notes"),
        ("TaskCreated", "detail:task-description", "Add a line to notes.txt"),
        ("PreToolUse-Agent", "detail:delegate", "reviewer"),
        ("PreToolUse-Bash", "detail:call-id", "call_0001"),
        ("PreToolUse-Bash", "input", r#"{"command":"echo hello"}"#),
        ("PreToolUse-Monitor", "tool", "Monitor"),
        ("PreToolUse-Monitor", "shell", "touch viamonitor"),
        ("PreToolUse-Edit", "new-text:0", "beta"),
        ("PreToolUse-NotebookEdit", "new-text:0", "2"),
        ("PreToolUse-Write", "new-text:0", "one"),
    ];
    for (name, field, expected) in cases {
        let fixture = echoing(&[field]);
        assert_eq!(echoed(&fixture, &fixture.captured(&format!("claude/{name}"))), expected, "{field} of {name}");
    }
}

#[test]
fn a_call_with_an_agent_id_and_no_type_is_a_subagents() {
    let call = payload::with(payload::shell("ls"), json!({ "agent_id": "a1" }));
    let agent: Value = serde_json::from_str(&echoed(&echoing(&["agent"]), &call)).unwrap();
    assert_eq!(agent, json!({ "id": "a1", "kind": null }));
}

#[test]
fn a_prompt_to_a_session_that_runs_as_an_agent_is_the_persons() {
    let fixture = echoing(&["by-person"]);
    let prompt = payload::with(payload::prompt("hello"), json!({ "agent_type": "lead" }));
    assert_eq!(echoed(&fixture, &prompt), "true");
    assert_eq!(echoed(&fixture, &payload::with(prompt, json!({ "agent_id": "a1" }))), "false");
}

#[test]
fn the_default_guards_are_silent_on_every_payload() {
    let fixture = Fixture::new();
    for (name, _) in cases() {
        fixture.hook(&fixture.captured(&format!("claude/{name}"))).is_silent();
    }
}

#[test]
fn each_event_is_answered_in_the_form_that_claude_code_reads() {
    let fixture = Fixture::new();
    let script = r#"settings.validator.say = [{ message = "no" }]
        settings.injector.say = [{ message = "note" }]"#;
    fixture.user_config(&puppet("a", script));
    let (reason, both) = ("[a.puppet] no", "[a.puppet] no\n\nnote");
    for (name, decoded) in cases() {
        // A session each, so that no context is carried over from another event.
        let payload = payload::with(fixture.captured(&format!("claude/{name}")), json!({ "session_id": name }));
        let envelope = fixture.hook(&payload);
        let context = |text| json!({ "hookEventName": payload["hook_event_name"], "additionalContext": text });
        let expected = match decoded.split(' ').next().unwrap() {
            _ if name == "Stop-background" => json!({}),
            "ignored" | "session-end" | "pre-compact" => json!({}),
            "session-start" | "subagent-start" => json!({ "hookSpecificOutput": context(both) }),
            "prompt" | "post-tool" => {
                json!({ "decision": "block", "reason": reason, "hookSpecificOutput": context("note") })
            }
            "pre-tool" => {
                assert_eq!(envelope.findings(), reason, "{name}");
                let refusal = json!({ "permissionDecision": "deny", "permissionDecisionReason": envelope.reason() });
                // Claude Code drops context before a skill's inline shell, so it waits for the next event.
                let rest =
                    if name == "PreSkillShellCommand" { json!({ "hookEventName": name }) } else { context("note") };
                json!({ "hookSpecificOutput": payload::with(rest, refusal) })
            }
            _ => json!({ "decision": "block", "reason": reason }),
        };
        assert_eq!(envelope.json, expected, "{name}");
    }
}
