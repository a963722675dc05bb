//! The conditions of an interest that one touch must meet.

use std::path::Path;

use tenter_core::guest::Condition;
use tenter_core::paths;
use tenter_facts::{Facts, Touch, is_stream};

use super::{all_hold, has_any_kind, holds_token, is_glob};
use crate::event_context::EventContext;
use crate::workspace::Workspace;

pub fn meet(interest: &[Condition], facts: &Facts, event_context: &EventContext) -> bool {
    if !has_any_kind(interest, &["access", "shape", "secret", "path", "place"]) {
        return true;
    }
    let workspace = &*event_context.workspace;
    let mut touches = Vec::from_iter(facts.touches.iter().chain(&facts.remote_touches).enumerate());
    touches.retain(|(_, touch)| {
        all_hold(interest, "access", |access| touch.access.name() == access)
            && all_hold(interest, "shape", |shape| has_shape(touch, shape))
    });
    touches.retain(|&(index, touch)| all_hold(interest, "secret", |sign| is_secret(touch, index, sign, event_context)));
    // Patterns and places are resolved only if a touch is left, and only once for all of them.
    for condition in interest.iter().filter(|it| matches!(it.kind, "path" | "place")) {
        if condition.kind == "place" {
            touches.retain(|(_, touch)| !is_stream(&touch.as_named));
        }
        if touches.is_empty() {
            break;
        }
        if condition.kind == "place" {
            let places = condition.any_of().flat_map(|name| workspace.place(name));
            let places = Vec::from_iter(places.map(|place| paths::text(&place).to_ascii_lowercase()));
            touches.retain(|(_, touch)| may_reach_place(touch, &places));
        } else {
            let patterns = Vec::from_iter(condition.any_of().map(|pattern| resolved(pattern, workspace)));
            touches.retain(|(_, touch)| patterns.iter().any(|pattern| may_reach(touch, pattern)));
        }
    }
    !touches.is_empty()
}

fn has_shape(touch: &Touch, shape: &str) -> bool {
    match shape {
        "tree" => touch.recursive,
        "pattern" => touch.glob,
        _ => true,
    }
}

fn is_secret(touch: &Touch, index: usize, sign: &str, event_context: &EventContext) -> bool {
    match sign {
        "path" => {
            let homes = [paths::text(&event_context.workspace.places.home).to_lowercase()];
            let kind =
                |path: &str| tenter_secrets::paths::of_read(&path.to_lowercase(), &homes, touch.glob, touch.recursive);
            kind(&touch.path).is_some() || (touch.as_named != touch.path && kind(&touch.as_named).is_some())
        }
        "token" => touch.new_text.as_deref().is_some_and(holds_token),
        "content" => !event_context.credentials(index).is_empty(),
        "prompt" | "output" => false,
        _ => true,
    }
}

fn may_reach_place(touch: &Touch, places: &[String]) -> bool {
    let overlaps_one = |path: &String| {
        let path = path.to_ascii_lowercase();
        let start = if touch.glob { fixed_start(&path) } else { &path };
        places.iter().any(|place| overlap(start, place))
    };
    !Path::new(&touch.path).has_root() || [&touch.path, &touch.as_named].into_iter().any(overlaps_one)
}

/// As `project.resolve` gives it, unless it counts from the project's root.
fn resolved(pattern: &str, workspace: &Workspace) -> String {
    if !pattern.starts_with('~') && !paths::is_rooted(pattern) {
        return pattern.to_owned();
    }
    workspace.resolve(pattern)
}

fn may_reach(touch: &Touch, pattern: &str) -> bool {
    let own = if paths::is_rooted(pattern) { Some(&touch.path) } else { touch.relative.as_ref() };
    let Some(own) = own.map(|own| paths::folded(own)) else { return false };
    let (own, pattern) = (&*own, &*paths::folded(pattern));
    let pattern = pattern.strip_suffix("/**").unwrap_or(pattern).trim_end_matches('/');
    if touch.glob || touch.recursive {
        return overlap(fixed_start(own), fixed_start(pattern));
    }
    let mut folders = own.match_indices('/').map(|(at, _)| &own[..at]).chain([own]);
    Path::new(own).starts_with(pattern)
        || (is_glob(pattern) && folders.any(|path| fast_glob::glob_match(pattern, path)))
}

/// The leading folders that hold no wildcard.
fn fixed_start(path: &str) -> &str {
    match path.find(['*', '?', '[', '{', '\\']) {
        Some(mark) => &path[..path[..mark].rfind('/').map_or(0, |slash| slash + 1)],
        None => path,
    }
}

/// Whether one path lies in the other.
fn overlap(one: &str, other: &str) -> bool {
    Path::new(one).starts_with(other) || Path::new(other).starts_with(one)
}
