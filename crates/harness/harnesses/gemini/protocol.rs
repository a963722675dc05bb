//! Gemini CLI's events, tools and envelopes.

use serde_json::{Map, Value, json};

use super::paths;
use crate::ReplyTo;
use crate::payload::common;
use crate::payload::fields::Fields;
use crate::payload::tools::{SYSTEM_SHELL, Shape};
use crate::protocol::{Dialect, Form, Marks, Protocol};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::event::{Event, EventName, Outcome, Subagent, ToolCall, ToolKind};

pub const PROJECT_DIR: &str = "GEMINI_PROJECT_DIR";
/// The tool with which a subagent ends. Refusing it sends the subagent back to work.
const COMPLETE_TASK: &str = "complete_task";

pub const PROTOCOL: Protocol = Protocol {
    // `PreCompress` is left out, because it comes before every request to the model.
    events: &[
        ("SessionStart", EventName::SessionStart),
        ("SessionEnd", EventName::SessionEnd),
        ("BeforeAgent", EventName::Prompt),
        ("BeforeTool", EventName::PreTool),
        ("BeforeTool", EventName::SubagentStop),
        ("AfterTool", EventName::PostTool),
        ("AfterAgent", EventName::Stop),
    ],
    second_looks: &[],
    marks: Some(Marks { are_on: has_marks, weight: 2 }),
    is_known_by_events: true,
    project_dir_variable: Some(PROJECT_DIR),
    form: Form::Common(Dialect { normalise: None, refine: Some(refine), shape, locate: Some(paths::locate), fill }),
    receiver,
    encode,
    read_transcript: None,
};

fn has_marks(payload: &Value) -> bool {
    payload.has("timestamp")
}

fn refine(payload: &Value, usual: EventName) -> EventName {
    if usual == EventName::PreTool && payload["tool_name"] == COMPLETE_TASK { EventName::SubagentStop } else { usual }
}

fn shape(tool: &str, _: &Value) -> Shape {
    match tool {
        "run_shell_command" => SYSTEM_SHELL,
        "read_file" => Shape::Read,
        "read_many_files" => Shape::ReadMany,
        "write_file" | "replace" => Shape::Write,
        "grep_search" | "search_file_content" => Shape::Grep,
        "glob" | "list_directory" => Shape::List,
        "invoke_agent" => Shape::Delegate,
        "web_fetch" | "google_web_search" | "write_todos" | "ask_user" | "activate_skill" | COMPLETE_TASK => {
            Shape::Harmless
        }
        _ if tool.starts_with("mcp_") => Shape::Mcp,
        _ => Shape::Unknown,
    }
}

fn fill(payload: &Value, event: &mut Event) -> bool {
    common::fill(payload, event);
    match event.name {
        EventName::Stop => event.text = payload.owned("prompt_response"),
        EventName::SubagentStop => {
            let result = &payload["tool_input"]["result"];
            let text = result.as_str().or(result.text("response"));
            event.text = Some(text.map_or_else(|| payload["tool_input"].to_string(), str::to_owned));
            event.agent = Some(Subagent { id: "subagent".into(), kind: None });
        }
        _ => {}
    }
    if let Some(tool) = &mut event.tool {
        if payload.has("mcp_context") {
            tool.kind = ToolKind::Mcp;
        }
        if event.name == EventName::PostTool {
            tool.outcome = outcome(tool, &payload["tool_response"]).into();
        }
    }
    true
}

fn receiver(&ReplyTo { event, .. }: &ReplyTo) -> Receiver {
    Receiver {
        takes_context: matches!(event, EventName::SessionStart | EventName::Prompt | EventName::PostTool),
        shows_notices: event != EventName::SessionEnd,
        // An ask ends a headless session, and the payload does not say whether this is one.
        can_ask: false,
        can_rewrite: true,
        // After a tool, a block would replace the tool's result.
        can_block: event != EventName::PostTool,
    }
}

fn encode(reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
    let rewrite = reply_to.rewritten_input(decision).map(|input| ("tool_input".to_owned(), input));
    let mut envelope = common::envelope(reply_to, decision, rewrite.into_iter().collect());
    if matches!(decision.ruling, Ruling::Allow | Ruling::Deny) {
        envelope.insert("decision".into(), decision.ruling.name().into());
        envelope.insert("reason".into(), json!(decision.reason));
    }
    envelope
}

/// A shell call's report has a line for its process group once it has ended, and further lines only if it failed.
fn outcome(tool: &ToolCall, response: &Value) -> Outcome {
    let has_line =
        |start: &str| response.text("llmContent").unwrap_or_default().lines().any(|line| line.starts_with(start));
    let is_shell = tool.kind == ToolKind::Shell;
    if response.has("error") || (is_shell && (has_line("Exit Code: ") || has_line("Signal: "))) {
        Outcome::Failed
    } else if response.is_null()
        || (is_shell && (tool.input["is_background"] == true || !has_line("Process Group PGID: ")))
    {
        Outcome::Unknown
    } else {
        Outcome::Succeeded
    }
}
