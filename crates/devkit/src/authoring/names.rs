//! The names of events, tool kinds and target kinds, as types in each language's helpers and with their hover text.

use super::template::Files;
use tenter_core::event::{EventName, ToolKind};

const ABOUT: &str = "Written by tenter from its own list of these names.";

struct Set {
    name: &'static str,
    /// What its members start with, in languages where a type is no namespace.
    prefix: &'static str,
    about: &'static str,
    /// Each name in the interface, and what it means.
    members: Vec<(&'static str, &'static str)>,
}

fn sets() -> [Set; 3] {
    let events = EventName::ALL.iter().map(|event| (event.name(), event_meaning(*event))).collect();
    let tools = ToolKind::ALL.iter().map(|kind| (kind.name(), tool_meaning(*kind))).collect();
    let targets = vec![
        ("host", "A machine that the call names, in lower case and without a port. The detail is the URL's scheme."),
        ("package", "A package that it installs or runs, without a version. The detail is the registry's kind."),
        ("server", "The MCP server whose tool it calls. The detail is the server's own name for the tool."),
        ("added-server", "An MCP server that it would add to an agent's settings, or change there."),
        ("staged-file", "A file within the `read` grant that is staged now, if the call is a `git commit`."),
    ];
    [
        Set { name: "EventName", prefix: "event", about: "What the agent is doing.", members: events },
        Set { name: "ToolKind", prefix: "tool", about: "What a tool does, the same for every agent.", members: tools },
        Set {
            name: "TargetKind",
            prefix: "target",
            about: "What a call can name, apart from files.",
            members: targets,
        },
    ]
}

fn event_meaning(event: EventName) -> &'static str {
    match event {
        EventName::SessionStart => "A session begins, resumes, or goes on after it was cleared or compacted.",
        EventName::SessionEnd => "A session ends. Nobody hears the answer.",
        EventName::Prompt => "A prompt is about to reach the model. A refusal stops it.",
        EventName::PreTool => "A tool is about to run. A refusal stops the call.",
        EventName::PostTool => "A tool has run, and the model is about to read its output.",
        EventName::Stop => "The agent wants to end its turn. A refusal sends it back to work.",
        EventName::SubagentStart => "A subagent begins.",
        EventName::SubagentStop => "A subagent wants to finish. A refusal sends it back to work.",
        EventName::TaskCreated => "The agent adds a task to its list.",
        EventName::TaskCompleted => "The agent marks a task as done. A refusal keeps it open.",
        EventName::PreCompact => "The conversation is about to be shortened.",
        EventName::Notification => "The agent wants the person's attention. Nobody hears the answer.",
        EventName::Command => "A person speaks to this guest with `tenter run`.",
    }
}

fn tool_meaning(kind: ToolKind) -> &'static str {
    match kind {
        ToolKind::Shell => "It runs shell text.",
        ToolKind::Read => "It reads a file.",
        ToolKind::Write => "It writes, edits or patches files.",
        ToolKind::Search => "It searches files by their names or their text.",
        ToolKind::Delegate => "It starts a subagent.",
        ToolKind::Mcp => "It is a tool of an MCP server.",
        ToolKind::Other => "It is of none of the other kinds.",
    }
}

pub fn typescript() -> Files {
    let mut text = format!("// {ABOUT}\n");
    for Set { name, about, members, .. } in sets() {
        text += &format!("\n/** {about} */\nexport const {name} = {{\n");
        for (member, meaning) in members {
            text += &format!("  /** {meaning} */\n  {}: \"{member}\",\n", capitalised(member));
        }
        text += &format!("}} as const;\n/** {about} */\nexport type {name} = (typeof {name})[keyof typeof {name}];\n");
    }
    Files::from([("tenter/names.ts".into(), text)])
}

pub fn python() -> Files {
    let mut text = format!("# {ABOUT}\n\nfrom enum import Enum\n\n\n");
    text += "class _Name(str, Enum):\n    def __str__(self) -> str:\n        return str(self.value)\n";
    for Set { name, about, members, .. } in sets() {
        text += &format!("\n\nclass {name}(_Name):\n    \"\"\"{about}\"\"\"\n\n");
        for (member, meaning) in members {
            text += &format!("    {} = \"{member}\"\n    \"\"\"{meaning}\"\"\"\n", upper(member));
        }
    }
    Files::from([("tenter/names.py".into(), text)])
}

/// Zero is no member, so that it can end a list and stand for none.
pub fn c() -> Files {
    let mut text = format!("// {ABOUT}\n#ifndef TENTER_NAME_TABLE_H\n#define TENTER_NAME_TABLE_H\n");
    for Set { name, prefix, about, members } in sets() {
        let (start, mut texts) = (upper(prefix), String::new());
        text += &format!("\n/// {about}\ntypedef enum {{\n");
        for (index, (member, meaning)) in members.into_iter().enumerate() {
            text += &format!("    /// {meaning}\n    {start}_{} = {},\n", upper(member), index + 1);
            texts += &format!("    \"{member}\",\n");
        }
        text += &format!(
            "}} {name};\n\nstatic const char *const tenter_{prefix}_names[] = {{\n    0,\n{texts}    0,\n}};\n"
        );
    }
    Files::from([("tenter/name_table.h".into(), text + "\n#endif\n")])
}

pub fn go() -> Files {
    let mut text = format!("// {ABOUT}\n\npackage tenter\n");
    for Set { name, prefix, about, members } in sets() {
        text += &format!("\n// {about}\ntype {name} string\n\nconst (\n");
        for (member, meaning) in members {
            text +=
                &format!("\t// {meaning}\n\t{}{} {name} = \"{member}\"\n", capitalised(prefix), capitalised(member));
        }
        text += ")\n";
    }
    Files::from([("tenter/name_table.go".into(), text)])
}

/// `PreTool` for `pre-tool`.
fn capitalised(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// `PRE_TOOL` for `pre-tool`.
fn upper(name: &str) -> String {
    name.to_uppercase().replace('-', "_")
}
