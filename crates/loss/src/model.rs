//! What a call would lose. `wit/hook.wit` documents the public fields.

use std::path::PathBuf;

use tenter_core::names::named_enum;

use crate::copies::Item;

named_enum! {
    pub enum Kind {
        Edits = "edits",
        Staged = "staged",
        Untracked = "untracked",
        Ignored = "ignored",
        Outside = "outside",
        Commits = "commits",
        Stash = "stash",
        Repository = "repository",
    }
}

#[derive(Debug, Default)]
pub struct Loss {
    pub parts: Vec<Part>,
    pub outlooks: Vec<Outlook>,
    /// There is more than was looked at, so no copy would be whole.
    pub is_cut_short: bool,
    /// The call deletes the folder of copies too, so no copy can be relied on.
    pub takes_copies: bool,
    /// What a delete takes along although it is not lost. A copy holds it if it is small, so that a folder comes back
    /// whole.
    pub(crate) companions: Vec<PathBuf>,
    /// What may be lost, where that cannot be told. A copy holds it on the same terms.
    pub(crate) precautions: Vec<Item>,
}

#[derive(Debug)]
pub struct Part {
    pub kind: Kind,
    pub name: String,
    pub path: Option<PathBuf>,
    pub count: u32,
    pub older: bool,
    pub overwritten: bool,
    pub command: Option<u32>,
    /// What a copy of it consists of.
    pub(crate) items: Vec<Item>,
}

/// How far the loss of one command is known.
#[derive(Debug)]
pub struct Outlook {
    pub command: Option<u32>,
    pub doubt: Option<String>,
}

impl Loss {
    /// Notes that a command was looked at. Its first doubt stays.
    pub(crate) fn note(&mut self, command: Option<u32>, doubt: Option<String>) {
        match self.outlooks.binary_search_by_key(&command, |outlook| outlook.command) {
            Ok(index) => self.outlooks[index].doubt = self.outlooks[index].doubt.take().or(doubt),
            Err(index) => self.outlooks.insert(index, Outlook { command, doubt }),
        }
    }
}
