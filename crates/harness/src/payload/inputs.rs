//! What a tool's input says apart from its files and commands, in whichever agent.

use serde_json::Value;
use tenter_core::event::{ToolCall, ToolKind};
use tenter_facts::targets::{Target, host_of_url, hosts_in_text};

const URL_KEYS: [&str; 5] = ["url", "uri", "href", "link", "endpoint"];
/// These only give, describe, place or time a command. Any other key may ask for more, such as variables of its own or
/// a way out of the agent's sandbox.
const PLAIN_SHELL_KEYS: &str = "command commands description summary explanation timeout timeout_ms timeout_seconds \
    initial_wait run_in_background is_background background workdir dir_path directory cwd riskLevel riskLevelReason \
    security_risk kind";

/// The machines that a tool's input names.
pub fn hosts(tool: &ToolCall) -> Vec<Target> {
    let mut hosts = Vec::new();
    if matches!(tool.kind, ToolKind::Mcp | ToolKind::Other) {
        collect(&tool.input, "", &mut hosts);
    }
    // Gemini CLI's tool takes its addresses within a prompt.
    if tool.name == "web_fetch" && hosts.is_empty() {
        hosts.extend(tool.input["prompt"].as_str().into_iter().flat_map(hosts_in_text));
    }
    hosts
}

fn collect(value: &Value, key: &str, hosts: &mut Vec<Target>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| collect(field, key, hosts)),
        Value::Array(items) => items.iter().for_each(|item| collect(item, key, hosts)),
        Value::String(text) if is_url_key(key) && !text.is_empty() && !text.starts_with(['/', '.', '#']) => {
            let url = if text.contains("://") { text.clone() } else { format!("https://{text}") };
            hosts.extend(host_of_url(&url));
        }
        _ => {}
    }
}

fn is_url_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    URL_KEYS.iter().any(|known| key.trim_end_matches('s').ends_with(known))
}

/// The first key of a shell call's input that may change how its command runs.
pub fn further_key(tool: &ToolCall) -> Option<&str> {
    let is_plain = |key: &str| PLAIN_SHELL_KEYS.split_whitespace().any(|plain| plain == key);
    let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
    tool.input.as_object()?.iter().find(|(key, value)| is_set(value) && !is_plain(key)).map(|(key, _)| key.as_str())
}
