//! The files that an action is given. All paths count from the project's root.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tenter_core::config::{Action, Texts};
use tenter_core::event::{EventName, Outcome, ToolKind};
use tenter_core::{paths, watchdog};
use tenter_facts::{Access, Word};
use tenter_loss::Expansion;
use tenter_loss::questions::Questions;

use crate::sandbox::EventContext;

const LISTING_TIME: Duration = Duration::from_secs(6);

/// What the call writes or deletes inside the project. A link that leads out of it does not count.
pub fn written_by_call(event_context: &EventContext) -> Vec<PathBuf> {
    let EventContext { event, workspace, .. } = event_context;
    let (Some(tool), Ok(facts)) = (&event.tool, event_context.facts()) else { return Vec::new() };
    let mut touches = facts.touches.iter().filter(|touch| touch.access != Access::Read && touch.literal).peekable();
    // A command may write a file and fail afterwards, but a file tool that fails has written nothing.
    if touches.peek().is_none() || (tool.kind != ToolKind::Shell && tool.outcome.get() == Outcome::Failed) {
        return Vec::new();
    }
    let mut files = BTreeSet::new();
    workspace.with_ground(|ground| {
        let expansion = Expansion { ground, sees_hidden: false, deadline: Instant::now() + LISTING_TIME };
        for touch in touches {
            let word = Word { text: touch.path.clone(), literal: true, glob: touch.glob };
            files.extend(expansion.of(&word).unwrap_or_default().iter().filter_map(|it| inside(it, event_context)));
        }
    });
    files.into_iter().collect()
}

/// What git finds, which includes what scripts wrote, and what the calls named, which needs no repository.
pub fn changed_in_session(event_context: &EventContext, named: Vec<PathBuf>) -> Vec<PathBuf> {
    let project = &event_context.workspace.project;
    watchdog::wake();
    let git = Questions::about(project, Instant::now() + LISTING_TIME);
    let found = git.and_then(|git| git.session_changes(event_context.session().as_ref())).unwrap_or_default();
    let all = found.into_iter().chain(named.iter().map(|file| project.root.join(file)));
    BTreeSet::from_iter(all.filter_map(|file| inside(&file, event_context))).into_iter().collect()
}

fn inside(file: &Path, event_context: &EventContext) -> Option<PathBuf> {
    let project = &event_context.workspace.project;
    let relative = project.resolve(file).strip_prefix(&project.root).ok()?.to_owned();
    (!relative.iter().any(|name| name == ".git") && !file.is_dir()).then_some(relative)
}

/// `None` if the action has nothing to do. A deleted file is a reason to run tests, and nothing to give a formatter.
pub fn choose(action: &Action, changed: &[PathBuf], event_context: &EventContext) -> Option<Vec<PathBuf>> {
    let globs = action.table.when.as_ref().and_then(|when| when.paths.as_ref());
    let mut matching = changed.iter().filter(|file| globs.is_none_or(|globs| covers(globs, file))).peekable();
    matching.peek()?;
    let is_to_come = event_context.event.name == EventName::PreTool || event_context.event.is_replayed;
    let root = &event_context.workspace.project.root;
    let files = Vec::from_iter(matching.filter(|file| is_to_come || root.join(file).is_file()).cloned());
    (!files.is_empty() || !action.takes_files()).then_some(files)
}

/// A glob with no `/` counts at any depth, and a folder includes its files.
pub fn covers(globs: &Texts, file: &Path) -> bool {
    let file = paths::text(file);
    globs.takes(|glob| {
        let is_anchored = glob.trim_end_matches('/').contains('/');
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let fits = |name: &str| name == glob || fast_glob::glob_match(glob, name);
        if is_anchored {
            file.match_indices('/').any(|(end, _)| fits(&file[..end])) || fits(&file)
        } else {
            glob == "." || file.split('/').any(fits)
        }
    })
}
