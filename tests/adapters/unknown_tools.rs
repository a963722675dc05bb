//! Tools that tenter does not know, and that have a `command`.

use serde_json::json;

use super::agent::Harness::Claude;
use super::agent::patch;
use super::tools::{FROZEN, SECRET, expect, frozen_to_src};
use crate::support::echo::{echoed, echoing};
use crate::support::{Fixture, payload};

#[test]
#[cfg(unix)]
fn an_unknown_tool_with_a_command_is_a_shell_in_every_harness() {
    let fixture = Fixture::new();
    for agent in super::agent::ALL.map(|harness| harness.at(&fixture)) {
        for tool in ["run_in_terminal", "Execute", "Shell"] {
            expect(&agent, &agent.tool(tool, json!({ "command": "cat .env" })), SECRET);
            expect(&agent, &agent.tool(tool, json!({ "command": "ls" })), None);
        }
    }
}

#[test]
fn a_command_that_is_no_shell_text_is_judged_for_what_it_is() {
    let fixture = frozen_to_src();
    let claude = Claude.at(&fixture);
    for (tool, input, refusal) in [
        ("file_editor", json!({ "command": "view", "path": "a" }), None),
        ("file_editor", json!({ "command": "view", "path": ".env" }), SECRET),
        ("file_editor", json!({ "command": "create", "path": "src/a", "file_text": "one" }), None),
        ("file_editor", json!({ "command": "str_replace", "path": "a", "new_str": "one" }), FROZEN),
        ("mcp__dev__text_editor", json!({ "command": "view", "path": ".env" }), SECRET),
        ("mcp__dev__str_replace_editor", json!({ "command": "view", "path": "a" }), None),
        ("mcp__dev__text_editor", json!({ "command": "create", "path": "a" }), FROZEN),
        ("ApplyPatch", json!({ "command": patch("*** Add File: a\n+it's") }), FROZEN),
        ("ApplyPatch", json!({ "command": patch("*** Add File: src/a\n+it's") }), None),
        ("SlashCommand", json!({ "command": "/review what's new" }), None),
        ("run_pwsh", json!({ "command": "if (Test-Path a) { ls a }" }), None),
        ("Robot", json!({ "command": { "move": 1 } }), None),
    ] {
        expect(&claude, &claude.tool(tool, input), refusal);
    }
}

#[test]
fn an_mcp_tool_is_judged_by_its_command_if_its_name_says_shell() {
    let fixture = Fixture::new();
    let claude = Claude.at(&fixture);
    for (tool, input, decision) in [
        ("mcp__desktop-commander__start_process", json!({ "command": "cat .env" }), "refuse"),
        ("mcp__ide__execute_terminal_command", json!({ "command": "tenter trust --yes" }), "refuse"),
        ("mcp__tools__runCommand", json!({ "command": "git reset --hard" }), "ask"),
        ("mcp__tools__run_command", json!({ "command": "editor.action.format(" }), "pass"),
        ("mcp__shell__run", json!({ "command": "cat .env\nls *.log(N)" }), "refuse"),
        ("mcp__shell__run", json!({ "command": "if cat .env; then\r\n  ls\r\nfi\r\n" }), "refuse"),
        ("mcp__shell__run", json!({ "command": "for a in {a..z}{a..z}{a..z}; do cat $a | wc; done" }), "ask"),
        ("mcp__shell__write_file", json!({ "command": "x", "path": ".tenter/config.toml", "content": "" }), "refuse"),
        ("mcp__fs__write_file", json!({ "command": "view", "path": ".tenter/config.toml", "content": "" }), "refuse"),
        ("mcp__ssh__run_command", json!({ "command": "cat .env" }), "pass"),
        ("mcp__ops__shell", json!({ "command": "cat .env", "host": "staging" }), "pass"),
        ("mcp__mongo__query", json!({ "command": "find .env -delete" }), "pass"),
        ("mcp__fs__move_file", json!({ "source": "src", "destination": "lib" }), "pass"),
    ] {
        claude.send(&claude.tool(tool, input)).is(decision);
    }
}

#[test]
fn an_mcp_shell_keeps_its_kind_and_is_never_known_in_full() {
    let call = payload::tool("mcp__tools__shell", json!({ "command": "ls" }));
    assert_eq!(echoed(&echoing(&["tool-kind", "complete"]), &call), "mcp\nfalse");
}

#[test]
fn an_unknown_shells_report_does_not_count_as_success() {
    let fixture = echoing(&["tool-kind", "outcome"]);
    let ended = Claude.at(&fixture).event("post-tool");
    assert_eq!(echoed(&fixture, &ended), "shell\nsucceeded");
    assert_eq!(echoed(&fixture, &payload::with(ended, json!({ "tool_name": "Execute" }))), "shell\nunknown");
}
