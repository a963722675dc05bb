//! The tool call that `tenter doctor` sends through a wiring, and how a harness reads the answer to it.

use std::path::Path;

use serde_json::{Value, json};

/// `hook` saves nothing for this session. No harness gives out such an id, and neither an agent nor a variable can.
pub const PROBE_SESSION: &str = "tenter doctor";

pub struct Probe {
    /// A shell call that is about to run. With no command, the call is one that cannot be read.
    pub payload: fn(cwd: &Path, command: Option<&str>) -> Value,
    /// The reason, if the harness would hold the call back on getting this envelope.
    pub refusal: fn(&Value) -> Option<&str>,
    /// The variables that it adds to a hook's environment to name the project.
    pub project_variables: &'static [&'static str],
}

/// Completes a payload of the common form, which has its event and its harness's marks so far.
pub fn shell_call(mut payload: Value, tool: &str, cwd: &Path, command: Option<&str>) -> Value {
    payload["session_id"] = PROBE_SESSION.into();
    payload["cwd"] = cwd.to_string_lossy().into();
    if let Some(command) = command {
        payload["tool_name"] = tool.into();
        payload["tool_input"] = json!({ "command": command });
    }
    payload
}
