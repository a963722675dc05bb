//! The files and folders that a pattern matches now.

use std::path::{Path, PathBuf};
use std::time::Instant;

use tenter_core::paths::folded;
use tenter_disposable::Sign;
use tenter_facts::Word;

use crate::Ground;

const MARKS: [char; 3] = ['*', '?', '['];

pub struct Expansion<'a> {
    pub ground: Ground<'a>,
    /// A shell's `*` skips names that start with a dot, and that of `find` does not.
    pub sees_hidden: bool,
    pub deadline: Instant,
}

impl Expansion<'_> {
    /// A plain path stands for itself, whether or not it exists. `None` if time runs out.
    pub fn of(&self, word: &Word) -> Option<Vec<PathBuf>> {
        if !word.glob {
            return Some(vec![word.text.clone().into()]);
        }
        // A folder that exists is no pattern, whatever its name holds.
        let pattern = Path::new(&word.text);
        let start = pattern.ancestors().skip(1).find(|folder| folder.is_dir())?;
        let names = Vec::from_iter(pattern.strip_prefix(start).ok()?.iter().filter_map(|name| name.to_str()));
        let mut found = Vec::new();
        let mut pending = vec![(start.to_owned(), &names[..])];
        while let Some((path, rest)) = pending.pop() {
            if Instant::now() > self.deadline {
                return None;
            }
            match rest {
                [] if path.symlink_metadata().is_ok() => found.push(path),
                [] => {}
                [name, further @ ..] if !name.contains(MARKS) => pending.push((path.join(name), further)),
                ["**", further @ ..] => {
                    pending.extend(self.folders_in(&path).map(|folder| (folder, rest)));
                    pending.push((path, further));
                }
                [name, further @ ..] => {
                    let sees_hidden = self.sees_hidden || name.starts_with('.') || names.contains(&"**");
                    pending.extend(matching(&path, name, sees_hidden).map(|entry| (entry, further)));
                }
            }
        }
        found.sort();
        Some(found)
    }

    /// Those that could hold something that matters.
    fn folders_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path());
        folders.filter(|folder| !folder.ends_with(".git") && self.ground.last_folder_sign(folder) != Some(Sign::Sure))
    }
}

fn matching(folder: &Path, pattern: &str, sees_hidden: bool) -> impl Iterator<Item = PathBuf> {
    // The shell has expanded the braces that it would, and a leading `!` is part of the name.
    let escape = if pattern.starts_with('!') { "\\" } else { "" };
    let pattern = format!("{escape}{}", folded(pattern).replace('{', "\\{"));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_match = move |name: &str| (sees_hidden || !name.starts_with('.')) && fast_glob::glob_match(&pattern, name);
    entries.filter(move |entry| is_match(&folded(&entry.file_name().to_string_lossy()))).map(|entry| entry.path())
}
