/// What a tool call would destroy that no other file, index, stash or ref would hold afterwards. Build output and caches
/// do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// In the order of the commands.
    pub parts: Vec<Lost>,
    /// A command that is not listed destroys no file or ref on this machine in any way that the host knows of.
    pub outlooks: Vec<Outlook>,
}

/// One part of a [`Loss`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lost {
    /// A file with uncommitted `edits`, its `staged` version, an `untracked` or `ignored` file, one `outside` any
    /// repository, a ref's `commits`, a `stash`, or a whole `repository`. More may come.
    pub kind: String,
    /// For a message: the path from the project's root or else whole, the ref's short name, or the stash's.
    pub name: String,
    /// In the form of [`Touch::path`](crate::Touch::path). None for commits and stashes.
    pub path: Option<String>,
    /// How many commits it has, or how many files if it is a stash. For a file, 1.
    pub count: u32,
    /// False only if the host is sure that this session's calls made all of it. That takes
    /// [`Manifest::session_record`](crate::Manifest::session_record).
    pub older: bool,
    /// Other text takes its place, so the file itself stays.
    pub overwritten: bool,
    /// The index of the command that destroys it; none for a file tool or a patch.
    pub command: Option<usize>,
    pub(crate) index: u32,
}

/// How far the loss of one command, or of a file tool or a patch, is known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outlook {
    /// The index of the command.
    pub command: Option<usize>,
    /// Why more may be lost than the parts say, as in "the repository has no commit yet".
    pub doubt: Option<String>,
}

impl Loss {
    /// The outlook of the command at this index, or with none that of a file tool or a patch.
    pub fn outlook(&self, command: Option<usize>) -> Option<&Outlook> {
        let found = self.outlooks.binary_search_by_key(&command, |outlook| outlook.command);
        found.ok().map(|index| &self.outlooks[index])
    }
}

/// Where git has a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum GitVersion {
    /// In the last commit.
    Head,
    /// In the index.
    Index,
}
