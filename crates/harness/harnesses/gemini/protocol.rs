//! Gemini CLI's events, tools and envelopes.

use serde_json::{Map, Value, json};

use super::paths;
use crate::payload::common::{self, SubagentsCalls};
use crate::payload::fields::Fields;
use crate::payload::response::Response;
use crate::payload::tools::{SYSTEM_SHELL, Shape};
use crate::protocol::{Dialect, Form, Marks, Protocol, Tools};
use crate::{ReplyTo, servers};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::event::{APPROVAL_WAITS, Event, EventName, Outcome, Subagent, ToolCall, ToolKind};
use tenter_core::text;

pub const PROJECT_DIR: &str = "GEMINI_PROJECT_DIR";
/// The tool with which a subagent ends. Refusing it sends the subagent back to work.
const COMPLETE_TASK: &str = "complete_task";
/// The marks around output that the model must not take for instructions.
const UNTRUSTED: [&str; 2] = ["<untrusted_context>\n", "\n</untrusted_context>"];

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
        ("Notification", EventName::Notification),
    ],
    second_looks: &[],
    marks: Some(Marks { are_on: has_marks, weight: 2, comes_as: &[] }),
    is_known_by_events: true,
    project_dir_variable: Some(PROJECT_DIR),
    exports_variable: None,
    form: Form::Common(Dialect {
        normalise: None,
        refine: Some(refine),
        tools: Tools { shape, translate: None, locate: Some(paths::locate), may_alter_text },
        fill,
        response,
        narrow: None,
    }),
    receiver,
    encode,
    silent_at: &[],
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

/// With some models and settings, it takes escapes in a file that is not JSON for the model's slips.
fn may_alter_text(_: &str, input: &Value) -> bool {
    input.text("content").is_some_and(|text| text.contains('\\'))
        && !input.text("file_path").is_some_and(|path| path.ends_with(".json"))
}

fn fill(payload: &Value, event: &mut Event) -> bool {
    common::fill(payload, event);
    SubagentsCalls::Unmarked.note(event);
    if event.name == EventName::Prompt
        && let Some(typed) = event.text.as_deref().and_then(super::commands::as_typed)
    {
        event.text = Some(typed);
    }
    match event.name {
        EventName::Stop => event.text = payload.owned("prompt_response"),
        EventName::Notification if event.detail("source") == Some("ToolPermission") => {
            event.details = vec![("source", APPROVAL_WAITS.to_owned())];
        }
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
            event.details.extend(payload["mcp_context"].owned("server_name").map(|name| (servers::NAMED, name)));
        }
        if event.name == EventName::PostTool {
            tool.outcome = outcome(tool, &payload["tool_response"]).into();
        }
    }
    true
}

/// `returnDisplay` is left out, because only the user sees it.
fn response(payload: &mut Value, tool: &ToolCall) -> Response {
    let response = &payload["tool_response"];
    let content = match (response["error"].text("message"), &response["llmContent"]) {
        (Some(error), _) => error.to_owned(),
        (None, Value::String(text)) => text.clone(),
        (None, Value::Array(parts)) => text::joined(parts.iter().filter_map(|part| part.text("text")), "\n"),
        (None, part) => part.text("text").unwrap_or_default().to_owned(),
    };
    let inside = content.strip_prefix(UNTRUSTED[0]).and_then(|rest| rest.strip_suffix(UNTRUSTED[1]));
    let mut body = inside.unwrap_or(&content);
    let (mut start, mut code) = (if inside.is_some() { UNTRUSTED[0].len() } else { 0 }, None);
    if let Some(report) = body.strip_prefix("Output: ").filter(|_| tool.kind == ToolKind::Shell) {
        start += body.len() - report.len();
        (body, code) = without_status(report);
    }
    Response::framed(&content, start..start + body.len()).with_failure_code(code, tool)
}

/// A shell call's output without the lines that follow it, and the exit code among them.
fn without_status(mut report: &str) -> (&str, Option<i64>) {
    let mut code = None;
    for label in ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "] {
        if let Some((rest, last)) = report.rsplit_once('\n')
            && let Some(value) = last.strip_prefix(label)
        {
            report = rest;
            code = value.parse().ok().filter(|_| label == "Exit Code: ");
        }
    }
    (if report == "(empty)" { "" } else { report }, code)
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
        can_redact: true,
    }
}

fn encode(reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
    if let Some(content) = reply_to.redacted_text(decision) {
        return common::replacing_envelope(reply_to, decision, &content);
    }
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
