//! Short payloads in Claude Code's form. They name no `cwd`, so the agent is where the binary runs.

use serde_json::{Value, json};

/// By Claude Code's name for it, such as `Stop`.
pub fn event(name: &str) -> Value {
    json!({ "hook_event_name": name, "session_id": "session-1" })
}

pub fn prompt(text: &str) -> Value {
    with(event("UserPromptSubmit"), json!({ "prompt": text }))
}

/// A call that is about to run.
pub fn tool(name: &str, input: Value) -> Value {
    with(event("PreToolUse"), json!({ "tool_name": name, "tool_input": input }))
}

pub fn shell(command: &str) -> Value {
    tool("Bash", json!({ "command": command }))
}

pub fn read(path: &str) -> Value {
    tool("Read", json!({ "file_path": path }))
}

pub fn write(path: &str, content: &str) -> Value {
    tool("Write", json!({ "file_path": path, "content": content }))
}

/// The payload as a subagent of this type sends it.
pub fn by(kind: &str, payload: Value) -> Value {
    with(payload, json!({ "agent_id": format!("id-{kind}"), "agent_type": kind }))
}

/// The payload with these fields added or replaced.
pub fn with(mut payload: Value, fields: Value) -> Value {
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload
}
