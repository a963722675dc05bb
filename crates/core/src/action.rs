//! A tool call as a harness describes it, before its facts are worked out.

use std::sync::Arc;

/// What a tool call does, in no harness's words.
#[derive(Clone, Debug)]
pub enum Action {
    /// Text for bash or zsh.
    Shell(String),
    /// Text for the shell of this name, such as `pwsh`.
    OtherShell {
        shell: String,
        script: String,
    },
    /// Shell text that a call stands for, or hands to something that may be a shell. If it does not parse, it is taken
    /// to be something else.
    Presumed(String),
    /// A file tool, with all that it touches. An empty list is a tool known to touch nothing.
    Files(Vec<FileUse>),
    /// A patch in the `*** Begin Patch` format.
    Patch(String),
    Python(String),
    /// A tool or a language that tenter cannot read, with the files that it plainly names.
    Opaque(Vec<FileUse>),
}

impl Action {
    /// Says which shell runs the text, if it is shell text.
    pub fn run_by(&mut self, shell: &str) {
        if let Self::Shell(script) | Self::Presumed(script) | Self::OtherShell { script, .. } = self {
            *self = Self::OtherShell { shell: shell.to_owned(), script: std::mem::take(script) };
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    pub literal: bool,
    /// It holds an unquoted `*`, `?` or `[…]`.
    pub glob: bool,
}

impl Word {
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), literal: true, glob: false }
    }

    pub fn pattern(text: impl Into<String>) -> Self {
        Self { glob: true, ..Self::literal(text) }
    }

    pub fn unknown(text: impl Into<String>) -> Self {
        Self { literal: false, ..Self::literal(text) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Delete,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Delete => "delete",
        }
    }
}

/// What a write does to the text that is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    /// It changes a part, or no more than the file's mode, or it is not known what it does.
    Edits,
    Replaces,
    Appends,
}

/// How a write makes a file's new text, where the call says so to the letter.
#[derive(Clone, Debug, PartialEq)]
pub enum Recipe {
    /// A tool writes this text. Some tools fit it to the line endings of the file that is there.
    Text(Arc<str>),
    /// The shell writes these very bytes.
    Bytes(Arc<str>),
    Append(Arc<str>),
    /// One after the other.
    Replacements(Vec<Replacement>),
    /// They apply to the file that it is moved from, if there is one.
    Hunks(Vec<Hunk>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

/// Whole lines, each with its end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk {
    /// A line that comes before it.
    pub after_line: Option<String>,
    pub old: String,
    pub new: String,
    pub is_at_end: bool,
}

/// The file or folder that a write copies or moves into place.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub path: Word,
    pub is_moved: bool,
}

/// A file as a tool or a program names it, before it is placed in a directory.
#[derive(Clone, Debug, PartialEq)]
pub struct FileUse {
    pub access: Access,
    pub path: Word,
    pub recursive: bool,
    pub new_text: Option<Arc<str>>,
    /// What is touched instead if `path` turns out to be a folder, as in `cp a b`.
    pub if_folder: Option<Word>,
    pub writing: Writing,
    pub recipe: Option<Arc<Recipe>>,
    pub source: Option<Source>,
    /// It is a delete after which the contents live on, as in a move.
    pub survives: bool,
}

impl FileUse {
    pub fn new(access: Access, path: Word) -> Self {
        Self {
            access,
            path,
            recursive: false,
            new_text: None,
            if_folder: None,
            writing: Writing::Edits,
            recipe: None,
            source: None,
            survives: false,
        }
    }

    /// The delete and the write that a move comes to.
    pub fn moved(from: Word, to: Word) -> [Self; 2] {
        let source = Some(Source { path: from.clone(), is_moved: true });
        [
            Self { survives: true, ..Self::new(Access::Delete, from) },
            Self { writing: Writing::Replaces, source, ..Self::new(Access::Write, to) },
        ]
    }
}
