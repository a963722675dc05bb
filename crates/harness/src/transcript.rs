//! Tool calls of the past: those in a Claude Code transcript or a Codex rollout, and the event for any recorded call.

use std::path::Path;

use serde_json::{Value, json};

use super::fields::Fields;
use super::{Decoded, Harness, Hints, decode, staged, subagent};
use tenter_core::event::{Event, EventName, Subagent};
use tenter_core::paths;

/// A call, with the name and input that a hook would have been sent.
pub struct PastCall {
    pub harness: Harness,
    pub id: Option<String>,
    /// RFC 3339.
    pub time: String,
    pub session: Option<String>,
    pub cwd: String,
    pub agent: Option<Subagent>,
    pub tool: String,
    pub input: Value,
}

/// What the lines so far have told.
#[derive(Default)]
pub struct Transcript {
    /// `None` until a line bears a harness's marks.
    pub harness: Option<Harness>,
    /// Where the session began.
    pub first_cwd: Option<String>,
    cwd: Option<String>,
    session: Option<String>,
}

impl Transcript {
    /// The calls in the next line.
    pub fn read(&mut self, line: &Value) -> Vec<PastCall> {
        let payload = &line["payload"];
        if line.has("type") && line.has("sessionId") {
            self.note(Harness::Claude, line.owned("cwd"), line.owned("sessionId"));
            let agent = subagent(line.id("agentId"), line.text("attributionAgent"));
            let uses = line["message"].items("content").iter().filter(|block| block["type"] == "tool_use");
            let call = |block: &Value| {
                let call = self.call(line, block.owned("id"), (block.owned("name")?, block["input"].clone()))?;
                Some(PastCall { agent: agent.clone(), ..call })
            };
            return uses.filter_map(call).collect();
        }
        match line.text("type") {
            Some("session_meta") => self.note(Harness::Codex, payload.owned("cwd"), payload.owned("id")),
            Some("turn_context") => self.note(Harness::Codex, payload.owned("cwd"), None),
            Some("response_item") => {
                self.note(Harness::Codex, None, None);
                let call = codex_call(payload).and_then(|call| self.call(line, payload.owned("call_id"), call));
                return Vec::from_iter(call);
            }
            _ => {}
        }
        Vec::new()
    }

    fn note(&mut self, harness: Harness, cwd: Option<String>, session: Option<String>) {
        self.harness = Some(harness);
        self.first_cwd = self.first_cwd.take().or(cwd.clone());
        self.cwd = cwd.or(self.cwd.take());
        self.session = session.or(self.session.take());
    }

    fn call(&self, line: &Value, id: Option<String>, (tool, input): (String, Value)) -> Option<PastCall> {
        let (time, cwd) = (line.owned("timestamp").unwrap_or_default(), self.cwd.clone().unwrap_or_default());
        Some(PastCall {
            harness: self.harness?,
            id,
            time,
            session: self.session.clone(),
            cwd,
            agent: None,
            tool,
            input,
        })
    }
}

/// A rollout holds the model's own words for a call, which Codex translates for its hooks.
fn codex_call(item: &Value) -> Option<(String, Value)> {
    let (name, input) = match item.text("type")? {
        "function_call" => (item.text("name")?, item.unpacked("arguments").unwrap_or_default()),
        "custom_tool_call" => (item.text("name")?, json!({ "input": item["input"] })),
        "local_shell_call" => ("shell", item["action"].clone()),
        _ => return None,
    };
    Some(match (name, item.text("namespace").filter(|namespace| namespace.starts_with("mcp__"))) {
        (_, Some(server)) => (format!("{}__{name}", server.trim_end_matches('_')), input),
        ("exec_command" | "shell" | "shell_command", _) => {
            let mut call = json!({ "command": script(&input) });
            if let Some(dir) = input.first_text(&["workdir", "working_directory"]) {
                call["workdir"] = dir.into();
            }
            ("Bash".to_owned(), call)
        }
        ("apply_patch", _) => (name.to_owned(), json!({ "command": input["input"] })),
        // Typing into a running command reaches no hook.
        ("write_stdin", _) => return None,
        _ => (name.to_owned(), input),
    })
}

/// Older versions record a list of words.
fn script(input: &Value) -> Option<String> {
    let words: Vec<_> = input.items("command").iter().filter_map(Value::as_str).collect();
    match words[..] {
        [] => input.first_text(&["cmd", "command"]).map(str::to_owned),
        [shell, "-lc" | "-c", script] if shell.ends_with("sh") => Some(script.to_owned()),
        _ => shlex::try_join(words).ok(),
    }
}

impl PastCall {
    /// The event just before the call, as if the project at `origin` lay at `root`. `None` if it cannot be read.
    pub fn into_event(self, origin: &str, root: &Path) -> Option<Event> {
        let Self { harness, session, cwd, agent, tool, input, .. } = self;
        let native = harness.events().iter().find(|(_, name)| *name == EventName::PreTool)?.0;
        let mut payload = json!({
            "hook_event_name": native, "session_id": session, "cwd": cwd, "tool_name": tool, "tool_input": input,
        });
        if origin.len() > 1 && Path::new(origin) != root {
            staged::move_paths(&mut payload, origin, &paths::text(root));
        }
        let hints = Hints { harness: Some(harness), event: Some(EventName::PreTool) };
        let Decoded::Event(_, event) = decode(payload.to_string().as_bytes(), hints) else { return None };
        Some(Event { agent, cwd_is_stale: false, ..*event })
    }
}
