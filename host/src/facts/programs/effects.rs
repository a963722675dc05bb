//! What one program does, as far as its arguments tell.

use crate::facts::{FileUse, Word};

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
