//! Removing trees of files.

use tenter_sdk::prelude::*;

use super::{Case, as_found};
use crate::findings::quote;
use crate::places::{Location, has_file_extension, is_remote_temp};

/// What these delete lives on elsewhere, is empty, or is judged by another rule.
const JUDGED_APART: [&str; 11] =
    ["mv", "zmv", "git", "rename", "rmdir", "trash", "trash-put", "gio", "tar", "zip", "rsync"];

pub fn known_tree(case: &Case<'_>) -> Vec<String> {
    if case.touch().literal && loses_tree(case) { as_found(case) } else { Vec::new() }
}

pub fn unknown_tree(case: &Case<'_>) -> Vec<String> {
    if !case.touch().literal && loses_tree(case) { as_found(case) } else { Vec::new() }
}

fn loses_tree(case: &Case<'_>) -> bool {
    let (touch, program) = (case.touch(), case.found.call.map_or("", |call| &call.program));
    let reaches_a_tree = (touch.recursive && !is_one_file(touch)) || (touch.glob && touch.path.contains("**"));
    if !reaches_a_tree
        || JUDGED_APART.contains(&program)
        || finds_only_empty(case)
        || is_move(case)
        || goes_to_trash(case)
    {
        return false;
    }
    // `find` takes only some of what a folder holds.
    if program != "find" && case.places.is_temp_folder(&touch.path) {
        return true;
    }
    if case.is_remote() {
        return !case.places.holds_disposable(&Location { path: touch.path.clone(), is_remote: true });
    }
    !case.places.touch_is_disposable(touch)
}

/// `rm -rf a.py` is `rm a.py`. Outside the project, `next.js` may well be another project.
fn is_one_file(touch: &Touch) -> bool {
    touch.literal && !touch.glob && touch.relative.as_deref().is_some_and(has_file_extension)
}

/// Inline code that moves a folder shows as a delete and then a write of a tree somewhere else.
fn is_move(case: &Case<'_>) -> bool {
    let (delete, touches) = (case.touch(), case.event.touches().unwrap_or_default());
    let next = touches.element_offset(delete).and_then(|index| touches.get(index + 1));
    next.is_some_and(|next| {
        next.access == Access::Write && next.recursive && next.command == delete.command && next.path != delete.path
    })
}

/// What Finder deletes can be put back, unless the script empties the Trash too.
fn goes_to_trash(case: &Case<'_>) -> bool {
    let command = case.event.command_of(case.touch()).filter(|command| command.program() == "osascript");
    command.is_some_and(|command| {
        let texts = command.argv.iter().map(|word| word.text.as_str()).chain(command.stdin.as_deref());
        let script = String::from_iter(texts).to_ascii_lowercase();
        !script.contains("system events") && !script.contains("empty")
    })
}

fn finds_only_empty(case: &Case<'_>) -> bool {
    case.found.call.is_some_and(|call| {
        let has_other_branch = || call.has("-o") || call.has("-not") || call.operand_texts().any(|word| word == "!");
        call.program == "find" && call.has("-empty") && !has_other_branch()
    })
}

pub fn rsync_destination(case: &Case<'_>) -> Vec<String> {
    let [_, .., destination] = &case.call().operands[..] else { return Vec::new() };
    let destination = &destination.word.text;
    // A `dist` folder on a server is a live site, not a build artefact.
    let is_disposable =
        match destination.split_once(':').filter(|(host, _)| !host.contains('/') && !path::is_absolute(destination)) {
            Some((_, path)) => is_remote_temp(path),
            None => case.places.holds_disposable(&case.locate(destination)),
        };
    if is_disposable { Vec::new() } else { vec![format!("`rsync --delete` to {}", quote(destination))] }
}

/// Passes a sync from a bucket to a local temp or build folder.
pub fn bucket_destination(case: &Case<'_>) -> Vec<String> {
    let is_harmless = case.call().operands.windows(2).any(|pair| {
        let (source, destination) = (&pair[0].word.text, &pair[1].word.text);
        source.contains("://")
            && !destination.contains("://")
            && case.places.holds_disposable(&case.locate(destination))
    });
    if is_harmless { Vec::new() } else { as_found(case) }
}
