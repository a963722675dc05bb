//! From what a step says that the agent does to an event.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::file::{Case, Ending};
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::event::{Event, EventName, Outcome};
use tenter_core::{json_text, paths, text};
use tenter_harness::{self as harness, Call, Decoded, Harness, Hints, Staged};

/// Of the keys that each say what happens, those that the step has.
fn actions(step: &Case) -> Vec<&'static str> {
    let keys = [
        ("command", step.command.is_some()),
        ("read", step.read.is_some()),
        ("write", step.write.is_some()),
        ("edit", step.edit.is_some()),
        ("tool", step.tool.is_some()),
        ("prompt", step.prompt.is_some()),
        ("args", step.args.is_some()),
        ("payload", step.payload.is_some()),
    ];
    keys.into_iter().filter(|(_, given)| *given).map(|(key, _)| key).collect()
}

/// Each further key that the step has, whether it means something there, and where it does.
fn details(step: &Case) -> impl Iterator<Item = (&'static str, bool, &'static str)> {
    let is_staged = step.payload.is_none() && step.args.is_none();
    let at = |events: &[EventName]| is_staged && name(step).is_some_and(|name| events.contains(&name));
    let is_task = at(&[EventName::TaskCreated, EventName::TaskCompleted]);
    let keys = [
        ("content", step.content.is_some(), step.write.is_some(), "`write`"),
        ("old", step.old.is_some(), step.edit.is_some(), "`edit`"),
        ("new", step.new.is_some(), step.edit.is_some(), "`edit`"),
        ("input", step.input.is_some(), step.tool.is_some(), "`tool`"),
        ("guest", step.guest.is_some(), step.args.is_some(), "`args`"),
        ("text", step.text.is_some(), actions(step).is_empty(), "`event` alone"),
        ("task", step.task.is_some(), is_task, "a task's event"),
        ("source", step.source.is_some(), at(&[EventName::SessionStart]), "`event = \"session-start\"`"),
        ("outcome", step.outcome.is_some(), at(&[EventName::PostTool]), "a tool call at post-tool"),
        ("output", step.output.is_some(), at(&[EventName::PostTool]), "a tool call at post-tool"),
        (
            "exit-code",
            step.exit_code.is_some(),
            at(&[EventName::PostTool]) && step.command.is_some() && step.outcome.is_none(),
            "a `command` at post-tool that has no `outcome`",
        ),
    ];
    keys.into_iter().filter(|(_, given, ..)| *given).map(|(key, _, fits, place)| (key, fits, place))
}

pub fn is_described(step: &Case) -> bool {
    step.event.is_some() || !actions(step).is_empty() || details(step).next().is_some()
}

/// A key that would be ignored is an error, or the case would test something other than it says.
pub fn check(step: &Case) -> Result<()> {
    use EventName::{Command, PostTool, PreTool, Prompt};
    match (actions(step).as_slice(), step.event) {
        ([], None) => bail!("nothing happens here; give `command`, `read`, `write`, `prompt`, `event` or `payload`"),
        ([one, other, ..], _) => bail!("`{one}` and `{other}` are two events; make them two cases, or two steps"),
        ([], Some(event @ (PreTool | PostTool))) => bail!("{event} needs `command`, `read`, `write` or `tool`"),
        ([], Some(Command)) => bail!("a command event needs `args`"),
        (["command" | "read" | "write" | "edit" | "tool"], Some(PreTool | PostTool))
        | (["prompt"], Some(Prompt))
        | (["args"], Some(Command))
        | (["payload"] | [], _)
        | (_, None) => {}
        ([action], Some(event)) => bail!("`{action}` does not happen at {event}"),
    }
    if let Some((key, _, place)) = details(step).find(|(_, fits, _)| !fits) {
        bail!("`{key}` goes only with {place}");
    }
    ensure!(step.edit.is_none() || (step.old.is_some() && step.new.is_some()), "`edit` needs `old` and `new`");
    ensure!(step.payload.is_none() || step.agent.is_none(), "a `payload` names its own agent");
    Ok(())
}

fn name(step: &Case) -> Option<EventName> {
    step.event.or_else(|| match *actions(step).first()? {
        "payload" => None,
        "prompt" => Some(EventName::Prompt),
        "args" => Some(EventName::Command),
        _ if step.outcome.is_some() || step.output.is_some() || step.exit_code.is_some() => Some(EventName::PostTool),
        _ => Some(EventName::PreTool),
    })
}

/// `root` is the throw-away project, and `folder` that of the cases.
pub fn event(step: &Case, root: &Path, folder: &Path) -> Result<Event> {
    if let Some(args) = step.args.clone() {
        return Ok(Event { args, by_person: true, ..Event::new(EventName::Command, "tenter", root.to_owned()) });
    }
    if let Some(payload) = &step.payload {
        let hints = Hints { harness: step.harness, event: step.event };
        let payload = read_payload(payload, folder)?;
        ensure!(payload.is_object(), "the payload is not a JSON object");
        return usable(harness::decode_moved(payload, hints, root));
    }
    let event = name(step).context("nothing happens here")?;
    let staged = Staged {
        event,
        call: call(step),
        outcome: match step.outcome {
            Some(Ending::Failed) => Outcome::Failed,
            None if step.exit_code.is_some_and(|code| code != 0) => Outcome::Failed,
            Some(Ending::Succeeded) | None if event == EventName::PostTool => Outcome::Succeeded,
            _ => Outcome::Unknown,
        },
        output: step.output.as_deref(),
        exit_code: step.exit_code,
        text: step.prompt.as_deref().or(step.text.as_deref()),
        agent: step.agent.as_deref(),
        task: step.task.as_deref(),
        source: step.source.as_deref(),
    };
    Ok(Event { harness: step.harness.unwrap_or(Harness::Claude).name(), ..usable(staged.decode(root))? })
}

fn call(step: &Case) -> Option<Call<'_>> {
    Some(match step {
        Case { command: Some(command), .. } => Call::Shell(command),
        Case { read: Some(path), .. } => Call::Read(path),
        Case { write: Some(path), content, .. } => Call::Write { path, content: content.as_deref().or(Some("")) },
        Case { edit: Some(path), old: Some(old), new: Some(new), .. } => Call::Edit { path, old, new },
        Case { tool: Some(tool), input, .. } => Call::Other { tool, input: input.clone().unwrap_or(json!({})) },
        _ => return None,
    })
}

fn usable(decoded: Decoded) -> Result<Event> {
    match decoded {
        Decoded::Event(_, event) => Ok(*event),
        Decoded::Ignored => bail!("tenter ignores this event, so no guest would see it"),
        Decoded::Unreadable(_, cause) => bail!(cause),
    }
}

/// A table, JSON text, or the name of a file with JSON in it.
fn read_payload(payload: &Value, folder: &Path) -> Result<Value> {
    let json = match payload.as_str() {
        None => return Ok(payload.clone()),
        Some(json) if json.trim_start().starts_with('{') => json.to_owned(),
        Some(name) => {
            let path = paths::resolve(&folder.join(name));
            ensure!(path.starts_with(paths::resolve(folder)), "the payload {name} is outside the folder of the cases");
            let json = disk::read_text(&path, 16 * MEGABYTE).with_context(|| format!("cannot read {name}"))?;
            json.with_context(|| format!("there is no payload {}", path.display()))?
        }
    };
    json_text::parse(text::without_bom(&json)).context("the payload is not valid JSON")
}
