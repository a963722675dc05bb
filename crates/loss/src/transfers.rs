//! The copies and moves of a call, by which a file's contents get another name.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tenter_facts::{Access, Facts, Touch};

use crate::expand::Expansion;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Transfer {
    #[serde(skip)]
    pub command: Option<u32>,
    pub from: PathBuf,
    pub to: PathBuf,
    pub is_moved: bool,
}

impl Transfer {
    /// Where a path in the source ends up.
    pub fn forward(&self, path: &Path) -> Option<PathBuf> {
        rebased(path, &self.from, &self.to)
    }

    /// Where a path in the target comes from.
    pub fn backward(&self, path: &Path) -> Option<PathBuf> {
        rebased(path, &self.to, &self.from)
    }

    /// False if the folder that it needs is neither there nor made by the call.
    pub fn can_succeed(&self, facts: &Facts) -> bool {
        let Some(folder) = self.to.parent() else { return false };
        let makes_it = |touch: &Touch| touch.command < self.command && Path::new(&touch.path).starts_with(folder);
        folder.is_dir() || facts.touches.iter().any(|touch| touch.access == Access::Write && makes_it(touch))
    }
}

pub fn rebased(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(old).ok()?;
    Some(if rest.as_os_str().is_empty() { new.to_owned() } else { new.join(rest) })
}

/// Those of one write, as far as both ends are known.
pub fn of_touch(touch: &Touch, expansion: &Expansion<'_>) -> Vec<Transfer> {
    let Some(source) = touch.source.as_ref().filter(|source| source.path.literal && touch.literal) else {
        return Vec::new();
    };
    let target = Path::new(&touch.path);
    let transfer = |from: PathBuf, to| Transfer { command: touch.command, from, to, is_moved: source.is_moved };
    if !touch.glob && !source.path.glob {
        return vec![transfer(source.path.text.clone().into(), target.to_owned())];
    }
    // As in `mv *.txt old/`, where each file keeps its name.
    let Some(folder) = target.parent().filter(|_| target.file_name() == Path::new(&source.path.text).file_name())
    else {
        return Vec::new();
    };
    let sources = expansion.of(&source.path).unwrap_or_default().into_iter();
    sources
        .filter_map(|from| Some((folder.join(from.file_name()?), from)))
        .map(|(to, from)| transfer(from, to))
        .collect()
}
