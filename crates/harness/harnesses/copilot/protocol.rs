//! Copilot CLI's events, tools and envelopes. Its payloads come in two styles: Claude Code's field names, or camel case
//! with no name for the event.

use serde_json::{Map, Value, json};

use crate::ReplyTo;
use crate::harnesses::claude;
use crate::payload::common;
use crate::payload::fields::{Fields, rename};
use crate::payload::response::Response;
use crate::payload::tools::{POWERSHELL, SYSTEM_SHELL, Shape};
use crate::protocol::{Dialect, Form, Marks, Protocol};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::event::{Event, EventName, Outcome, ToolCall, ToolKind};

const TOOL_FAILURE: &str = "PostToolUseFailure";

/// The first of these fields that a payload in camel case has tells its event.
const TELLING_FIELDS: [(&str, &str); 13] = [
    ("errorContext", "ErrorOccurred"),
    ("transformedPrompt", "UserPromptTransformed"),
    ("toolInput", "PermissionRequest"),
    ("toolResult", "PostToolUse"),
    ("error", TOOL_FAILURE),
    ("toolName", "PreToolUse"),
    ("agentId", "SubagentStop"),
    ("stopReason", "Stop"),
    ("agentName", "SubagentStart"),
    ("prompt", "UserPromptSubmit"),
    ("source", "SessionStart"),
    ("reason", "SessionEnd"),
    ("trigger", "PreCompact"),
];

const CAMEL_CASE: [(&str, &str); 7] = [
    ("sessionId", "session_id"),
    ("toolName", "tool_name"),
    ("toolArgs", "tool_input"),
    ("agentId", "agent_id"),
    ("agentName", "agent_type"),
    ("agentType", "agent_type"),
    ("response", "last_assistant_message"),
];

pub const PROTOCOL: Protocol = Protocol {
    events: &[
        ("SessionStart", EventName::SessionStart),
        ("SessionEnd", EventName::SessionEnd),
        ("UserPromptSubmit", EventName::Prompt),
        ("PreToolUse", EventName::PreTool),
        ("PostToolUse", EventName::PostTool),
        (TOOL_FAILURE, EventName::PostTool),
        ("Stop", EventName::Stop),
        ("SubagentStart", EventName::SubagentStart),
        ("SubagentStop", EventName::SubagentStop),
        ("PreCompact", EventName::PreCompact),
    ],
    second_looks: &[],
    marks: Some(Marks { are_on: has_marks, weight: 5 }),
    is_known_by_events: false,
    project_dir_variable: Some(claude::protocol::PROJECT_DIR),
    exports_variable: None,
    form: Form::Common(Dialect { normalise: Some(normalise), refine: None, shape, locate: None, fill, response }),
    receiver,
    encode,
    read_transcript: None,
};

/// A timestamp is not enough: Gemini CLI sends one, and Claude Code might. Both name a transcript at every event,
/// while Copilot names one at few, and calls it `events.jsonl`.
fn has_marks(payload: &Value) -> bool {
    let Some(native) = payload.first_text(&["hook_event_name"]) else {
        let marks = ["sessionId", "toolName", "toolArgs"].into_iter().filter(|mark| payload.has(mark)).count();
        return marks + usize::from(payload["timestamp"].is_number()) >= 2;
    };
    let is_own = |transcript: &Value| transcript.as_str().is_some_and(|path| path.ends_with("events.jsonl"));
    payload.has("timestamp")
        && PROTOCOL.events.iter().any(|(name, _)| name.eq_ignore_ascii_case(native))
        && payload.get("transcript_path").is_none_or(is_own)
}

fn normalise(payload: &mut Value) {
    if !payload.has("hook_event_name") {
        let told = TELLING_FIELDS.iter().find(|(field, _)| payload.has(field));
        payload["hook_event_name"] = told.map(|(_, native)| *native).into();
    }
    rename(payload, &CAMEL_CASE);
    if payload["source"] == "new" {
        payload["source"] = "startup".into();
    }
    // Text that is not JSON is a patch.
    if let Some(text) = payload.text("tool_input") {
        payload["tool_input"] = payload.unpacked("tool_input").unwrap_or_else(|| json!({ "input": text }));
    }
}

/// In Claude Code's style a tool has Claude Code's name and keeps its own input, so `Edit` stands for three tools.
fn shape(tool: &str, input: &Value) -> Shape {
    match tool {
        "bash" => Shape::Shell,
        "Bash" => SYSTEM_SHELL,
        "powershell" => POWERSHELL,
        "view" => Shape::Read,
        "apply_patch" => Shape::Patch,
        "Edit" if input.has("input") || input.has("patch") => Shape::Patch,
        "Edit" | "str_replace_editor" if input["command"] == "view" => Shape::Read,
        "create" | "edit" | "str_replace_editor" => Shape::Write,
        "grep" | "rg" => Shape::Grep,
        "glob" => Shape::List,
        "task" => Shape::Delegate,
        "ask_user" | "update_todo" | "report_intent" | "web_fetch" | "web_search" => Shape::Harmless,
        // An MCP tool is named `SERVER-TOOL`, and Copilot's own tools have no hyphen.
        _ if tool.contains('-') => Shape::Mcp,
        _ => claude::protocol::shape(tool, input),
    }
}

fn fill(payload: &Value, event: &mut Event) -> bool {
    common::fill(payload, event);
    if event.name == EventName::PostTool
        && let Some(tool) = &mut event.tool
    {
        tool.outcome = outcome(tool, payload).into();
    }
    true
}

fn response(payload: &mut Value, _: &ToolCall) -> Response {
    let text = payload["toolResult"].text("textResultForLlm").or(payload["tool_result"].text("text_result_for_llm"));
    Response::new(text.or(payload.text("error")).into(), &[])
}

fn receiver(&ReplyTo { event, native_event, .. }: &ReplyTo) -> Receiver {
    Receiver {
        takes_context: matches!(event, EventName::SessionStart | EventName::SubagentStart | EventName::PostTool)
            && native_event != TOOL_FAILURE,
        shows_notices: false,
        // Its documentation does not say what becomes of an ask in a session that allows every tool.
        can_ask: false,
        can_rewrite: true,
        can_block: event.is_stop(),
        can_redact: false,
    }
}

fn encode(reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
    let reason = Value::from(decision.reason.as_str());
    let mut fields = match decision.ruling {
        Ruling::Pass => Vec::new(),
        Ruling::Block => vec![("decision", "block".into()), ("reason", reason)],
        ruling => vec![("permissionDecision", ruling.name().into()), ("permissionDecisionReason", reason)],
    };
    fields.extend(reply_to.rewritten_input(decision).map(|input| ("modifiedArgs", input)));
    if !decision.context.is_empty() {
        fields.push(("additionalContext", decision.context.as_str().into()));
    }
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// No field is documented to hold a command's exit status.
fn outcome(tool: &ToolCall, payload: &Value) -> Outcome {
    match payload["toolResult"].text("resultType").or(payload["tool_result"].text("result_type")) {
        Some("success") if tool.kind != ToolKind::Shell => Outcome::Succeeded,
        Some("failure" | "denied") => Outcome::Failed,
        _ if payload.has("error") => Outcome::Failed,
        _ => Outcome::Unknown,
    }
}
