use crate::{glob, path};

/// What is done to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Its contents are read. Listing a folder or asking for a file's size touches nothing.
    Read,
    /// It is created or changed.
    Write,
    /// It is deleted or moved away.
    Delete,
}

/// A file that a tool call touches, named by a file tool, a patch or a shell command. Paths use `/` on every system.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// What is done to it.
    pub access: Access,
    /// Absolute, with `~`, `..` and links resolved (deleting a link touches the link). Not absolute if it starts with
    /// something unknown: `$DIR/x`, or any relative path after `cd "$DIR"`.
    pub path: String,
    /// The same with links left alone: a `.env` that is a link keeps its name.
    pub as_named: String,
    /// The path from the root of the project, or of its worktree that holds it; empty for the root; none if outside.
    pub relative: Option<String>,
    /// False if part of the path is known only when the command runs.
    pub literal: bool,
    /// The path is a pattern (`*.log`), and not just a name with brackets in it.
    pub glob: bool,
    /// It reaches everything below the path (`rm -r`, `grep -r`).
    pub recursive: bool,
    /// The index of the command that does it. [`Event::command_of`](crate::Event::command_of) looks it up.
    pub command: Option<usize>,
    pub(crate) index: u32,
    pub(crate) ignores_case: bool,
}

/// What a touch does to a file's text. A file that is there counts only within the guest's grants, and only if it is
/// UTF-8 of up to 4 MB.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// None if there is no such file, or if its text is not to be had.
    pub before: Option<String>,
    /// The file is granted, and is not there yet.
    pub creates: bool,
    /// The whole text if the write is carried out. None for a delete, and wherever it cannot be known exactly.
    pub after: Option<String>,
    /// In the form of [`Touch::path`].
    pub moved_from: Option<String>,
}

impl Touch {
    /// Whether it is a write or a delete.
    pub fn changes(&self) -> bool {
        self.access != Access::Read
    }

    /// The path for a message: from the project's root if it is inside, else whole.
    pub fn shown(&self) -> &str {
        match self.relative.as_deref() {
            Some("") => ".",
            Some(relative) => relative,
            None => &self.path,
        }
    }

    /// Whether it is of something that the path or glob covers, or is a pattern or a whole folder that takes that in.
    /// A relative glob counts from the project's root. On Windows and macOS, letter case does not count.
    ///
    /// ```
    /// # use tenter_sdk::testing::FakeTouch;
    /// assert!(FakeTouch::write("docs/a.md").build().reaches("docs"));
    /// assert!(!FakeTouch::write("docs/a.md").build().reaches("*.md"));
    /// assert!(!FakeTouch::write("Docs/a.md").build().reaches("docs"));
    /// assert!(FakeTouch::write("Docs/a.md").in_any_case().build().reaches("docs/*.MD"));
    /// ```
    pub fn reaches(&self, pattern: &str) -> bool {
        let own = if path::is_absolute(pattern) { Some(&*self.path) } else { self.relative.as_deref() };
        let Some(own) = own else { return false };
        match self.ignores_case {
            true => self.reaches_as(&own.to_lowercase(), &pattern.to_lowercase()),
            false => self.reaches_as(own, pattern),
        }
    }

    fn reaches_as(&self, own: &str, pattern: &str) -> bool {
        let names = |it: &str| own == it || (self.glob && glob::matches(own, it));
        glob::covers(pattern, own)
            || names(pattern)
            || (self.recursive && (own.is_empty() || path::ancestors(pattern).any(names)))
    }

    /// The path up to its first name that is a pattern or unknown; none if not even its start is known.
    ///
    /// ```
    /// # use tenter_sdk::testing::FakeTouch;
    /// assert_eq!(FakeTouch::delete("/var/log/a*/b").build().fixed_prefix(), Some("/var/log"));
    /// assert_eq!(FakeTouch::delete("/$NAME").build().fixed_prefix(), Some("/"));
    /// assert_eq!(FakeTouch::delete("/app/[id]").build().fixed_prefix(), Some("/app/[id]"));
    /// assert_eq!(FakeTouch::delete("$DIR/build").build().fixed_prefix(), None);
    /// ```
    pub fn fixed_prefix(&self) -> Option<&str> {
        if !path::is_absolute(&self.path) {
            return None;
        }
        // The project's own folder may have such characters in its name.
        let below_root = self.relative.as_deref().unwrap_or(&self.path);
        let open = |c| (self.glob && "*?[{".contains(c)) || (!self.literal && "$`{".contains(c));
        let Some(at) = below_root.find(open) else { return Some(&self.path) };
        let end = self.path.len().saturating_sub(below_root.len() - at);
        let slash = self.path.get(..end)?.rfind('/')?;
        Some(path::up_to(&self.path, slash))
    }
}
