//! Follows the harness's task list.

use serde_json::Value;
use tenter_sdk::prelude::*;

use crate::board::{self, Board, Status, Task};
use crate::stop::Reminder;
use crate::{standing, terms};

pub fn create(event: &Event, board: &Board) -> Result<Option<Note>> {
    let Some(id) = event.task() else { return Ok(None) };
    let task = register(id, event, board)?;
    board::forget_old_sessions(event.time())?;
    let file = board.file(&task);
    let start = match scaffold(&file, &terms::blank_file(&task)) {
        Ok(()) => format!("Fill in `{file}`"),
        Err(error) => {
            format!("tenter could not create its file ({error}; see `tenter trust`). Write `{file}` yourself")
        }
    };
    Ok(Some(Note::new(format!(
        "Task {} needs terms before you work on it. {start}, with three lists of strings: `acceptance` (what must be \
         true when it is done), `owned_paths` (the files, folders or globs that it changes) and `doc_targets` (the \
         documents to update). It can be completed only after {} has passed it.",
        task.id,
        board.settings.verifier_in_words()
    ))))
}

pub fn complete(event: &Event, board: &Board) -> Result<Option<Finding>> {
    let Some(id) = event.task() else {
        return Ok(Some(Finding::error(
            standing::UNVERIFIED,
            "The task has no id, so no verdict can be found for it.",
        )));
    };
    // It is unknown if it is older than this guest's table, or from another session.
    let mut task = board.task(&id)?.map_or_else(|| register(id, event, board), Ok)?;
    let obstacle = match task.status {
        Status::Passed => return Ok(None),
        Status::Dropped => {
            Some(Finding::error(standing::DROPPED, "The user has dropped it. Delete it from your list."))
        }
        _ => standing::obstacle(&task, board),
    };
    if obstacle.is_none() {
        task.status = Status::Completed;
        task.save()?;
    }
    Ok(obstacle.map(|it| {
        Finding::error(it.id, format!("Task {} cannot be completed. {}", task.id, it.message)).path(board.file(&task))
    }))
}

/// Starting, reopening and deleting a task have no events of their own.
pub fn update(event: &Event, board: &Board) -> Result<()> {
    let input: Value = event.input()?.unwrap_or_default();
    let id = input["taskId"].as_str().map_or_else(|| input["taskId"].to_string(), String::from);
    let Some(mut task) = board.task(&id)? else { return Ok(()) };
    let refused = event.outcome() == Outcome::Failed || event.payload::<Value>()?["tool_response"]["success"] == false;
    match (input["status"].as_str(), refused) {
        (Some("deleted"), false) => return task.forget(),
        _ if task.is_closed_by_person() => {}
        (Some("pending"), false) => task.status = Status::Pending,
        (Some("in_progress"), false) => task.status = Status::InProgress,
        // This guest let it complete, but another hook did not.
        (Some("completed"), true) if !task.is_open() => task.status = Status::InProgress,
        _ => {}
    }
    if let Some(subject) = input["subject"].as_str().filter(|_| !refused) {
        task.subject = subject.into();
    }
    task.save()
}

fn register(id: String, event: &Event, board: &Board) -> Result<Task> {
    let subject = event.detail("task-subject").unwrap_or_default();
    let session = board.session.clone();
    let task = Task {
        session,
        id,
        subject,
        created: event.time(),
        status: Status::Pending,
        judgement: None,
        reminder: Reminder::Due,
        news: None,
    };
    task.save()?;
    Ok(task)
}
