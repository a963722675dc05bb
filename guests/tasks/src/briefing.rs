//! Tells agents and people where tasks stand. Each task is a note, so that a full budget drops only some.

use tenter_sdk::prelude::*;

use crate::board::{self, Board, Task};
use crate::terms::Terms;
use crate::{standing, verification};

const HEADING_PRIORITY: u8 = 200;

pub fn for_worker(board: &Board) -> Result<Vec<Note>> {
    headed("These tasks are open.", board, |task| with_standing(task, board))
}

pub fn for_verifier(board: &Board) -> Result<Vec<Note>> {
    let heading = format!("You verify tasks, and may change no file. {} These tasks are open.", verification::FORM);
    headed(&heading, board, |task| {
        described(task, board) + &Terms::of(task, board).err().map(|error| format!("\n  {error}")).unwrap_or_default()
    })
}

pub fn for_person(board: &Board) -> Result<Vec<Note>> {
    let (open, completed): (Vec<_>, Vec<_>) = board::all_tasks()?.into_iter().partition(Task::is_open);
    let total = format!("{} open, {} completed.", open.len(), completed.len());
    Ok(open.iter().map(|task| with_standing(task, board)).chain([total]).map(Note::new).collect())
}

fn headed(heading: &str, board: &Board, describe: impl Fn(&Task) -> String) -> Result<Vec<Note>> {
    let tasks = board.open_tasks()?;
    let heading = (!tasks.is_empty()).then(|| Note::new(heading).priority(HEADING_PRIORITY));
    Ok(heading.into_iter().chain(tasks.iter().map(describe).map(Note::new)).collect())
}

fn with_standing(task: &Task, board: &Board) -> String {
    let standing =
        standing::obstacle(task, board).map_or("It is verified and can be completed.".into(), |it| it.message);
    format!("{}\n  {standing}", described(task, board))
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
