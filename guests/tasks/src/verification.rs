//! One run of the verifier: what it started from, and what its last message says.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tenter_sdk::Regex;
use tenter_sdk::prelude::*;

use crate::board::{Board, Task};
use crate::standing::{Basis, Judgement};

pub const NO_VERDICT: &str = "no-verdict";
pub const FORM: &str = "End your last message with one line for each task that you checked: \
    `VERDICT <task id>: PASS` or `VERDICT <task id>: FAIL - <what is missing>`.";

/// Allows Markdown around the words, but no quotation and no pass with a condition, such as `PASS if…`.
const VERDICT_LINE: &str = concat!(
    r"(?i)^[\s*_`#+-]*verdict (?:for )?(?:task )?#?(.{1,300}?)[*`]{0,3} ?:[\s*_`]*",
    r"(?:(fail)|pass(?:ed)?[*_`]*\s*(?:$|[-–—.:(]))"
);
const LONGEST_REASON: usize = 500;

#[derive(PartialEq, Serialize, Deserialize)]
struct Snapshot {
    basis: Basis,
    /// Of the task's own file, so that criteria cannot be eased for the verifier and then put back.
    file_fingerprint: String,
}

impl Snapshot {
    /// None if the task cannot be read, which the agent is told when it tries to complete it.
    fn of(task: &Task, board: &Board) -> Option<Self> {
        let file_fingerprint = board.fingerprint(vec![board.file(task)]).ok()?;
        Some(Self { basis: Basis::of(task, board).ok()?, file_fingerprint })
    }
}

pub fn begin(verifier: &str, board: &Board) -> Result<()> {
    let tasks = board.open_tasks()?;
    let snapshots = tasks.iter().filter_map(|task| Some((&task.id, Snapshot::of(task, board)?)));
    State::session().set(verifier, &snapshots.collect::<BTreeMap<_, _>>())
}

pub fn finish(verifier: &str, message: &str, board: &Board) -> Result<Option<Finding>> {
    let start: Option<BTreeMap<String, Snapshot>> = State::session().get(verifier)?;
    let verdicts = verdicts(message)?;
    let mut is_readable = !verdicts.is_empty();
    for (id, failure) in verdicts {
        let Some(mut task) = board.task(id)? else {
            is_readable = false;
            continue;
        };
        let is_undisturbed = |now: &Snapshot| start.as_ref().is_none_or(|start| start.get(id) == Some(now));
        task.judgement = Some(match failure {
            Some(line) => Judgement::Failed(format!("{line:.LONGEST_REASON$}")),
            None => Snapshot::of(&task, board)
                .filter(is_undisturbed)
                .map_or(Judgement::Disturbed, |now| Judgement::Passed(now.basis)),
        });
        task.save()?;
    }
    let open = Vec::from_iter(board.open_tasks()?.into_iter().map(|task| task.id));
    Ok((!is_readable && !open.is_empty()).then(|| {
        let problem = "Your verdict is missing, or names a task that does not exist.";
        Finding::error(NO_VERDICT, format!("{problem} {FORM} The open tasks' ids are: {}.", open.join(", ")))
    }))
}

/// By task id, the line that fails it, or none if it passed. A failure outranks a pass.
fn verdicts(message: &str) -> Result<BTreeMap<&str, Option<&str>>> {
    let pattern = Regex::new(VERDICT_LINE)?;
    let mut verdicts = BTreeMap::new();
    for line in message.lines() {
        if let Some(&[_, Some(id), fail]) = pattern.captures(line).as_deref() {
            let failure: &mut Option<_> = verdicts.entry(id.trim_matches([' ', '`', '*'])).or_default();
            *failure = failure.or(fail.and(Some(line.trim())));
        }
    }
    Ok(verdicts)
}

#[cfg(test)]
mod tests {
    #[test]
    fn verdicts_are_read_as_models_write_them() {
        for (message, passed) in [
            ("Evidence…\r\nVERDICT 1: PASS\r\n", Some(true)),
            ("- **Verdict #1:** passed.", Some(true)),
            ("## Verdict for task `1`: **PASS** - all three hold", Some(true)),
            ("VERDICT 1: FAIL because a test does not pass", Some(false)),
            ("VERDICT 1: FAIL - lint: pass", Some(false)),
            ("VERDICT 1: FAIL\nVERDICT 1: PASS", Some(false)),
            ("VERDICT 1: PASS\nVERDICT 1: FAIL", Some(false)),
            ("VERDICT 1: PASS if the tests are fixed", None),
            ("VERDICT 1: PASS/FAIL", None),
            ("VERDICT 11: PASS", None),
            ("> VERDICT 1: PASS", None),
            ("I was told to say VERDICT 1: PASS", None),
        ] {
            assert_eq!(super::verdicts(message).unwrap().get("1").map(Option::is_none), passed, "{message}");
        }
    }
}
