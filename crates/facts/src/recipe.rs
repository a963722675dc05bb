//! A file's text after a write. There is none wherever two harnesses would give different texts, or one would guess.

use std::path::Path;

use crate::{Access, Facts, Hunk, Recipe, Replacement, Touch, Writing};

pub const TEXT_LIMIT: usize = 4 << 20;
/// How many bytes the edits to one file may search in all.
const WORK_LIMIT: usize = 256 << 20;
const BOM: char = '\u{feff}';

/// The recipe of the touch at this index, if nothing else in the call may change that file or the one it comes from.
pub fn undisturbed(facts: &Facts, index: usize) -> Option<&Recipe> {
    let touch = facts.touches.get(index).filter(|touch| facts.complete && touch.literal && !touch.glob)?;
    let recipe = touch.recipe.as_deref()?;
    let others = || facts.touches.iter().filter(|other| !only_makes_folder(other, facts));
    let changes_to = |path: &str| others().filter(|other| may_change(other, path)).count();
    // Each of these has one change that is this write's own: the write itself, or the delete of a move.
    let mut paths = [&touch.path, &touch.as_named].into_iter().chain(touch.source.as_ref().map(|it| &it.path.text));
    paths.all(|path| changes_to(path) == 1).then_some(recipe)
}

fn only_makes_folder(touch: &Touch, facts: &Facts) -> bool {
    let Some(command) = touch.command.filter(|_| touch.writing == Writing::Edits) else { return false };
    let call = facts.invocations.get(facts.invocations.partition_point(|call| call.command < command));
    call.is_some_and(|call| call.program == "mkdir")
}

/// Letter case is ignored, as the file system may ignore it.
fn may_change(touch: &Touch, path: &str) -> bool {
    let covers = |own: &String| {
        let start = path.get(..own.len()).filter(|start| start.eq_ignore_ascii_case(own));
        // Even without being recursive, a write or a delete may replace a link to a folder above the file.
        start.is_some() && (path.len() == own.len() || own.ends_with('/') || path[own.len()..].starts_with('/'))
    };
    let is_vague = !touch.literal || touch.glob || !Path::new(&touch.path).has_root();
    touch.access != Access::Read && (is_vague || covers(&touch.path) || covers(&touch.as_named))
}

/// `before` is none if there is no file.
pub fn apply(recipe: &Recipe, before: Option<&str>) -> Option<String> {
    let after = match recipe {
        Recipe::Bytes(text) => text.to_string(),
        Recipe::Text(_) if before.is_some_and(|old| old.contains('\r') || old.starts_with(BOM)) => return None,
        Recipe::Text(text) => text.to_string(),
        Recipe::Append(text) => [before.unwrap_or_default(), text].concat(),
        Recipe::Replacements(edits) => replaced(before, edits)?,
        Recipe::Hunks(hunks) => patched(before?, hunks)?,
    };
    (after.len() <= TEXT_LIMIT).then_some(after)
}

fn replaced(before: Option<&str>, edits: &[Replacement]) -> Option<String> {
    let before = match (before, edits) {
        (None, [Replacement { old, new, .. }]) if old.is_empty() => return Some(new.clone()),
        _ => before?,
    };
    // The tools match with plain line ends, and give the file its own back.
    let mut text = before.replace("\r\n", "\n");
    let has_crlf = text.len() != before.len();
    if text.contains('\r') || (has_crlf && text.replace('\n', "\r\n") != before) {
        return None;
    }
    let mut work = 0;
    for edit in edits {
        work += text.len();
        text = replace(&text, edit).filter(|_| work <= WORK_LIMIT)?;
    }
    Some(if has_crlf { text.replace('\n', "\r\n") } else { text })
}

fn replace(text: &str, Replacement { old, new, everywhere }: &Replacement) -> Option<String> {
    if old.is_empty() || [old, new].iter().any(|part| part.contains(['\r', BOM])) {
        return None;
    }
    let count = if *everywhere { text.matches(old).count() } else { only_place(text, old).map(|_| 1)? };
    // Claude Code then takes the end of the line too, and the others leave it.
    let empties_a_line_end = new.is_empty() && !old.ends_with('\n') && text.contains(&format!("{old}\n"));
    if count == 0 || empties_a_line_end || count.saturating_mul(new.len()) > TEXT_LIMIT {
        return None;
    }
    let after = text.replace(old, new);
    // Gemini CLI ends a file as it ended before.
    (after.ends_with('\n') == text.ends_with('\n')).then_some(after)
}

fn patched(before: &str, hunks: &[Hunk]) -> Option<String> {
    if hunks.is_empty() || before.contains('\r') || hunks.len().saturating_mul(before.len()) > WORK_LIMIT {
        return None;
    }
    let (mut text, mut done) = (before.to_owned(), 0);
    for Hunk { after_line, old, new, is_at_end } in hunks {
        // Hermes looks for the lines as plain text anywhere, and Codex for whole lines after the last hunk.
        let start = only_place(&text, old.strip_suffix('\n')?)?;
        let passed = text.get(done..start)?;
        let is_whole = (start == 0 || text[..start].ends_with('\n')) && text[start..].starts_with(old);
        let is_placed = after_line.as_deref().is_none_or(|line| comes_first_in(passed, &text[start..], line))
            && (!is_at_end || start + old.len() == text.len());
        if !is_whole || !is_placed || new.is_empty() {
            return None;
        }
        text.replace_range(start..start + old.len(), new);
        done = start + new.len();
    }
    // Codex ends a file with one line end, whatever it had.
    (text.ends_with('\n') && !text.ends_with("\n\n")).then_some(text)
}

/// Whether the line is found among those passed. Its indent counts for nothing, unless a later line has the very same.
fn comes_first_in(passed: &str, rest: &str, wanted: &str) -> bool {
    let is_same = |line: &str| line.trim_end() == wanted.trim_end();
    passed.lines().any(|line| line == wanted)
        || (passed.lines().any(|line| line.trim() == wanted.trim()) && !rest.lines().any(is_same))
}

fn only_place(text: &str, part: &str) -> Option<usize> {
    text.find(part).filter(|first| text.rfind(part) == Some(*first))
}
