//! The boundary that a person sets, with `tenter run freeze` or a `/freeze` prompt.

use common::paths::from_root;
use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::{Settings, boundary, listed};

pub const IMPERSONATION_RULE: &str = "prompt-by-agent";
const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "hermes", "cursor-agent", "copilot"];
/// The state key. Its value is a path a line.
pub const KEY: &str = "boundary";

pub fn boundary() -> Vec<String> {
    State::project().get_text(KEY).map_or_else(Vec::new, |text| text.lines().map(String::from).collect())
}

pub fn obey(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Note>> {
    match event.name() {
        "command" => apply(&event.args(), &event.cwd(), project)?,
        "prompt" if event.by_person() => {
            let Some(request) = request(&event.text().unwrap_or_default()) else { return Ok(None) };
            // The person cannot see where the agent has moved to, so a prompt's paths count from the root.
            if let Err(error) = request.and_then(|args| apply(&args, &project.root(), project)) {
                return Ok(Some(Note::new(format!("Tell the user that the freeze was not changed: {error}."))));
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(Note::new(status(&settings.boundary, &boundary()))))
}

/// A prompt that the agent schedules, or gives to an agent that it starts, reaches the hook as if a person typed it.
pub fn refuse_impersonation(event: &Event) -> Option<Verdict> {
    let is_request = |prompt: &str| request(prompt).is_some();
    let sends_request = if matches!(event.tool().as_deref(), Some("CronCreate" | "ScheduleWakeup")) {
        event.input::<Value>().ok()??["prompt"].as_str().is_some_and(is_request)
    } else {
        event.shell().filter(|text| text.contains("freeze"))?;
        let commands = event.commands().ok()?;
        let calls = event.invocations().ok()?.iter().filter(|call| AGENTS.contains(&call.program.as_str()));
        let mut agents = calls.map(|call| &commands[call.command]);
        agents.any(|agent| agent.argv.iter().map(|word| &word.text).chain(&agent.stdin).any(|text| is_request(text)))
    };
    let message = "Only the user may set or lift a freeze, so you cannot send that prompt. Ask them to type it.";
    sends_request.then(|| Verdict::deny(IMPERSONATION_RULE, message))
}

/// A prompt's first line as arguments of `tenter run freeze`; none if it is not meant for this guest.
fn request(prompt: &str) -> Option<Result<Vec<String>>> {
    let line = prompt.trim_start().lines().next()?.strip_prefix('/')?;
    let line = line.strip_prefix("tenter:").unwrap_or(line);
    match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
        ("unfreeze", _) => Some(Ok(vec!["--off".into()])),
        ("freeze", paths) => Some(match shlex::split(&paths.replace('\\', "/")) {
            // Harnesses complete a path after `@`.
            Some(words) => Ok(words.iter().map(|word| word.strip_prefix('@').unwrap_or(word).into()).collect()),
            None => Err("a quote is left open".into()),
        }),
        _ => None,
    }
}

fn apply(args: &[String], folder: &str, project: &Project) -> Result<()> {
    match args {
        [] => Ok(()),
        [only] if only == "--off" => State::project().remove(KEY),
        _ if args.iter().any(|arg| arg.starts_with('-') || arg.contains('\n')) => {
            Err("freeze takes the paths that may change, or `--off`, or nothing to show the boundary".into())
        }
        paths => {
            boundary::validate(paths)?;
            let mut lines = String::new();
            for named in paths {
                let whole = if named.starts_with('~') { named.clone() } else { path::join(folder, named) };
                let entry = from_root(&whole, project)?;
                lines.extend([if entry.is_empty() { "." } else { &entry }, "\n"]);
            }
            State::project().set_text(KEY, &lines)
        }
    }
}

fn status(configured: &[String], set: &[String]) -> String {
    match (configured, set) {
        ([], []) => "Nothing is frozen.".into(),
        ([], _) => format!("Everything outside {} is frozen.", listed(set)),
        (_, []) => format!("Everything outside {} is frozen by the configuration.", listed(configured)),
        _ => format!(
            "Everything outside {} is frozen, and so is everything outside the configuration's {}.",
            listed(set),
            listed(configured)
        ),
    }
}
