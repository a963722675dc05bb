//! Payloads for `check` and `test`, made up from a few facts in Claude Code's form.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Decoded, Harness, Hints, decode};
use tenter_core::event::{EventName, Outcome};
use tenter_core::paths;

/// What an agent does, in the words of a test case.
pub struct Staged<'a> {
    pub event: EventName,
    pub call: Option<Call<'a>>,
    pub outcome: Outcome,
    pub output: Option<&'a str>,
    pub exit_code: Option<i32>,
    pub text: Option<&'a str>,
    pub agent: Option<&'a str>,
    pub task: Option<&'a str>,
    pub source: Option<&'a str>,
}

pub enum Call<'a> {
    Shell(&'a str),
    Read(&'a str),
    Write { path: &'a str, content: Option<&'a str> },
    Edit { path: &'a str, old: &'a str, new: &'a str },
    Other { tool: &'a str, input: Value },
}

impl Staged<'_> {
    /// As Claude Code would send it from `root`.
    pub fn decode(self, root: &Path) -> Decoded {
        let native = match self.outcome {
            Outcome::Failed => "PostToolUseFailure",
            Outcome::Succeeded | Outcome::Unknown => Harness::Claude.name_of(self.event).unwrap_or(self.event.name()),
        };
        let (response, error) = match (self.outcome, self.output, self.exit_code) {
            (Outcome::Failed, output, Some(code)) => {
                (Value::Null, Some(format!("Exit code {code}\n{}", output.unwrap_or_default())))
            }
            (Outcome::Failed, output, None) => (Value::Null, output.map(str::to_owned)),
            (Outcome::Succeeded, Some(output), _) => (json!({ "stdout": output }), None),
            (Outcome::Succeeded, None, _) => (json!({}), None),
            (Outcome::Unknown, Some(output), _) => (json!({ "stdout": output, "interrupted": true }), None),
            (Outcome::Unknown, None, _) => (Value::Null, None),
        };
        let usual_source = if self.event == EventName::SessionStart { Some("startup") } else { None };
        let text_key = if self.event == EventName::Prompt { "prompt" } else { "last_assistant_message" };
        let (tool, input) = self.call.map(Call::into_parts).unzip();
        let mut payload = json!({
            "hook_event_name": native,
            "session_id": "test",
            "cwd": paths::text(root),
            "tool_name": tool,
            "tool_input": input,
            "tool_response": response,
            "error": error,
            text_key: self.text,
            "agent_id": self.agent,
            "agent_type": self.agent,
            "task_id": self.task,
            "source": self.source.or(usual_source),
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
            Self::Edit { path, old, new } => {
                ("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
            }
            Self::Other { tool, input } => (tool, input),
        }
    }
}
