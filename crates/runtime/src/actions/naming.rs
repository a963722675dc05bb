//! The action that a guest means by a name.

use std::path::PathBuf;

use tenter_core::config::{Action, Layer};

use super::{Due, files};
use crate::event_context::EventContext;

/// That of the guest's own layer or the nearest higher one, so that a lower layer cannot put another in its place.
/// Failing those, the nearest lower one's: a person's gate may ask for each project's own `tests`.
pub fn named<'a>(name: &str, layer: Layer, all: &'a [Action]) -> Option<(usize, &'a Action)> {
    let candidates = || all.iter().enumerate().filter(|(_, action)| action.name == name);
    candidates().rfind(|(_, action)| action.layer <= layer).or_else(|| candidates().next())
}

/// `None` if it takes files, and the session has changed none for it. Its `when` counts only to choose those.
pub fn due_by_name(
    index: usize,
    event_context: &EventContext,
    written_earlier: impl FnOnce() -> Vec<PathBuf>,
) -> Option<Due> {
    let workspace = &event_context.workspace;
    let (action, mut files) = (&workspace.config.actions[index], Vec::new());
    if action.takes_files() {
        let mut changed = files::changed_in_session(event_context, written_earlier());
        changed.retain(|file| file.is_file());
        files = files::choose(action, &changed, &workspace.project.root, event_context)?;
    }
    Some(Due {
        index,
        event: event_context.event.name,
        root: workspace.project.root.clone(),
        files,
        calls: Vec::new(),
        waits_for_trust: false,
        is_only_named: true,
    })
}
