//! The tool calls in Claude Code's transcripts.

use serde_json::Value;

use crate::payload::common::subagent;
use crate::payload::fields::Fields;
use crate::{Harness, PastCall, Transcript};

pub fn read(transcript: &mut Transcript, line: &Value) -> Option<Vec<PastCall>> {
    if !line.has("type") || !line.has("sessionId") {
        return None;
    }
    transcript.note(Harness::Claude, line.owned("cwd"), line.owned("sessionId"));
    let agent = subagent(line.id("agentId"), line.text("attributionAgent"));
    let uses = line["message"].items("content").iter().filter(|block| block["type"] == "tool_use");
    let call = |block: &Value| {
        let call = transcript.call(line, block.owned("id"), (block.owned("name")?, block["input"].clone()))?;
        Some(PastCall { agent: agent.clone(), ..call })
    };
    Some(uses.filter_map(call).collect())
}
