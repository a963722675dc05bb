//! Git's lists of files, read into records.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::repository::{Answer, Repository, id, text};

/// Content that only older commits hold counts as lost.
pub const SEARCHED_COMMITS: &str = "--max-count=300";

/// A path that is not as the last commit has it.
pub struct Changed {
    pub path: PathBuf,
    pub state: State,
    /// The ids of its contents in the last commit and in the index.
    pub committed: Option<String>,
    pub indexed: Option<String>,
    pub index_mode: String,
}

impl Changed {
    pub fn unknown_to_git(path: PathBuf, state: State) -> Self {
        Self { path, state, committed: None, indexed: None, index_mode: String::new() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// Whether the index differs from the last commit, and whether the working file differs from the index.
    Tracked {
        is_staged: bool,
        is_edited: bool,
    },
    Conflicted,
    Untracked,
    /// It may be a folder that is ignored as a whole.
    Ignored,
}

/// A file that differs between two trees.
pub struct Difference {
    pub path: PathBuf,
    /// None if it was deleted.
    pub id: Option<String>,
}

impl Repository {
    /// The pathspecs count from `folder`.
    pub fn status(&self, folder: &Path, pathspecs: &[OsString], with_untracked: bool) -> Answer<Vec<Changed>> {
        let mut words = vec!["status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all"];
        words.extend(if with_untracked {
            ["-uall", "--ignored=matching", "--"]
        } else {
            ["-uno", "--ignored=no", "--"]
        });
        let answer = self.ask_in(folder, words.into_iter().map(OsString::from).chain(pathspecs.iter().cloned()))?;
        Ok(answer.split_str("\0").filter_map(|record| self.changed(record)).collect())
    }

    fn changed(&self, record: &[u8]) -> Option<Changed> {
        let fields = |count| Vec::from_iter(record.splitn_str(count, " "));
        let plain = |path: &[u8], state| Some(Changed::unknown_to_git(self.locate(path), state));
        match record.first()? {
            b'1' => {
                let [_, [staged, edited], _, _, index_mode, _, committed, indexed, path] = fields(9)[..] else {
                    return None;
                };
                // A file that is taken out of the index is untracked, and git does not compare it with anything.
                let state =
                    State::Tracked { is_staged: *staged != b'.', is_edited: *edited != b'.' || *staged == b'D' };
                let (committed, indexed) = (id(committed), id(indexed));
                Some(Changed { path: self.locate(path), state, committed, indexed, index_mode: text(index_mode) })
            }
            b'u' => plain(fields(11).get(10)?, State::Conflicted),
            b'?' => plain(record.get(2..)?, State::Untracked),
            b'!' => plain(record.get(2..)?, State::Ignored),
            _ => None,
        }
    }

    /// Reads what `diff-tree --raw -z` prints, and returns the rest too.
    pub fn differences<'a>(&self, mut printed: &'a [u8]) -> (Vec<Difference>, &'a [u8]) {
        let mut differences = Vec::new();
        while printed.starts_with(b":")
            && let [header, path, rest] = Vec::from_iter(printed.splitn_str(3, "\0"))[..]
        {
            differences.push(Difference { path: self.locate(path), id: header.split_str(" ").nth(3).and_then(id) });
            printed = rest;
        }
        (differences, printed)
    }

    /// The files and folders of the commits that `revisions` select, each with the path that it was first seen at.
    pub fn objects(&self, revisions: &[String]) -> Answer<BTreeMap<String, PathBuf>> {
        let words = ["rev-list", "--ignore-missing", "--objects", "--missing=allow-any", SEARCHED_COMMITS];
        let answer = self.ask(words.into_iter().chain(revisions.iter().map(String::as_str)))?;
        let objects = answer.lines().filter_map(|line| line.split_once_str(" "));
        Ok(objects.map(|(id, path)| (text(id), self.locate(path))).collect())
    }
}
