//! A stop with tasks open is sent back once, and again only after further work. So an agent that waits for the
//! person, or only answers them, can always stop.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::board::{Board, Task};
use crate::standing;

pub const OPEN_TASKS: &str = "open-tasks";
/// How many tasks a message names.
const NAMED: usize = 10;

/// What has been said about an open task since the session last worked.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Reminder {
    #[default]
    Due,
    SentToAgent,
    SentToPerson,
}

pub fn judge(board: &Board) -> Result<Option<Finding>> {
    let mut open = board.open_tasks()?;
    let any = |reminder| open.iter().any(|task| task.reminder == reminder);
    let (finding, reminder) = if any(Reminder::Due) {
        let tasks =
            listed(&open, |task| format!("Task {}: {}. {}", task.id, task.subject, standing::in_words(task, board)));
        let advice = "Finish and complete each one. If you need the user's answer, or they asked you to pause, say \
            which tasks are left and stop again.";
        (Finding::error(OPEN_TASKS, format!("Tasks are still open. {advice}{tasks}")), Reminder::SentToAgent)
    } else if any(Reminder::SentToAgent) {
        let tasks = listed(&open, |task| format!("Task {}: {}", task.id, task.subject));
        let message = format!("The agent stops with tasks open. `tenter run tasks pass|drop ID` closes one.{tasks}");
        (Finding::warning(OPEN_TASKS, message), Reminder::SentToPerson)
    } else {
        return Ok(None);
    };
    set_reminders(&mut open, reminder)?;
    Ok(Some(finding))
}

pub fn note_work(board: &Board) -> Result<()> {
    set_reminders(&mut board.open_tasks()?, Reminder::Due)
}

fn set_reminders(tasks: &mut [Task], reminder: Reminder) -> Result<()> {
    for task in tasks.iter_mut().filter(|task| task.reminder != reminder) {
        task.reminder = reminder;
        task.save()?;
    }
    Ok(())
}

fn listed(tasks: &[Task], describe: impl Fn(&Task) -> String) -> String {
    let more = (tasks.len() > NAMED).then(|| format!("and {} more", tasks.len() - NAMED));
    tasks.iter().take(NAMED).map(describe).chain(more).map(|line| format!("\n- {line}")).collect()
}
