//! Commands that were seen to succeed, each tied to the files as it left them.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::config::Check;
use crate::gate::Gate;
use crate::invocation::{self, Wanted};

#[derive(Default, Serialize, Deserialize)]
struct Evidence {
    /// The fingerprint after the last success, taken then so that what the command itself writes does not count.
    succeeded_at: Option<String>,
    /// Why a later run of it proved nothing.
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Flaw {
    Failed,
    Masked,
    Unknown,
    EditedAfter,
}

/// Takes a fingerprint only after a checked command has succeeded.
pub fn record(event: &Event, gate: &Gate<'_>) -> Result<()> {
    // A call that cannot be parsed proves nothing.
    let (Ok(commands), Ok(touches)) = (event.commands(), event.touches()) else { return Ok(()) };
    let mut runs = Vec::new();
    for check in gate.settings.checks() {
        let texts =
            check.commands().map(|text| gate.fill(text)).filter(|text| invocation::may_be_among(text, commands));
        let wanted: Vec<_> = texts.map(|text| Wanted::parse(&text)).collect::<Result<_>>()?;
        let is_run = |command| wanted.iter().any(|it| it.is_run_by(command, check.exact));
        let found = commands.iter().enumerate();
        let found = found.filter(|(_, command)| is_run(command) && invocation::is_in(gate.project, command));
        runs.extend(found.map(|(index, _)| (check, index)));
    }
    let is_checked = |index| runs.iter().any(|run| run.1 == index);
    for &(check, index) in &runs {
        let watched = gate.watched(&check.paths);
        let is_edit = |touch: &Touch| {
            let is_later = touch.command.is_none_or(|it| it > index && commands[it].program() != "tee");
            touch.changes() && is_later && may_reach(touch, &watched)
        };
        let may_edit = |later: usize| invocation::may_edit(&commands[later], is_checked(later));
        let flaw = match event.outcome() {
            _ if !commands[index].decides_outcome => Some(Flaw::Masked),
            Outcome::Failed => Some(Flaw::Failed),
            Outcome::Succeeded if touches.iter().any(is_edit) || (index + 1..commands.len()).any(may_edit) => {
                Some(Flaw::EditedAfter)
            }
            Outcome::Succeeded => None,
            _ => Some(Flaw::Unknown),
        };
        let succeeded_at = match flaw {
            None => gate.fingerprint(watched).ok(),
            Some(Flaw::Failed) => None,
            Some(_) => load(check)?.succeeded_at,
        };
        State::project().set(&key(check), &Evidence { succeeded_at, flaw })?;
    }
    Ok(())
}

pub fn fault(gate: &Gate<'_>, check: &Check) -> Result<Option<String>> {
    let Evidence { succeeded_at, flaw } = load(check)?;
    if succeeded_at.is_some() && succeeded_at == Some(gate.fingerprint(gate.watched(&check.paths))?) {
        return Ok(None);
    }
    let why = match flaw {
        Some(Flaw::Failed) => "failed. Fix the cause and run it again",
        Some(Flaw::Masked) => "ran with its exit status hidden. Run it by itself, with no `||`, `;`, `&` or pipe",
        Some(Flaw::Unknown) => "was not seen to finish. Run it in the foreground, with time enough to end",
        Some(Flaw::EditedAfter) => "was followed in the same call by what may change files. Run it again by itself",
        None if succeeded_at.is_some() => "succeeded, but files have changed since. Run it again",
        None if check.exact => "has not been seen to succeed. Run it in the project, with no further arguments",
        None => "has not been seen to succeed. Run it in the project, after your last edit",
    };
    Ok(Some(format!("{} {why}.", gate.fill(&check.subject()))))
}

fn may_reach(touch: &Touch, watched: &[String]) -> bool {
    match &touch.relative {
        Some(relative) => relative.is_empty() || glob::matches_any(watched, relative),
        None => !path::is_absolute(&touch.path),
    }
}

fn load(check: &Check) -> Result<Evidence> {
    Ok(State::project().get(&key(check))?.unwrap_or_default())
}

/// By what the check asks, so that evidence does not outlive a change to the settings.
fn key(check: &Check) -> String {
    format!("evidence/{}", json!([&*check.command, check.any_tests, check.exact, &*check.paths]))
}
