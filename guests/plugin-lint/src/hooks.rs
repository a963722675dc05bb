//! The shape of a table of hook events.

use tenter_sdk::serde_json::Value;

use crate::lint::Lint;
use crate::{matchers, scripts};

/// Those of Claude Code 2.1.358.
const EVENTS: &str = "ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged \
    InstructionsLoaded MessageDisplay Notification PermissionDenied PermissionRequest PostCompact PostModelSwitch \
    PostToolBatch PostToolUse PostToolUseFailure PreCompact PreModelSwitch PreSkillShellCommand PreToolUse SessionEnd \
    SessionStart Setup Stop StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated TeammateIdle \
    UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove";

pub fn check(tables: &[(String, Value)], extra_events: &[String], lint: &mut Lint) {
    for (file, table) in tables {
        let Some(events) = table.as_object() else {
            lint.error("bad-hook", file, "`hooks` must be an object whose keys are events.");
            continue;
        };
        for (event, groups) in events {
            if EVENTS.split(' ').any(|known| known == event) || extra_events.contains(event) {
                check_groups(file, event, groups, lint);
            } else {
                unknown_event(file, event, groups, lint);
            }
        }
    }
}

fn unknown_event(file: &str, event: &str, groups: &Value, lint: &mut Lint) {
    let letters = event.replace(['-', '_', ' '], "");
    let advice = match EVENTS.split(' ').find(|known| known.eq_ignore_ascii_case(&letters)) {
        Some(known) => format!("Write `{known}`."),
        None if event == "hooks" => "Put the events directly under the first `hooks`.".into(),
        None => format!("The events are: {EVENTS}."),
    };
    let message = format!("`{event}` is not a hook event. {advice}");
    // Text under such a key is a comment, and no hook is lost.
    if groups.is_string() {
        lint.warning("unknown-event", file, message);
    } else {
        lint.error("unknown-event", file, message);
    }
}

fn check_groups(file: &str, event: &str, groups: &Value, lint: &mut Lint) {
    let Some(groups) = groups.as_array().filter(|groups| groups.iter().all(|group| group["hooks"].is_array())) else {
        let shape = r#"[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]"#;
        return lint.error("bad-hook", file, format!("`{event}` must have the shape {shape}; `matcher` is optional."));
    };
    matchers::check(file, event, groups, lint);
    for hook in groups.iter().filter_map(|group| group["hooks"].as_array()).flatten() {
        if let Some(fault) = fault(hook) {
            lint.error("bad-hook", file, format!("A hook of `{event}` needs {fault}."));
        } else if hook["type"] == "command" {
            scripts::check(file, hook, lint);
        }
    }
}

fn fault(hook: &Value) -> Option<String> {
    let required: &[&str] = match hook["type"].as_str() {
        Some("command") => &["command"],
        Some("prompt" | "agent") => &["prompt"],
        Some("http") => &["url"],
        Some("mcp_tool") => &["server", "tool"],
        _ => return Some("a `type` that is command, prompt, agent, http or mcp_tool".into()),
    };
    if hook.get("timeout").is_some_and(|timeout| !timeout.is_number()) {
        return Some("a number of seconds as its `timeout`".into());
    }
    required.iter().find(|key| !hook[**key].is_string()).map(|key| format!("a string as its `{key}`"))
}
