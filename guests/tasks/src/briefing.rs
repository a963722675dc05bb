//! Tells agents and people where tasks stand. Each task is a note, so that a full budget drops only some.

use tenter_sdk::prelude::*;

use crate::board::{self, Board, Status, Task};
use crate::terms::Terms;
use crate::{standing, verification};

const HEADING_PRIORITY: u8 = 200;
const DUTIES: &str = "Check every acceptance criterion yourself. Run the tests that cover the work, and fail a task if \
    one fails, if new behaviour has none, or if one was weakened, skipped or deleted. Check the work against the \
    standing rules: those that you were given, and the project's rule files, such as `.tenter/rules`, `CLAUDE.md` and \
    `AGENTS.md`. Fail a task that breaks one.";

pub fn for_worker(board: &Board) -> Result<Vec<Note>> {
    headed("These tasks are open.", board, |task| with_standing(task, board))
}

pub fn for_verifier(board: &Board) -> Result<Vec<Note>> {
    let heading =
        format!("You verify tasks, and may change no file. {DUTIES} {} These tasks are open.", verification::FORM);
    headed(&heading, board, |task| {
        described(task, board) + &Terms::of(task, board).err().map(|error| format!("\n  {error}")).unwrap_or_default()
    })
}

pub fn for_person(board: &Board) -> Result<Vec<Note>> {
    let (open, closed): (Vec<_>, Vec<_>) = board::all_tasks()?.into_iter().partition(Task::is_open);
    let dropped = closed.iter().filter(|task| task.status == Status::Dropped).count();
    let also = if dropped == 0 { String::new() } else { format!(", {dropped} dropped") };
    let total = format!("{} open, {} completed{also}.", open.len(), closed.len() - dropped);
    Ok(open.iter().map(|task| with_standing(task, board)).chain([total]).map(Note::new).collect())
}

fn headed(heading: &str, board: &Board, describe: impl Fn(&Task) -> String) -> Result<Vec<Note>> {
    let tasks = board.open_tasks()?;
    let heading = (!tasks.is_empty()).then(|| Note::new(heading).priority(HEADING_PRIORITY));
    Ok(heading.into_iter().chain(tasks.iter().map(describe).map(Note::new)).collect())
}

fn with_standing(task: &Task, board: &Board) -> String {
    format!("{}\n  {}", described(task, board), standing::in_words(task, board))
}

fn described(task: &Task, board: &Board) -> String {
    let mut text = format!("Task {}: {}\n  file: {}", task.id, task.subject, board.file(task));
    if let Ok(Terms { acceptance, doc_targets, owned_paths }) = Terms::of(task, board) {
        for (key, items) in [("acceptance", acceptance), ("owned_paths", owned_paths), ("doc_targets", doc_targets)] {
            if !items.is_empty() {
                text += &format!("\n  {key}: {}", json!(items));
            }
        }
    }
    text
}
