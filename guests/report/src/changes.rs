//! The files that an agent changed, by the tool calls that tenter saw.

use tenter_sdk::Scratch;
use tenter_sdk::prelude::*;

use crate::outline::{Label, Outline};

/// How many files are remembered for one agent.
const KEPT: usize = 10;

pub fn record(agent: &str, event: &Event, project: &Project) -> Result<()> {
    // A shell call that failed may have written first.
    if event.outcome() == Outcome::Failed && event.shell().is_none() {
        return Ok(());
    }
    let touches = event.touches().unwrap_or_default();
    if !touches.iter().any(Touch::changes) {
        return Ok(());
    }
    let (scratch, mut files) = (Scratch::of(project), recorded(agent)?);
    for touch in touches.iter().filter(|it| it.changes() && !scratch.holds(it)) {
        if files.len() < KEPT && !files.iter().any(|file| file == touch.shown()) {
            files.push(touch.shown().into());
            State::session().set(&format!("changed/{agent}"), &files)?;
        }
    }
    Ok(())
}

/// A change cannot be unseen, so an agent that was sent back and then owns up may stop, and the user is told.
pub fn judge(agent: &str, outline: &Outline) -> Result<Option<Finding>> {
    let files = recorded(agent)?;
    if files.is_empty() {
        return Ok(None);
    }
    let (key, listed) = (format!("sent-back/{agent}"), files.join("`, `"));
    let label = Label::new("files? changed|changed files?");
    let admitted = outline.value(&label, &label).unwrap_or_default();
    if State::session().get_text(&key).is_some() && files.iter().all(|file| admitted.contains(file)) {
        return Ok(Some(Finding::warning("changed-files", format!("An agent that may not write changed `{listed}`."))));
    }
    State::session().set(&key, &true)?;
    let message = format!(
        "You were to change no file, but your tool calls changed `{listed}`. Change nothing more. Send your report \
         again with a line \"Files changed:\" that names them and says what you did."
    );
    Ok(Some(Finding::error("changed-files", message)))
}

fn recorded(agent: &str) -> Result<Vec<String>> {
    Ok(State::session().get(&format!("changed/{agent}"))?.unwrap_or_default())
}
