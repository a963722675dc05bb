//! The parts of a call that some exceptions are for.

use std::path::Path;

use tenter_core::config::Except;
use tenter_core::paths;
use tenter_facts::{Facts, Parts, Touch, is_stream};

use super::pattern::Pattern;
use crate::event_context::EventContext;
use crate::workspace::Workspace;

pub enum Covered {
    Nothing,
    /// With the facts of the rest.
    Part(Facts),
    All,
}

pub fn covered(exceptions: &[&Except], event_context: &EventContext) -> Covered {
    let (Some(tool), workspace) = (&event_context.event.tool, &*event_context.workspace) else {
        return Covered::Nothing;
    };
    if exceptions.iter().filter_map(|except| except.tool.as_ref()).any(|name| fast_glob::glob_match(name, &tool.name)) {
        return Covered::All;
    }
    let Ok(facts) = event_context.facts() else { return Covered::Nothing };
    let mut parts = Parts::default();
    for text in exceptions.iter().filter_map(|except| except.command.as_ref()) {
        parts.commands.extend(Pattern::parse(text, workspace).iter().flat_map(|it| it.commands_in(facts, workspace)));
    }
    let mut left = Vec::new();
    let mut emptied = Vec::new();
    for (index, touch) in facts.touches.iter().enumerate().filter(|(_, touch)| !is_stream(&touch.as_named)) {
        if covers_touch(exceptions, touch, workspace) {
            parts.touches.insert(index);
            emptied.extend(touch.command);
        } else {
            left.push(touch.command);
        }
    }
    // A command all of whose files are excepted is excepted itself.
    left.sort_unstable();
    parts.commands.extend(emptied.into_iter().filter(|command| left.binary_search(&Some(*command)).is_err()));
    match parts {
        _ if parts.is_empty() => Covered::Nothing,
        _ if parts.commands.len() == facts.commands.len() && (left.is_empty() || !facts.commands.is_empty()) => {
            Covered::All
        }
        _ => Covered::Part(facts.without(&parts)),
    }
}

/// It goes by where the touch leads, so that a link in an excepted folder carries the exception nowhere.
fn covers_touch(exceptions: &[&Except], touch: &Touch, workspace: &Workspace) -> bool {
    let covers = |pattern: &String| match &touch.relative {
        _ if pattern.starts_with('~') || paths::is_rooted(pattern) => holds(&workspace.resolve(pattern), &touch.path),
        Some(relative) => holds(pattern, relative),
        None => false,
    };
    touch.literal && exceptions.iter().filter_map(|except| except.path.as_ref()).any(covers)
}

/// For the path of a finding, which counts from the project's root.
pub fn covers_named(exceptions: &[&Except], path: &str, workspace: &Workspace) -> bool {
    let whole =
        |path: &str| paths::text(&paths::tidy(&workspace.places.expand(&workspace.project.root, Path::new(path))));
    let covers = |pattern: &String| holds(pattern, path) || holds(&whole(pattern), &whole(path));
    exceptions.iter().filter_map(|except| except.path.as_ref()).any(covers)
}

fn holds(pattern: &str, path: &str) -> bool {
    let pattern = pattern.strip_prefix("./").unwrap_or(pattern).trim_end_matches('/');
    let (pattern, path) = (paths::folded(if pattern == "." { "" } else { pattern }), paths::folded(path));
    let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]).chain([&*path]);
    Path::new(&*path).starts_with(&*pattern) || folders.any(|folder| fast_glob::glob_match(&*pattern, folder))
}
