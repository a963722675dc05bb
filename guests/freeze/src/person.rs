//! The boundary that a person sets, with `tenter run freeze` or a `/freeze` prompt.

use common::paths::from_root;
use common::slash::{self, Slash};
use tenter_sdk::prelude::*;

use crate::{Settings, listed, validate_boundary};

pub const IMPERSONATION_RULE: &str = "prompt-by-agent";
/// Both commands have this in their name.
pub const WORD: &str = "freeze";
/// The state key. Its value is a path a line.
pub const KEY: &str = "boundary";

pub fn boundary() -> Vec<String> {
    State::project().get_text(KEY).map_or_else(Vec::new, |text| text.lines().map(String::from).collect())
}

pub fn obey(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Note>> {
    match event.name() {
        "command" => apply(&event.args(), &event.cwd(), project)?,
        "prompt" if event.by_person() => {
            let prompt = event.text().unwrap_or_default();
            let Some(request) = Slash::parse(&prompt).as_ref().and_then(request) else { return Ok(None) };
            // The person cannot see where the agent has moved to, so a prompt's paths count from the root.
            if let Err(error) = request.and_then(|args| apply(&args, &project.root(), project)) {
                return Ok(Some(Note::new(format!("Tell the user that the freeze was not changed: {error}."))));
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(Note::new(status(&settings.boundary, &boundary()))))
}

pub fn refuse_impersonation(event: &Event) -> Option<Verdict> {
    let message = "Only the user may set or lift a freeze, so you cannot send that prompt. Ask them to type it.";
    let sends_request = slash::is_sent_by_agent(event, WORD, |slash| request(slash).is_some());
    sends_request.then(|| Verdict::deny(IMPERSONATION_RULE, message))
}

/// A command as arguments of `tenter run freeze`; none if it is not meant for this guest.
fn request(slash: &Slash<'_>) -> Option<Result<Vec<String>>> {
    match (slash.name, slash.rest) {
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
            validate_boundary(paths)?;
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
