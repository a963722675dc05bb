//! What the host says, as JSON under the WIT's names.

use serde_json::{Value, json};

use crate::tenter::hook::events::{Access, Command, Event, FileChange, Outcome, Touch, Word};
use crate::tenter::hook::view::Project;

pub fn field(name: &str, event: &Event, project: &Project) -> Result<Value, String> {
    Ok(match name {
        "name" => event.name().into(),
        "harness" => event.harness().into(),
        "session" => event.session().into(),
        "task" => event.task().into(),
        "time" => event.time().into(),
        "cwd" => event.cwd().into(),
        "args" => event.args().into(),
        "agent" => event.agent().map(|agent| json!({ "id": agent.id, "kind": agent.kind })).into(),
        "by-person" => event.by_person().into(),
        "tool" => event.tool().into(),
        "tool-kind" => event.tool_kind().into(),
        "input" => event.input().into(),
        "outcome" => match event.outcome() {
            Outcome::Succeeded => "succeeded".into(),
            Outcome::Failed => "failed".into(),
            Outcome::Unknown => "unknown".into(),
        },
        "output" => event.output().map(|it| json!({ "text": it.text, "exit-code": it.exit_code })).into(),
        "text" => event.text().into(),
        "shell" => event.shell().into(),
        "commands" => event.commands()?.iter().map(command).collect(),
        "touches" => event.touches()?.iter().zip(0..).map(|(it, index)| touch(it, event.new_text(index))).collect(),
        "credentials" => (0..event.touches()?.len() as u32).map(|index| event.credentials(index)).collect(),
        "changes" => (0..event.touches()?.len() as u32).filter_map(|index| event.change(index)).map(change).collect(),
        "complete" => event.complete().into(),
        "payload" => event.payload().into(),
        "root" => project.root().into(),
        "branch" => project.branch().into(),
        _ => match name.split_once(':') {
            Some(("detail", name)) => event.detail(name).into(),
            Some(("new-text", index)) => event.new_text(index.parse().map_err(|_| "that is no index")?).into(),
            _ => return Err(format!("there is no field `{name}`")),
        },
    })
}

fn word(word: &Word) -> Value {
    json!({ "text": word.text, "literal": word.literal })
}

fn command(command: &Command) -> Value {
    json!({
        "argv": Value::from_iter(command.argv.iter().map(word)),
        "wrappers": command.wrappers,
        "env": Value::from_iter(command.env.iter().map(|(name, value)| json!([name, word(value)]))),
        "decides-outcome": command.decides_outcome,
        "cwd": command.cwd,
        "stdin": command.stdin,
        "fed-by": command.fed_by,
    })
}

fn touch(touch: &Touch, new_text: Option<String>) -> Value {
    let access = match touch.access {
        Access::Read => "read",
        Access::Write => "write",
        Access::Delete => "delete",
    };
    json!({
        "access": access,
        "path": touch.path,
        "as-named": touch.as_named,
        "relative": touch.relative,
        "literal": touch.literal,
        "glob": touch.glob,
        "recursive": touch.recursive,
        "command": touch.command,
        "new-text": new_text,
    })
}

fn change(FileChange { before, creates, after, moved_from }: FileChange) -> Value {
    json!({ "before": before, "creates": creates, "after": after, "moved-from": moved_from })
}
