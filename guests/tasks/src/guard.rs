//! Keeps the verifier from changing anything, and other agents to the paths that their tasks own.

use std::collections::BTreeSet;

use common::git;
use common::words::listed;
use tenter_sdk::Scratch;
use tenter_sdk::prelude::*;

use crate::Settings;
use crate::board::{Board, Status};
use crate::terms::{self, Terms};

pub const NOT_OWNED: &str = "outside-owned-paths";
pub const READ_ONLY: &str = "verifier-read-only";

/// How many paths a reason names.
const NAMED: usize = 5;
/// Package managers, and their subcommands that change the project, though perhaps in files that cannot be named.
const CHANGERS: [(&str, &str); 3] = [
    ("npm pnpm yarn bun", "add remove rm uninstall update upgrade"),
    ("cargo uv poetry bundle", "add remove update"),
    ("go", "get generate"),
];

pub fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Verdict>> {
    if event.name() != "pre-tool" {
        return Ok(None);
    }
    match settings.verifier_id(event) {
        Some(_) => keep_read_only(event, project),
        // Most calls change nothing, and need no task to be read.
        None if event.touches().is_ok_and(|touches| !touches.iter().any(Touch::changes)) => Ok(None),
        None => keep_to_owned_paths(event, &Board::of(event, project, settings)),
    }
}

fn keep_read_only(event: &Event, project: &Project) -> Result<Option<Verdict>> {
    let deed = if let Some(touch) = changes(event, project)?.next() {
        format!("change `{}`", touch.shown())
    } else if let Some(call) = event.invocations()?.iter().find(|call| changes_project(call)) {
        format!("run `{}`", event.commands()?[call.command])
    } else if event.tool_kind().as_deref() == Some("delegate") {
        "start another agent".into()
    } else {
        return Ok(None);
    };
    let advice = "Read files and run tests, keep scratch files in the temporary folder, and report what is wrong.";
    Ok(Some(Verdict::deny(READ_ONLY, format!("The verifier is read-only and may not {deed}. {advice}"))))
}

fn changes_project(call: &Invocation) -> bool {
    let Some(name) = call.as_written.get(1).map(String::as_str).or(call.operand_texts().next()) else { return false };
    match (call.program.as_str(), name) {
        // The files of a saved patch are not among the touches.
        ("git", "apply") => call.has_effect("write") || call.has_effect("repository"),
        ("git", _) => git::changes_repository(call),
        // With no package named, it only fetches what the tests need.
        ("npm" | "pnpm" | "bun", "install" | "i") => !call.operands.is_empty(),
        (program, _) => CHANGERS.iter().any(|(programs, names)| listed(programs, program) && listed(names, name)),
    }
}

fn keep_to_owned_paths(event: &Event, board: &Board) -> Result<Option<Verdict>> {
    let mut owned = BTreeSet::new();
    for task in board.open_tasks()? {
        match Terms::of(&task, board).ok().filter(|terms| !terms.owned_paths.is_empty()) {
            Some(terms) => owned.extend(terms.paths().cloned()),
            // Work on a task that names no paths can be anywhere.
            None if task.status == Status::InProgress => return Ok(None),
            None => {}
        }
    }
    if owned.is_empty() {
        return Ok(None);
    }
    let task_files = terms::from_root(&board.settings.dir(), board.project)?;
    let notes = board.project.place("agent-notes");
    let passes = |touch: &Touch| {
        let path = touch.relative.as_deref().unwrap_or(&touch.path);
        let makes_folder = event.command_of(touch).is_some_and(|command| command.program() == "mkdir");
        let holds = |entry: &String| glob::covers(entry, path) || (makes_folder && glob::passes_through(entry, path));
        let is_note = notes.iter().any(|place| path::is_inside(&touch.path, place));
        !path::is_absolute(&touch.path) || is_note || owned.iter().chain([&task_files]).any(holds)
    };
    let outside: BTreeSet<_> = changes(event, board.project)?.filter(|it| !passes(it)).map(Touch::shown).collect();
    Ok((!outside.is_empty()).then(|| {
        let message = format!(
            "This would change {}, outside what the open tasks own: {}. If a task needs it, add it to `owned_paths` in \
             that task's file in `{}/{}`.",
            quoted(&outside),
            quoted(&owned),
            board.settings.dir(),
            board.session
        );
        Verdict::ask(NOT_OWNED, message)
    }))
}

/// Writes and deletes, but not of devices or scratch files.
pub fn changes<'a>(event: &'a Event, project: &Project) -> Result<impl Iterator<Item = &'a Touch>> {
    let scratch = Scratch::of(project);
    Ok(event.touches()?.iter().filter(move |touch| touch.changes() && !scratch.holds(touch)))
}

fn quoted(paths: &BTreeSet<impl AsRef<str>>) -> String {
    let named = Vec::from_iter(paths.iter().take(NAMED).map(AsRef::as_ref));
    format!("`{}`{}", named.join("`, `"), if paths.len() > NAMED { " and more" } else { "" })
}
