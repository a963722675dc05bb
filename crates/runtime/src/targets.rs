//! A call's targets, gathered from its commands, its tool's input and the agents' settings.

use std::path::Path;

use tenter_core::named_enum;
use tenter_facts::targets::{self, Target};
use tenter_facts::{Access, Facts};
use tenter_harness::{inputs, servers};

use crate::event_context::EventContext;
use crate::view::Change;

named_enum! {
    /// Those that need no grant. `wit/hook.wit` says what each is.
    pub enum TargetKind {
        Host = "host",
        Package = "package",
        Server = "server",
        AddedServer = "added-server",
    }
}

/// Empty if the call cannot be parsed.
pub fn of(kind: TargetKind, event_context: &EventContext) -> Vec<Target> {
    let EventContext { event, workspace, .. } = event_context;
    let (Ok(facts), Some(tool)) = (event_context.facts(), &event.tool) else { return Vec::new() };
    let folders = servers::Folders { home: &workspace.places.home, root: &workspace.project.root };
    match kind {
        TargetKind::Host => [targets::hosts(facts), inputs::hosts(tool)].concat(),
        TargetKind::Package => targets::packages(facts),
        TargetKind::Server => Vec::from_iter(servers::called(event, folders)),
        TargetKind::AddedServer => [targets::added_servers(facts), written(facts, event_context, folders)].concat(),
    }
}

/// The servers that the call adds to a settings file or changes there. Text that cannot be foreseen may add any.
fn written(facts: &Facts, event_context: &EventContext, folders: servers::Folders<'_>) -> Vec<Target> {
    let mut added = Vec::new();
    for (index, touch) in facts.touches.iter().enumerate().filter(|(_, touch)| touch.access == Access::Write) {
        let mut names = [&touch.as_named, &touch.path].into_iter().map(Path::new);
        let Some(file) = names.find(|file| servers::is_listing(file, folders)) else { continue };
        let Some(Change { before, after, .. }) = Change::of(event_context, index) else { continue };
        let [before, after] = [before, after].map(|text| servers::listed_in(file, &text?));
        let Some(after) = after else {
            added.push(Target { command: touch.command, ..Target::unknown("") });
            continue;
        };
        let before = before.unwrap_or_default();
        let new = after.into_iter().filter(|(key, table)| before.get(key) != Some(table));
        added.extend(new.map(|((_, name), _)| Target { command: touch.command, ..Target::named(name) }));
    }
    added
}
