//! Whether a task may complete now, and if not, what to do.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::board::{Board, Task};
use crate::terms::Terms;

pub const BAD_FILE: &str = "unreadable-task";
pub const NO_ACCEPTANCE: &str = "no-acceptance";
pub const UNVERIFIED: &str = "unverified";
pub const FAILED: &str = "failed-verification";
pub const DROPPED: &str = "dropped";
pub const STALE: &str = "stale-verdict";

/// What a verdict is about.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    terms: Terms,
    fingerprint: String,
}

impl Basis {
    pub fn of(task: &Task, board: &Board) -> Result<Self> {
        let terms = Terms::of(task, board)?;
        Ok(Self { fingerprint: board.fingerprint(terms.watched(&board.settings.dir()))?, terms })
    }
}

#[derive(Serialize, Deserialize)]
pub enum Judgement {
    Passed(Basis),
    Failed(String),
    /// It passed, but something changed while the verifier worked.
    Disturbed,
}

/// None if the task is verified.
pub fn obstacle(task: &Task, board: &Board) -> Option<Finding> {
    let (id, message) = match Terms::of(task, board) {
        Ok(terms) => examine(task, &terms, board)
            .unwrap_or_else(|error| Some((BAD_FILE, format!("It cannot be checked: {error}."))))?,
        Err(error) => (BAD_FILE, format!("It cannot be checked: {error}. Correct the task's file.")),
    };
    Some(Finding::error(id, message))
}

/// What remains to be done about an open task.
pub fn in_words(task: &Task, board: &Board) -> String {
    obstacle(task, board).map_or("It is verified and can be completed.".into(), |it| it.message)
}

fn examine(task: &Task, terms: &Terms, board: &Board) -> Result<Option<(&'static str, String)>> {
    let verify = format!("have {} verify task {}", board.settings.verifier_in_words(), task.id);
    let stale = |cause| (STALE, format!("Its verdict is void: {cause}. Finish all changes, then {verify} again."));
    Ok(Some(match &task.judgement {
        _ if terms.acceptance.is_empty() => {
            let fill = "List what must be true when it is done, as `{\"acceptance\": [\"…\"]}` in its file";
            (NO_ACCEPTANCE, format!("It has no acceptance criteria. {fill}, then {verify}."))
        }
        None => (UNVERIFIED, format!("It is not verified. When the work is done, {verify}.")),
        Some(Judgement::Failed(why)) => (FAILED, format!("The verifier said `{why}`. Fix that, then {verify} again.")),
        Some(Judgement::Disturbed) => {
            // A pass whose files could not be listed is stored like this too, and that is the cause to name.
            Basis::of(task, board)?;
            stale("the task or its files changed during verification")
        }
        Some(Judgement::Passed(basis)) if basis.terms != *terms => stale("its acceptance or its paths changed since"),
        Some(Judgement::Passed(basis)) if *basis != Basis::of(task, board)? => stale("its files changed since"),
        Some(Judgement::Passed(_)) => return Ok(None),
    }))
}
