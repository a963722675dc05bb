//! Speaking to a script that was written as a Claude Code hook, whichever agent is at work.

use serde_json::{Map, Value, json};

use super::protocol::{PROJECT_DIR, TOOL_FAILURE};
use crate::Harness;
use crate::payload::fields::Fields;
use tenter_core::action::{Access, Recipe, Writing};
use tenter_core::decision::{Answer, Finding, Note, Verdict, VerdictKind};
use tenter_core::event::{Event, EventName, Outcome, ToolCall, ToolKind};
use tenter_core::{json_text, paths, text};
use tenter_facts::Touch;

/// Scripts find the project's root in this variable.
pub const PROJECT_VARIABLE: &str = PROJECT_DIR;
const RULE: &str = "says";
const REFUSES: i32 = 2;

/// A tool call as Claude Code would have made it.
#[derive(Clone, Debug)]
pub struct ScriptCall {
    pub tool: String,
    input: Value,
}

/// Claude Code's file tools take one file, so a patch of several files becomes a call for each.
pub fn calls(event: &Event, touches: &[Touch]) -> Vec<ScriptCall> {
    let Some(tool) = &event.tool else { return Vec::new() };
    let call = |name: &str, input: Value| ScriptCall { tool: name.to_owned(), input };
    if event.harness == Harness::Claude.name() {
        return vec![call(&tool.name, tool.input.clone())];
    }
    let calls = match (tool.kind, event.shell()) {
        (ToolKind::Shell, Some(command)) => vec![call("Bash", json!({ "command": command }))],
        (ToolKind::Read, _) => touches.iter().map(|it| call("Read", json!({ "file_path": it.as_named }))).collect(),
        (ToolKind::Write, _) => touches.iter().filter(|it| it.access != Access::Read).map(file_change).collect(),
        (ToolKind::Search, _) => {
            let path = touches.first().map_or_else(|| paths::text(&event.cwd), |touch| touch.as_named.clone());
            let name = if touches.is_empty() { "Glob" } else { "Grep" };
            vec![call(name, json!({ "pattern": tool.input["pattern"], "path": path }))]
        }
        (ToolKind::Delegate, _) => {
            let prompt = tool.input.first_text(&["prompt", "message", "goal"]);
            vec![call("Agent", json!({ "prompt": prompt, "subagent_type": event.detail("delegate") }))]
        }
        (ToolKind::Mcp, _) => vec![call(&mcp_name(event, tool), tool.input.clone())],
        (ToolKind::Shell | ToolKind::Other, _) => Vec::new(),
    };
    if calls.is_empty() { vec![call(&tool.name, tool.input.clone())] } else { calls }
}

/// A delete is an edit that leaves nothing, so that a script which protects files hears of it.
fn file_change(touch: &Touch) -> ScriptCall {
    let (path, new) = (&touch.as_named, touch.new_text.as_deref().unwrap_or_default());
    if touch.access == Access::Write && touch.writing == Writing::Replaces && touch.source.is_none() {
        return ScriptCall { tool: "Write".into(), input: json!({ "file_path": path, "content": new }) };
    }
    let old = match touch.recipe.as_deref() {
        Some(Recipe::Replacements(edits)) => text::joined(edits.iter().map(|edit| &edit.old), "\n"),
        Some(Recipe::Hunks(hunks)) => text::joined(hunks.iter().map(|hunk| &hunk.old), ""),
        _ => String::new(),
    };
    ScriptCall { tool: "Edit".into(), input: json!({ "file_path": path, "old_string": old, "new_string": new }) }
}

fn mcp_name(event: &Event, tool: &ToolCall) -> String {
    let context = &json_text::parse(&event.payload).unwrap_or_default()["mcp_context"];
    match context.text("server_name").zip(context.text("tool_name")) {
        Some((server, name)) => format!("mcp__{server}__{name}"),
        None => tool.name.clone(),
    }
}

/// The harness's own payload, with Claude Code's fields written over it.
pub fn payload(event: &Event, call: Option<&ScriptCall>) -> Value {
    let mut payload: Map<_, _> = serde_json::from_str(&event.payload).unwrap_or_default();
    let has_failed = event.name == EventName::PostTool && is_failure(event);
    let name = if has_failed { Some(TOOL_FAILURE) } else { Harness::Claude.name_of(event.name) };
    let (agent, source) = (event.agent.as_ref(), event.detail("source"));
    let mut fields = vec![
        ("hook_event_name", json!(name)),
        ("session_id", json!(event.session)),
        ("cwd", json!(paths::text(&event.cwd))),
        ("tool_name", json!(call.map(|call| &call.tool))),
        ("tool_input", json!(call.map(|call| &call.input))),
        ("tool_use_id", json!(event.detail("call-id"))),
        ("agent_id", json!(agent.map(|agent| &agent.id))),
    ];
    let is_translated = event.harness != Harness::Claude.name();
    let output = || event.output.as_ref().map(|output| output.texts.text()).unwrap_or_default();
    fields.extend(match event.name {
        EventName::Prompt => vec![("prompt", json!(event.text))],
        EventName::SessionStart => vec![("source", json!(source))],
        EventName::Notification => vec![("message", json!(event.text)), ("notification_type", json!(source))],
        EventName::Stop | EventName::SubagentStop => {
            vec![("last_assistant_message", json!(event.text)), ("stop_hook_active", json!(event.repeated))]
        }
        EventName::PostTool if is_translated && has_failed => vec![("error", json!(output()))],
        EventName::PostTool if is_translated => {
            let file = call.map(|call| &call.input["file_path"]);
            vec![("tool_response", json!({ "stdout": output(), "stderr": "", "filePath": file, "success": true }))]
        }
        _ => Vec::new(),
    });
    payload.extend(fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)));
    payload.into()
}

/// Whether the call counts as failed. Claude Code says that it did not when `grep` merely finds nothing.
pub fn is_failure(event: &Event) -> bool {
    let has_failed = event.tool.as_ref().is_some_and(|tool| tool.outcome.get() == Outcome::Failed);
    let is_harmless = || json_text::parse(&event.payload).is_ok_and(|payload| payload.has("tool_response"));
    has_failed && !(event.harness == Harness::Claude.name() && is_harmless())
}

/// What the script's exit status and output mean. `None` if it has failed, and gives no answer.
pub fn answer(event: &Event, code: i32, stdout: &str, stderr: &str) -> Option<Answer> {
    let said = json_text::parse(text::without_bom(stdout).trim()).ok().filter(Value::is_object);
    let mut answer = said.as_ref().map(|said| read(event, said)).unwrap_or_default();
    let refuses = !answer.findings.is_empty() || answer.verdicts.iter().any(|it| it.kind == VerdictKind::Deny);
    match code {
        0 if said.is_none() && matches!(event.name, EventName::SessionStart | EventName::Prompt) => {
            answer.notes.push(note(stdout));
        }
        0 => {}
        _ if refuses => {}
        REFUSES => {
            answer = Answer::default();
            refuse(event, Some(stderr), &mut answer);
        }
        _ => return None,
    }
    Some(answer)
}

fn read(event: &Event, said: &Value) -> Answer {
    let (specific, mut answer) = (&said["hookSpecificOutput"], Answer::default());
    answer.notes.extend(specific.text("additionalContext").map(note));
    answer.notices.extend(said.owned("systemMessage"));
    // Only Claude Code can end a session, so the nearest answer refuses what is about to happen.
    if said["continue"] == false {
        if event.name.is_stop() {
            answer.notices.extend(said.owned("stopReason"));
        } else {
            refuse(event, said.text("stopReason"), &mut answer);
        }
        return answer;
    }
    let is_call = event.name == EventName::PreTool;
    let reason = specific.first_text(&["permissionDecisionReason"]).or(said.text("reason"));
    match specific.text("permissionDecision").filter(|_| is_call).or(said.text("decision")) {
        Some("deny" | "block") => refuse(event, reason, &mut answer),
        Some("ask") if is_call => answer.verdicts.push(verdict(VerdictKind::Ask, reason)),
        Some("allow" | "approve") if is_call => answer.verdicts.push(verdict(VerdictKind::Allow, reason)),
        _ => {}
    }
    let input = &specific["updatedInput"];
    match input.text("command").zip(event.shell()) {
        _ if !is_call || input.is_null() => {}
        Some((new, old)) if new == old => {}
        Some((new, _)) => {
            let message = format!("It has rewritten the command as: {new}");
            answer.verdicts.push(verdict(VerdictKind::Rewrite(new.to_owned()), Some(&message)));
        }
        // Its allow was for the changed input.
        None => {
            answer.verdicts.retain(|verdict| verdict.kind != VerdictKind::Allow);
            answer.notices.push("Its `updatedInput` was ignored, since only a shell command can be rewritten.".into());
        }
    }
    answer
}

fn refuse(event: &Event, reason: Option<&str>, answer: &mut Answer) {
    let Verdict { kind, rule, message } = verdict(VerdictKind::Deny, reason);
    match event.name {
        EventName::PreTool => answer.verdicts.push(Verdict { kind, rule, message }),
        name if !name.can_be_refused() => answer.notices.push(message),
        _ => answer.findings.push(Finding { id: rule, is_error: true, message, path: None, line: None }),
    }
}

fn verdict(kind: VerdictKind, reason: Option<&str>) -> Verdict {
    let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
    Verdict { kind, rule: RULE.into(), message: reason.unwrap_or("The script gives no reason.").to_owned() }
}

fn note(text: &str) -> Note {
    Note { text: text.to_owned(), priority: u8::MAX / 2 }
}
