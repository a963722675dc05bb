//! Gemini CLI.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::tools::Shape;
use super::{Adapter, ReplyTo, claude, gemini_paths};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::event::{Event, EventName, Outcome, Subagent, ToolCall, ToolKind};
use tenter_facts::Word;

pub struct Gemini;

/// The tool with which a subagent ends. Refusing it sends the subagent back to work.
const COMPLETE_TASK: &str = "complete_task";

impl Adapter for Gemini {
    /// Not `PreCompress`, which comes before every request to the model.
    fn events(&self) -> &'static [(&'static str, EventName)] {
        &[
            ("SessionStart", EventName::SessionStart),
            ("SessionEnd", EventName::SessionEnd),
            ("BeforeAgent", EventName::Prompt),
            ("BeforeTool", EventName::PreTool),
            ("BeforeTool", EventName::SubagentStop),
            ("AfterTool", EventName::PostTool),
            ("AfterAgent", EventName::Stop),
        ]
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload.has("timestamp")
    }

    fn project_dir_variable(&self) -> Option<&'static str> {
        Some("GEMINI_PROJECT_DIR")
    }

    fn refine(&self, payload: &Value, usual: EventName) -> EventName {
        if usual == EventName::PreTool && payload["tool_name"] == COMPLETE_TASK {
            EventName::SubagentStop
        } else {
            usual
        }
    }

    fn shape(&self, tool: &str, _: &Value) -> Shape {
        match tool {
            "run_shell_command" if cfg!(windows) => Shape::PowerShell,
            "run_shell_command" => Shape::Shell,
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

    fn locate(&self, tool: &str, input: &Value, named: &str, cwd: &Path) -> Vec<Word> {
        gemini_paths::locate(tool, input, named, cwd)
    }

    fn fill(&self, payload: &Value, event: &mut Event) -> bool {
        claude::fill_common(payload, event);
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

    fn receiver(&self, &ReplyTo { event, .. }: &ReplyTo) -> Receiver {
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

    fn encode(&self, reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
        let rewrite = reply_to.rewritten_input(decision).map(|input| ("tool_input".to_owned(), input));
        let mut envelope = claude::envelope(reply_to, decision, rewrite.into_iter().collect());
        if matches!(decision.ruling, Ruling::Allow | Ruling::Deny) {
            envelope.insert("decision".into(), decision.ruling.name().into());
            envelope.insert("reason".into(), json!(decision.reason));
        }
        envelope
    }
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
