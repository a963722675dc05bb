//! Payloads for `check` and `test`: made up from a few facts, or captured elsewhere and moved into a project.

use std::path::Path;

use serde_json::{Value, json};

use super::fields::Fields;
use super::{Decoded, Harness, Hints, decode};
use tenter_core::event::{EventName, Outcome};
use tenter_core::paths;

/// What an agent does, in the words of a test case.
pub struct Staged<'a> {
    pub event: EventName,
    pub call: Option<Call<'a>>,
    pub outcome: Outcome,
    pub text: Option<&'a str>,
    pub agent: Option<&'a str>,
    pub task: Option<&'a str>,
    pub source: Option<&'a str>,
}

pub enum Call<'a> {
    Shell(&'a str),
    Read(&'a str),
    Write { path: &'a str, content: Option<&'a str> },
    Other { tool: &'a str, input: Value },
}

impl Staged<'_> {
    /// As Claude Code would send it from `root`.
    pub fn decode(self, root: &Path) -> Decoded {
        let native = match Harness::Claude.events().iter().find(|(_, name)| *name == self.event) {
            _ if self.outcome == Outcome::Failed => "PostToolUseFailure",
            found => found.map_or(self.event.name(), |(native, _)| native),
        };
        let text_key = if self.event == EventName::Prompt { "prompt" } else { "last_assistant_message" };
        let (tool, input) = self.call.map(Call::into_parts).unzip();
        let mut payload = json!({
            "hook_event_name": native,
            "session_id": "test",
            "cwd": paths::text(root),
            "tool_name": tool,
            "tool_input": input,
            "tool_response": (self.outcome == Outcome::Succeeded).then(|| json!({})),
            text_key: self.text,
            "agent_id": self.agent,
            "agent_type": self.agent,
            "task_id": self.task,
            "source": self.source.or((self.event == EventName::SessionStart).then_some("startup")),
        });
        if let Some(fields) = payload.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        decode(payload.to_string().as_bytes(), Hints { harness: Some(Harness::Claude), event: Some(self.event) })
    }
}

impl<'a> Call<'a> {
    /// As Claude Code would send it just before it runs, from tenter's own directory.
    pub fn decode(self) -> Decoded {
        let (tool, input) = self.into_parts();
        let payload = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
        decode(payload.to_string().as_bytes(), Hints::default())
    }

    fn into_parts(self) -> (&'a str, Value) {
        match self {
            Self::Shell(command) => ("Bash", json!({ "command": command })),
            Self::Read(path) => ("Read", json!({ "file_path": path })),
            Self::Write { path, content: None } => ("Write", json!({ "file_path": path })),
            Self::Write { path, content } => ("Write", json!({ "file_path": path, "content": content })),
            Self::Other { tool, input } => (tool, input),
        }
    }
}

/// Decodes a payload, which must be an object, as if its working directory were `root`.
/// Opens no transcript that it names.
pub fn decode_moved(mut payload: Value, hints: Hints, root: &Path) -> Decoded {
    let harness = Harness::of(&payload, hints.harness);
    harness.adapter().normalise(&mut payload);
    let new = paths::text(root);
    if let Some(old) = payload.owned("cwd").filter(|old| Path::new(old).has_root() && old.len() > 1) {
        move_paths(&mut payload, old.trim_end_matches('/'), &new);
    }
    if let Some(fields) = payload.as_object_mut() {
        fields.retain(|key, _| !key.ends_with("transcript_path"));
        fields.insert("cwd".into(), new.into());
    }
    decode(payload.to_string().as_bytes(), Hints { harness: Some(harness), ..hints })
}

pub fn move_paths(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) if text == old => *text = new.to_owned(),
        Value::String(text) => *text = text.replace(&format!("{old}/"), &format!("{new}/")),
        Value::Array(items) => items.iter_mut().for_each(|item| move_paths(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|field| move_paths(field, old, new)),
        _ => {}
    }
}
