//! `tenter run tasks`, and how the agent learns what the person decided.

use tenter_sdk::prelude::*;

use crate::board::{self, Board, Status, Task};
use crate::briefing;
use crate::stop::Reminder;

const USAGE: &str = "tasks takes `pass ID`, `reopen ID` or `drop ID`, or nothing to show where tasks stand";
const NEWS_PRIORITY: u8 = 210;

pub fn obey(args: &[String], board: &Board) -> Result<Vec<Note>> {
    let (verb, name) = match args {
        [] => return briefing::for_person(board),
        [verb, name] => (verb.as_str(), name),
        _ => return Err(USAGE.into()),
    };
    let (status, done, advice) = match verb {
        "pass" => (Status::Passed, "passed", "It needs no verifier, so mark it completed."),
        "reopen" => (Status::Pending, "reopened", "Set it to pending in your list. It needs a new verdict."),
        "drop" => (Status::Dropped, "dropped", "Do no more work on it, and delete it from your list."),
        _ => return Err(USAGE.into()),
    };
    let mut task = find(name, status != Status::Pending)?;
    (task.status, task.judgement, task.reminder) = (status, None, Reminder::Due);
    task.news = Some(format!("The user has {done} task {} ({}). {advice}", task.id, task.subject));
    task.save()?;
    Ok(vec![Note::new(format!("Task {} is {done}: {}", task.full_name(), task.subject))])
}

/// Each decision is told once.
pub fn news(board: &Board) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for mut task in board.tasks()? {
        if let Some(news) = task.news.take() {
            notes.push(Note::new(news).priority(NEWS_PRIORITY));
            task.save()?;
        }
    }
    Ok(notes)
}

/// `name` is an id, or the start of a session's name, a slash and an id. Ids repeat between sessions, so the tasks
/// that the command would open or close come first.
fn find(name: &str, prefers_open: bool) -> Result<Task> {
    let is_named = |task: &Task| {
        task.id == name
            || name.split_once('/').is_some_and(|(start, id)| task.id == id && task.session.starts_with(start))
    };
    let mut tasks = Vec::from_iter(board::all_tasks()?.into_iter().filter(is_named));
    if tasks.iter().any(|task| task.is_open() == prefers_open) {
        tasks.retain(|task| task.is_open() == prefers_open);
    }
    if tasks.len() > 1 {
        let lines = String::from_iter(tasks.iter().map(|task| format!("\n  {}  {}", task.full_name(), task.subject)));
        return Err(format!("several sessions have a task `{name}`; name one of these:{lines}").into());
    }
    tasks.pop().ok_or_else(|| format!("there is no task `{name}`; `tenter run tasks` shows the open ones").into())
}
