//! What git's index says of the working files under some paths.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use tenter_core::git::Failure;

use crate::listings::State;
use crate::repository::{Answer, MAX_PATHSPECS, Repository, id};

/// So many clean files go into a copy beside what is lost, so that a folder comes back whole.
pub const MAX_COMPANIONS: usize = 2_000;
/// The size of an index of about 5,000 files.
const LARGE_INDEX: u64 = 400_000;
const SUBMODULE: &[u8] = b"160000";

/// A file that it says nothing of is ignored.
pub type Index = BTreeMap<PathBuf, Indexed>;

pub enum Indexed {
    Clean,
    /// It differs from these contents, or git has been told not to look.
    MayDiffer(Option<String>),
    Untracked,
    /// A folder with nothing but clean files in it, at any depth. They are not listed.
    CleanFolder,
}

impl Repository {
    /// Unlike `status`, it names the clean files too, so a name in another letter case never passes for one of them.
    pub fn index(&self, paths: &[&Path]) -> Answer<Index> {
        let is_large = self.checkout.git_dir.join("index").metadata().is_ok_and(|it| it.len() > LARGE_INDEX);
        if is_large && paths.len() <= MAX_PATHSPECS && paths.iter().all(|path| path.is_dir()) {
            return self.index_by_folders(paths);
        }
        let listed = self.list_files(&["--modified", "--others", "--exclude-standard"], paths)?;
        // A modified file has a second record, which replaces its first.
        Ok(listed.split_str("\0").filter_map(entry).map(|(name, state)| (self.locate(name), state)).collect())
    }

    /// It takes a second start of git, but `status` looks at the files on several threads, and most need no visit.
    fn index_by_folders(&self, folders: &[&Path]) -> Answer<Index> {
        let status = || self.status(self.top(), &self.pathspecs(folders), true);
        let (changed, listed) = std::thread::scope(|scope| {
            let listing = std::thread::Builder::new().spawn_scoped(scope, || self.list_files(&[], folders));
            let changed = status()?;
            Ok((changed, listing.ok().and_then(|thread| thread.join().ok()).ok_or(Failure::Refused)??))
        })?;
        let entries = || listed.split_str("\0").filter_map(entry);

        let changed_names = Vec::from_iter(changed.iter().map(|file| self.name_of(&file.path)));
        let unchecked = entries().filter(|(_, state)| !matches!(state, Indexed::Clean)).map(|(name, _)| name);
        let mut unclean = HashSet::new();
        for mut name in changed_names.iter().map(Vec::as_slice).chain(unchecked) {
            while unclean.insert(name) {
                name = folder_of(name);
            }
        }

        let (mut index, mut last_clean) = (Index::new(), None);
        for (name, state) in entries() {
            let folder = folder_of(name);
            if last_clean == Some(folder) {
                continue;
            }
            if index.len() < MAX_COMPANIONS || unclean.contains(folder) {
                index.insert(self.locate(name), state);
            } else {
                index.insert(self.locate(folder), Indexed::CleanFolder);
                last_clean = Some(folder);
            }
        }
        for file in changed {
            let state = match file.state {
                State::Tracked { is_edited: false, .. } | State::Ignored => continue,
                State::Tracked { .. } | State::Conflicted => Indexed::MayDiffer(file.indexed),
                State::Untracked => Indexed::Untracked,
            };
            index.insert(file.path, state);
        }
        Ok(index)
    }

    fn list_files(&self, options: &[&str], paths: &[&Path]) -> Answer<Vec<u8>> {
        let words = [&["ls-files", "-z", "-v", "--stage", "--cached"], options, &["--"]].concat();
        self.ask(words.into_iter().map(OsString::from).chain(self.pathspecs(paths)))
    }
}

fn entry(record: &[u8]) -> Option<(&[u8], Indexed)> {
    if let Some(name) = record.strip_prefix(b"? ") {
        return Some((name, Indexed::Untracked));
    }
    let (fields, name) = record.split_at(record.find_byte(b'\t')?);
    let state = match fields.strip_prefix(b"H ") {
        Some(mode) if !mode.starts_with(SUBMODULE) => Indexed::Clean,
        _ => Indexed::MayDiffer(fields.split_str(" ").nth(2).and_then(id)),
    };
    Some((&name[1..], state))
}

fn folder_of(name: &[u8]) -> &[u8] {
    &name[..name.rfind_byte(b'/').unwrap_or(0)]
}
