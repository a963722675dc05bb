//! What one program does, as far as its arguments tell.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use tenter_catalogue::{Effect, EffectSet};

use crate::{Access, FileUse, Word, Writing};

#[derive(Debug, Default, PartialEq)]
pub struct Effects {
    /// Relative paths count from where the program runs, after `chdir`.
    pub files: Vec<FileUse>,
    /// A folder that the program moves to first, as in `git -C dir`.
    pub chdir: Option<Word>,
    /// What it starts in turn, as `os.system("…")` does in inline Python.
    pub runs: Vec<Run>,
    pub copies: Vec<Duplicate>,
    /// What it may do besides all that.
    pub unnamed: EffectSet,
}

#[derive(Debug, PartialEq)]
pub enum Run {
    Script(String),
    /// Text that may be meant for a shell, or for some other program.
    Typed(String),
    Argv(Vec<Word>),
}

/// A further name for a file's contents.
#[derive(Debug, PartialEq)]
pub struct Duplicate {
    pub source: Word,
    pub target: FileUse,
    /// A write to the target changes the source.
    pub is_link: bool,
}

impl Effects {
    pub(super) fn none() -> Self {
        Self::default()
    }

    pub(super) fn of(effect: Effect) -> Self {
        Self::none().also_if(true, effect)
    }

    /// It changes nothing but the files that are listed.
    pub fn is_complete(&self) -> bool {
        self.unnamed.only_looks()
    }

    /// With what it does to the files that are listed.
    pub fn all(&self) -> EffectSet {
        let files = self.files.iter().filter(|file| !is_stream(&file.path.text));
        files.fold(self.unnamed, |all, file| all.with(effect_of(file.access)))
    }

    pub(super) fn also_if(mut self, applies: bool, effect: Effect) -> Self {
        if applies {
            self.unnamed = self.unnamed.with(effect);
        }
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

    pub(super) fn running(mut self, runs: impl IntoIterator<Item = Run>) -> Self {
        self.runs.extend(runs);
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

    /// Records what each write so far does to the text that is there.
    pub(super) fn by(mut self, writing: Writing) -> Self {
        self.files.iter_mut().filter(|file| file.access == Access::Write).for_each(|file| file.writing = writing);
        self
    }

    /// Records that the contents of each file that is deleted so far live on elsewhere.
    pub(super) fn surviving(mut self) -> Self {
        self.files.iter_mut().for_each(|file| file.survives = file.access == Access::Delete);
        self
    }

    /// A program that reads a file and then writes it anew edits it, as `sort -o a a` does.
    pub(super) fn with_rewrites_as_edits(mut self) -> Self {
        let read = self.files.iter().filter(|file| file.access == Access::Read);
        let read = BTreeSet::from_iter(read.map(|file| file.path.text.clone()));
        for file in self.files.iter_mut().filter(|file| file.writing == Writing::Replaces) {
            if read.contains(&file.path.text) {
                file.writing = Writing::Edits;
            }
        }
        self
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.runs.extend(other.runs);
        self.copies.extend(other.copies);
        self.unnamed = self.unnamed.union(other.unnamed);
        self
    }
}

/// Whether the path stands for a stream, so that using it changes no file.
pub fn is_stream(path: &str) -> bool {
    matches!(path, "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/dev/tty")
        || path.starts_with("/dev/fd/")
}

pub fn effect_of(access: Access) -> Effect {
    match access {
        Access::Read => Effect::Read,
        Access::Write => Effect::Write,
        Access::Delete => Effect::Delete,
    }
}

pub(super) fn scripts(words: &[Word]) -> impl Iterator<Item = Run> {
    words.iter().map(|script| Run::Script(script.text.clone()))
}
