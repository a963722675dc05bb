//! The files that an action is given.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tenter_core::config::{Action, List};
use tenter_core::event::{EventName, Outcome, ToolKind};
use tenter_core::project::Project;
use tenter_core::{paths, watchdog};
use tenter_facts::{Access, Word};
use tenter_loss::Expansion;
use tenter_loss::questions::Questions;

use crate::event_context::EventContext;

const LISTING_TIME: Duration = Duration::from_secs(6);

/// What the call writes or deletes in the project and its worktrees, by absolute path. A link that leads out of it does not count.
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
            files
                .extend(expansion.of(&word).unwrap_or_default().iter().filter_map(|it| inside(it, &workspace.project)));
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
    BTreeSet::from_iter(found.into_iter().chain(named).filter_map(|file| inside(&file, project))).into_iter().collect()
}

fn inside(file: &Path, project: &Project) -> Option<PathBuf> {
    let file = project.resolve(file);
    let is_gits = file.strip_prefix(root_of(&file, project)?).ok()?.iter().any(|name| name == ".git");
    (!is_gits && !file.is_dir()).then_some(file)
}

/// The project's root in the worktree that holds this path. One worktree may lie inside another.
pub fn root_of<'a>(path: &Path, project: &'a Project) -> Option<&'a Path> {
    project.roots.iter().chain([&project.root]).filter(|root| path.starts_with(root)).max().map(PathBuf::as_path)
}

/// Those of this worktree, from its root. `None` if the action has nothing to do. A deleted file is a reason to run
/// tests, and nothing to give a formatter.
pub fn choose(action: &Action, changed: &[PathBuf], root: &Path, event_context: &EventContext) -> Option<Vec<PathBuf>> {
    let EventContext { event, workspace, .. } = event_context;
    let globs = action.table.when.as_ref().and_then(|when| when.paths.as_ref());
    let own = changed.iter().filter(|file| root_of(file, &workspace.project) == Some(root));
    let own = own.filter_map(|file| file.strip_prefix(root).ok());
    let mut matching = own.filter(|file| globs.is_none_or(|globs| covers(globs, file))).peekable();
    matching.peek()?;
    let is_to_come = event.name == EventName::PreTool || event.is_replayed;
    let files = Vec::from_iter(matching.filter(|file| is_to_come || root.join(file).is_file()).map(Path::to_owned));
    (!files.is_empty() || !action.takes_files()).then_some(files)
}

/// A glob with no `/` counts at any depth, and a folder includes its files.
pub fn covers(globs: &List<String>, file: &Path) -> bool {
    let file = paths::folded(&paths::text(file)).into_owned();
    globs.takes(|glob| {
        let glob = paths::folded(glob);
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
