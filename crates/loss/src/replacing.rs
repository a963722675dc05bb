//! Telling a file that is written anew from one that is edited by being written whole.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use tenter_core::disk::MEGABYTE;
use tenter_facts::{Access, Facts, Touch};

use crate::content;
use crate::steps;
use crate::survey::{Stake, Survey};

/// A larger file is not compared line by line.
const TEXT_LIMIT: u64 = 16 * MEGABYTE;

#[derive(Clone)]
pub enum Replacement {
    Unknown,
    Text(Arc<str>),
    /// A copy of this file.
    File(PathBuf),
}

impl Replacement {
    pub fn of(touch: &Touch, facts: &Facts) -> Self {
        // In `cat a - > a`, the shell empties the file first.
        let is_read = facts.touches.iter().any(|it| it.command == touch.command && reads(it, &touch.path));
        touch.new_text.clone().filter(|_| !is_read).map_or(Self::Unknown, Self::Text)
    }
}

/// As in `sort a > b && mv b a`: an earlier command makes the source out of the target.
pub fn is_made_from_itself(touch: &Touch, facts: &Facts) -> bool {
    let Some(source) = &touch.source else { return false };
    let earlier = facts.touches.iter().filter(|it| it.command < touch.command);
    let writers = earlier.filter(|it| writes(it, Path::new(&source.path.text))).filter_map(|it| it.command);
    let (mut pending, mut seen) = (Vec::from_iter(writers), BTreeSet::new());
    let name = touch.path.rsplit('/').next();
    while let Some(index) = pending.pop() {
        let command = &facts.commands[index as usize];
        // What git prints of a file is not the working file.
        let is_git = steps::invocation(facts, Some(index)).is_some_and(|call| call.program == "git");
        let is_read = facts.touches.iter().any(|it| it.command == Some(index) && reads(it, &touch.path));
        let is_unknown = steps::invocation(facts, Some(index)).is_some_and(|call| !call.parsed.is_known());
        let is_named = is_unknown && command.argv[1..].iter().any(|word| word.text.rsplit('/').next() == name);
        if !is_git && (is_read || is_named) {
            return true;
        }
        pending.extend(command.fed_by.iter().filter(|feeder| seen.insert(**feeder)));
    }
    false
}

pub fn writes(touch: &Touch, path: &Path) -> bool {
    touch.access == Access::Write && Path::new(&touch.path) == path
}

fn reads(touch: &Touch, path: &str) -> bool {
    touch.access == Access::Read && touch.path == path
}

impl Survey<'_> {
    /// Whether the new text keeps the lines that git does not hold. Text that the session wrote need keep only most.
    pub fn is_edit(&self, path: &Path, stake: &Stake) -> bool {
        let (new, is_sessions) = match &stake.replacement {
            Some(Replacement::Text(text)) => (text.as_bytes().to_vec(), true),
            Some(Replacement::File(source)) => {
                let is_sessions = source.symlink_metadata().is_ok_and(|metadata| self.ages.was_written(&metadata));
                (content::read(source, TEXT_LIMIT).unwrap_or_default(), is_sessions)
            }
            Some(Replacement::Unknown) | None => return false,
        };
        let Ok(old) = content::read(path, TEXT_LIMIT) else { return false };
        let (mut own, new_lines) = (lines(&old), lines(&new));
        if old == new || (!new_lines.is_empty() && own.is_subset(&new_lines) && stake.held.is_empty()) {
            return true;
        }
        // The agent cannot read a secret file, so what it leaves out it has not chosen to.
        if own.is_disjoint(&new_lines) || (!own.is_subset(&new_lines) && (self.ground.is_secret)(path)) {
            return false;
        }
        let held = stake.repository.as_ref().zip(stake.held.first());
        let held = held.and_then(|(repository, id)| repository.ask(["cat-file", "blob", id]).ok()).unwrap_or_default();
        let held_lines = lines(&held);
        own.retain(|line| !held_lines.contains(line));
        let kept = own.intersection(&new_lines).count();
        new != held && (kept == own.len() || (is_sessions && kept * 2 > own.len()))
    }
}

fn lines(text: &[u8]) -> BTreeSet<&[u8]> {
    text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}
