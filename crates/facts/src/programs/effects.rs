//! What one program does, as far as its arguments tell.

use std::borrow::Borrow;

use crate::{Access, FileUse, Word};

#[derive(Debug, Default, PartialEq)]
pub struct Effects {
    /// Relative paths count from where the program runs, after `chdir`.
    pub files: Vec<FileUse>,
    /// A folder that the program moves to first, as in `git -C dir`.
    pub chdir: Option<Word>,
    /// What it starts in turn, as `os.system("…")` does in inline Python.
    pub runs: Vec<Run>,
    /// The program is known, and does nothing to files beyond this.
    pub complete: bool,
}

#[derive(Debug, PartialEq)]
pub enum Run {
    Script(String),
    Argv(Vec<Word>),
}

impl Effects {
    pub(super) fn known() -> Self {
        Self { complete: true, ..Self::default() }
    }

    pub(super) fn incomplete_if(mut self, may_do_more: bool) -> Self {
        self.complete &= !may_do_more;
        self
    }

    pub(super) fn with(self, access: Access, paths: impl IntoIterator<Item: Borrow<Word>>) -> Self {
        self.with_trees(access, paths, false)
    }

    /// Leaves out `-`, which stands for standard input or output.
    pub(super) fn with_trees(
        mut self,
        access: Access,
        paths: impl IntoIterator<Item: Borrow<Word>>,
        recursive: bool,
    ) -> Self {
        let paths = paths.into_iter().map(|path| path.borrow().clone()).filter(|path| !matches!(&*path.text, "" | "-"));
        self.files.extend(paths.map(|path| FileUse { recursive, ..FileUse::new(access, path) }));
        self
    }

    /// Records the text that each written file gets.
    pub(super) fn writing(mut self, text: Option<&str>) -> Self {
        let text = text.map(Into::into);
        for file in self.files.iter_mut().filter(|file| file.access == Access::Write) {
            file.new_text.clone_from(&text);
        }
        self
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.runs.extend(other.runs);
        self.incomplete_if(!other.complete)
    }
}
