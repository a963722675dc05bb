use super::ROOT;
use crate::{Access, Change, Touch, backend, path};

/// Builds a [`Touch`]. A path counts from [`ROOT`] or `~`; with `*` or `?` it is a glob, and with `$` partly unknown.
#[derive(Clone, Debug)]
#[must_use]
pub struct FakeTouch {
    touch: Touch,
    pub(super) new_text: Option<String>,
    pub(super) credentials: Vec<String>,
    pub(super) change: Option<Change>,
}

impl FakeTouch {
    /// Any access.
    pub fn new(access: Access, named: &str) -> Self {
        let path = if named.starts_with('$') { named.into() } else { backend::absolute(ROOT, named) };
        let touch = Touch {
            access,
            relative: path::relative_to(&path, ROOT).map(String::from),
            as_named: path.clone(),
            path,
            literal: !named.contains('$'),
            glob: named.contains(['*', '?']),
            recursive: false,
            command: None,
            index: 0,
            ignores_case: false,
        };
        Self { touch, new_text: None, credentials: Vec::new(), change: (access != Access::Read).then(Change::default) }
    }

    /// A read.
    pub fn read(path: &str) -> Self {
        Self::new(Access::Read, path)
    }

    /// A write.
    pub fn write(path: &str) -> Self {
        Self::new(Access::Write, path)
    }

    /// A delete.
    pub fn delete(path: &str) -> Self {
        Self::new(Access::Delete, path)
    }

    /// It reaches everything below the path.
    pub fn recursive(mut self) -> Self {
        self.touch.recursive = true;
        self
    }

    /// Says whether the path is a pattern.
    pub fn glob(mut self, glob: bool) -> Self {
        self.touch.glob = glob;
        self
    }

    /// The path was reached through this link.
    pub fn named(mut self, link: &str) -> Self {
        self.touch.as_named = backend::absolute(ROOT, link);
        self
    }

    /// The path lies in a project or worktree with this root.
    pub fn in_root(mut self, root: &str) -> Self {
        self.touch.relative = path::relative_to(&self.touch.path, &backend::absolute(ROOT, root)).map(String::from);
        self
    }

    /// As on Windows and macOS, where the letter case of a path does not count.
    pub fn in_any_case(mut self) -> Self {
        self.touch.ignores_case = true;
        self
    }

    /// The text that it writes.
    pub fn text(self, text: impl Into<String>) -> Self {
        Self { new_text: Some(text.into()), ..self }
    }

    /// Adds a kind to the [credentials](crate::Event::credentials) in the file that it reads.
    pub fn holding(mut self, kind: &str) -> Self {
        self.credentials.push(kind.into());
        self
    }

    /// Sets [`Change::before`].
    pub fn before(mut self, text: &str) -> Self {
        self.change.get_or_insert_default().before = Some(text.into());
        self
    }

    /// Sets [`Change::creates`].
    pub fn creates(mut self) -> Self {
        self.change.get_or_insert_default().creates = true;
        self
    }

    /// Sets [`Change::after`].
    pub fn after(mut self, text: &str) -> Self {
        self.change.get_or_insert_default().after = Some(text.into());
        self
    }

    /// Sets [`Change::moved_from`].
    pub fn moved_from(mut self, path: &str) -> Self {
        self.change.get_or_insert_default().moved_from = Some(backend::absolute(ROOT, path));
        self
    }

    /// The touch, apart from any event.
    pub fn build(self) -> Touch {
        self.touch
    }
}
