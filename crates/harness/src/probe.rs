//! The tool call that `tenter doctor` sends through a wiring, and how a harness reads the answer to it.

use std::path::Path;

use serde_json::{Value, json};

use super::Harness;
use super::fields::Fields;

/// `hook` saves nothing for this session. No harness gives out such an id, and neither an agent nor a variable can.
pub const PROBE_SESSION: &str = "tenter doctor";

impl Harness {
    /// A shell call that is about to run. With no command, the call is one that cannot be read.
    pub fn probe(self, cwd: &Path, command: Option<&str>) -> Value {
        let (event, tool, mark) = match self {
            Self::Codex => ("PreToolUse", "Bash", ("turn_id", json!("1"))),
            Self::Gemini => ("BeforeTool", "run_shell_command", ("timestamp", json!("1970-01-01T00:00:00Z"))),
            Self::Hermes => ("pre_tool_call", "terminal", ("extra", json!({}))),
            _ => ("PreToolUse", "Bash", ("permission_mode", json!("default"))),
        };
        let cwd = cwd.to_string_lossy();
        let mut payload = json!({ "hook_event_name": event, "session_id": PROBE_SESSION, "cwd": cwd, mark.0: mark.1 });
        if let Some(command) = command {
            payload["tool_name"] = tool.into();
            payload["tool_input"] = json!({ "command": command });
        }
        payload
    }

    /// The reason, if this harness would hold the call back on getting this envelope.
    pub fn refusal(self, envelope: &Value) -> Option<&str> {
        let specific = &envelope["hookSpecificOutput"];
        match (self, envelope.text("decision"), specific.text("permissionDecision")) {
            (_, Some("block"), _) | (Self::Gemini, Some("deny" | "ask"), _) => envelope.text("reason"),
            (Self::Claude, _, Some("deny" | "ask")) | (Self::Codex, _, Some("deny")) => {
                specific.text("permissionDecisionReason")
            }
            _ => None,
        }
    }

    /// The variables that it adds to a hook's environment to name the project.
    pub fn project_variables(self) -> impl Iterator<Item = &'static str> {
        let borrowed = Self::Claude.adapter().project_dir_variable().filter(|_| self == Self::Gemini);
        self.adapter().project_dir_variable().into_iter().chain(borrowed)
    }
}
