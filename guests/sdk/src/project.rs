use std::fmt;

use serde::de::DeserializeOwned;

use crate::{Error, GitVersion, Result, backend};

/// A read-only view of the project, cut down to the guest's `read` grant. Paths and globs count from the root.
pub struct Project(pub(crate) backend::Project);

/// What is known of a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// Whether it is a folder.
    pub is_directory: bool,
    /// In bytes.
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: u64,
}

/// Why the view refused a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewError {
    /// The cause.
    pub kind: ViewErrorKind,
    /// The path or glob that was asked for.
    pub path: String,
}

/// The cause of a [`ViewError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViewErrorKind {
    /// There is no such file.
    NotFound,
    /// The guest's grant does not cover it.
    NotGranted,
    /// It is over the host's limit.
    TooLarge,
    /// The system refused to read it.
    Unreadable,
}

impl fmt::Display for ViewError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.kind {
            ViewErrorKind::NotFound => "does not exist",
            ViewErrorKind::NotGranted => {
                "is not covered by this guest's `grant.read`, or is a secret file, which also needs `grant.secrets`"
            }
            ViewErrorKind::TooLarge => "is too large",
            ViewErrorKind::Unreadable => "cannot be read",
        };
        write!(formatter, "`{}` {cause}", self.path)
    }
}

impl std::error::Error for ViewError {}

impl Project {
    /// The root of the project, or of the worktree that the agent is in.
    pub fn root(&self) -> String {
        self.0.root()
    }

    /// The checked-out git branch, if any.
    pub fn branch(&self) -> Option<String> {
        self.0.branch()
    }

    /// A file's bytes.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, ViewError> {
        named(path, self.0.read(path))
    }

    /// A file as text, however it was saved: no byte-order mark, `\n` for `\r\n`, and `�` for what is not UTF-8.
    ///
    /// ```
    /// let project = tenter_sdk::testing::FakeProject::new().file("a.md", b"\xEF\xBB\xBFcaf\xE9\r\n").build();
    /// assert_eq!(project.read_text("a.md").unwrap(), "caf\u{FFFD}\n");
    /// assert_eq!(project.read_optional("b.md"), Ok(None));
    /// ```
    pub fn read_text(&self, path: &str) -> Result<String, ViewError> {
        Ok(plain(&String::from_utf8_lossy(&self.read(path)?)))
    }

    /// Like [`Project::read_text`], for text that the model will see: a file that is not UTF-8, such as a binary one or
    /// one saved as UTF-16 or Windows-1252, is an error that names it.
    ///
    /// ```
    /// let project = tenter_sdk::testing::FakeProject::new().file("a.md", b"tea\ncaf\xE9").build();
    /// let error = project.read_prose("a.md").unwrap_err().to_string();
    /// assert_eq!(error, "`a.md` is not UTF-8 text at line 2; save it as UTF-8");
    /// ```
    pub fn read_prose(&self, path: &str) -> Result<String> {
        let bytes = self.read(path)?;
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // UTF-16 with no byte-order mark can be valid UTF-8, with a NUL beside each letter.
        let start = valid.split('\0').next().unwrap_or_default();
        let text = plain(start);
        let text = if text.contains('\r') { text.replace('\r', "\n") } else { text };
        if start.len() < bytes.len() {
            let line = 1 + text.matches('\n').count();
            return Err(format!("`{path}` is not UTF-8 text at line {line}; save it as UTF-8").into());
        }
        Ok(text)
    }

    /// Like [`Project::read_text`], but a file that does not exist is none.
    pub fn read_optional(&self, path: &str) -> Result<Option<String>, ViewError> {
        optional(self.read_text(path))
    }

    /// A JSON file, as a type of yours or a `serde_json::Value`. An error names the file and the line.
    pub fn read_json<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        serde_json::from_str(&self.read_text(path)?).map_err(|error| Error::from(error).context(path))
    }

    /// The kind, size and age of a file or folder.
    pub fn stat(&self, path: &str) -> Result<Metadata, ViewError> {
        named(path, backend::stat(&self.0, path))
    }

    /// Whether a file or folder is there. One outside the grant is an error, not absent.
    pub fn exists(&self, path: &str) -> Result<bool, ViewError> {
        Ok(optional(self.stat(path))?.is_some())
    }

    /// Granted files that match, sorted. Skips what git ignores, unless the glob names it or its folder.
    pub fn find(&self, glob: &str) -> Result<Vec<String>, ViewError> {
        named(glob, self.0.find(glob))
    }

    /// Changes whenever a matching file is added, changed or removed. A glob that starts with `!` leaves files out.
    pub fn fingerprint(&self, globs: &[impl AsRef<str>]) -> Result<String, ViewError> {
        let globs = Vec::from_iter(globs.iter().map(|glob| glob.as_ref().to_owned()));
        named(&globs.join(", "), self.0.fingerprint(&globs))
    }

    /// A path from the settings in the form of [`Touch::path`](crate::Touch::path): absolute, with links resolved.
    pub fn resolve(&self, path: &str) -> Result<String, ViewError> {
        named(path, self.0.resolve(path))
    }

    /// Absolute, resolved paths of `home`, `temp`, `tenter` (its own files, folders and guests), `wiring` (the
    /// harnesses' hook settings), `worktrees` (the project's checkouts), `any-case` (those checkouts, on a system that
    /// ignores letter case) or `agent-notes` (the agents' own plans and memory). A name that the host does not know has none.
    pub fn place(&self, name: &str) -> Vec<String> {
        self.0.place(name)
    }

    /// `clean`, `modified`, `staged`, `deleted`, `conflicted`, `untracked`, `ignored` or `absent`. A folder has the
    /// status of the most changed file in it. It needs no grant.
    ///
    /// ```
    /// # use tenter_sdk::{GitVersion, testing::FakeProject};
    /// let project = FakeProject::new().committed("a.txt", "old").file("a.txt", "new").file("b.txt", "").build();
    /// assert_eq!([project.git_status("a.txt")?, project.git_status("b.txt")?], ["modified", "untracked"]);
    /// assert_eq!(project.git_read(GitVersion::Head, "a.txt")?, b"old");
    /// # Ok::<(), tenter_sdk::Error>(())
    /// ```
    pub fn git_status(&self, path: &str) -> Result<String> {
        self.0.git_status(path).map_err(Error)
    }

    /// A file's bytes as git has them, within the same grants as [`Project::read`].
    pub fn git_read(&self, version: GitVersion, path: &str) -> Result<Vec<u8>, ViewError> {
        named(path, backend::git_read(&self.0, version, path))
    }

    /// The granted files that this session's calls have added, changed or deleted, committed or not. That takes
    /// [`Manifest::session_record`](crate::Manifest::session_record).
    pub fn session_changes(&self) -> Result<Vec<String>> {
        self.0.session_changes().map_err(Error)
    }

    /// How many of the commits of a branch or a tag no other branch, tag or remote has.
    pub fn unique_commits(&self, name: &str) -> Result<u32> {
        self.0.unique_commits(name).map_err(Error)
    }

    /// What the checked-out branch follows, such as `origin/main`.
    pub fn upstream(&self) -> Option<String> {
        self.0.upstream()
    }
}

fn plain(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
}

fn named<T>(path: &str, result: Result<T, impl Into<ViewErrorKind>>) -> Result<T, ViewError> {
    result.map_err(|kind| ViewError { kind: kind.into(), path: path.into() })
}

fn optional<T>(result: Result<T, ViewError>) -> Result<Option<T>, ViewError> {
    match result {
        Err(ViewError { kind: ViewErrorKind::NotFound, .. }) => Ok(None),
        result => result.map(Some),
    }
}
