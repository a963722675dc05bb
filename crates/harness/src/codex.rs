//! Codex. One field that it does not know voids the whole answer, so each event gets only what it accepts.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::tools::Shape;
use super::{Adapter, ReplyTo, claude};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::disk::MEGABYTE;
use tenter_core::event::{Event, EventName, LazyOutcome, Outcome};
use tenter_core::json_text;

pub struct Codex;

/// Sent after `PreToolUse` for a call that needs approval, and the only place where an allow counts.
pub const PERMISSION_REQUEST: &str = "PermissionRequest";
/// How much of the transcript's end is searched for a command that has just finished.
const TRANSCRIPT_TAIL: u64 = 8 * MEGABYTE;

impl Adapter for Codex {
    fn events(&self) -> &'static [(&'static str, EventName)] {
        &[
            ("SessionStart", EventName::SessionStart),
            ("SessionEnd", EventName::SessionEnd),
            ("UserPromptSubmit", EventName::Prompt),
            ("PreToolUse", EventName::PreTool),
            (PERMISSION_REQUEST, EventName::PreTool),
            ("PostToolUse", EventName::PostTool),
            ("Stop", EventName::Stop),
            ("SubagentStart", EventName::SubagentStart),
            ("SubagentStop", EventName::SubagentStop),
            ("PreCompact", EventName::PreCompact),
        ]
    }

    fn recognises(&self, payload: &Value) -> bool {
        let transcript = payload.text("transcript_path").and_then(|path| path.rsplit(['/', '\\']).next());
        payload.has("turn_id") || transcript.is_some_and(|name| name.starts_with("rollout-"))
    }

    fn shape(&self, tool: &str, _: &Value) -> Shape {
        match tool {
            "Bash" => Shape::Shell,
            "apply_patch" => Shape::Patch,
            "view_image" => Shape::Read,
            "spawn_agent" => Shape::Delegate,
            "update_plan" | "web_search" | "wait_agent" | "close_agent" | "send_input" | "request_user_input" => {
                Shape::Harmless
            }
            _ if tool.starts_with("mcp__") => Shape::Mcp,
            _ => Shape::Unknown,
        }
    }

    fn fill(&self, payload: &Value, event: &mut Event) -> bool {
        claude::fill_common(payload, event);
        if let Some(tool) = event.tool.as_mut().filter(|_| event.name == EventName::PostTool) {
            let response = &payload["tool_response"];
            tool.outcome = match (tool.name.as_str(), payload.owned("transcript_path"), payload.id("tool_use_id")) {
                ("Bash", Some(transcript), Some(call)) => LazyOutcome::new(move || {
                    recorded_exit(&PathBuf::from(transcript), &call).map_or(Outcome::Unknown, Outcome::of_exit_code)
                }),
                ("apply_patch", ..) => patch_outcome(response.as_str().unwrap_or_default()).into(),
                _ if response["isError"] == true => Outcome::Failed.into(),
                _ => Outcome::Unknown.into(),
            };
        }
        true
    }

    fn receiver(&self, reply_to: &ReplyTo) -> Receiver {
        // After a tool, a block would replace the tool's result.
        Receiver {
            can_ask: false,
            can_block: reply_to.event != EventName::PostTool,
            ..claude::Claude.receiver(reply_to)
        }
    }

    fn encode(&self, reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
        if reply_to.native_event == PERMISSION_REQUEST {
            let allows = decision.ruling == Ruling::Allow && decision.rewrite.is_none();
            let specific = allows.then(|| ("decision".to_owned(), json!({ "behavior": "allow" })));
            return claude::envelope(reply_to, &Decision::pass(), specific.into_iter().collect());
        }
        let mut specific = Map::new();
        if decision.ruling == Ruling::Deny {
            specific.insert("permissionDecision".into(), "deny".into());
            specific.insert("permissionDecisionReason".into(), json!(decision.reason));
        } else if let Some(input) = reply_to.rewritten_input(decision) {
            // Codex takes a new input only beside this word, and still asks for its own approval.
            specific.insert("permissionDecision".into(), "allow".into());
            specific.insert("updatedInput".into(), input);
        }
        claude::envelope(reply_to, decision, specific)
    }
}

fn patch_outcome(response: &str) -> Outcome {
    let code = response.strip_prefix("Exit code: ").and_then(|rest| rest.lines().next()?.parse().ok());
    code.map_or(Outcome::Unknown, Outcome::of_exit_code)
}

/// The payload holds only a command's output. Its exit status is in the transcript by the time the hook runs.
fn recorded_exit(transcript: &Path, call: &str) -> Option<i64> {
    let size = transcript.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let (mut file, mut tail) = (File::open(transcript).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(TRANSCRIPT_TAIL))).ok()?;
    file.take(2 * TRANSCRIPT_TAIL).read_to_end(&mut tail).ok()?;
    let candidates =
        tail.rsplit(|byte| *byte == b'\n').filter(|line| memchr::memmem::find(line, call.as_bytes()).is_some());
    let mut records = candidates.filter_map(|line| json_text::parse(&String::from_utf8_lossy(line)).ok());
    let record = records
        .find(|record| record["payload"]["type"] == "item_completed" && record["payload"]["item"]["id"] == call)?;
    record["payload"]["item"]["exit_code"].as_i64()
}
