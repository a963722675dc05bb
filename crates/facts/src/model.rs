//! What goes into the working out of facts, and what comes out. `wit/hook.wit` documents the public fields.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Access, Invocation, Machine, Recipe, Source, Word, Writing};

/// Where an action takes place. All paths are absolute and resolved.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub cwd: &'a Path,
    pub home: &'a Path,
    /// What `$TMPDIR` and `mktemp` stand for.
    pub temp: &'a Path,
    /// The project's root in each of its worktrees.
    pub roots: &'a [PathBuf],
    /// Further programs that run their arguments.
    pub wrappers: &'a [String],
    pub machine: &'a dyn Machine,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub commands: Vec<Command>,
    pub invocations: Vec<Invocation>,
    /// The wrappers that can fetch a package, such as `npx`, each with the index of the command that it starts.
    pub launchers: Vec<Invocation>,
    pub touches: Vec<Touch>,
    pub remote_touches: Vec<Touch>,
    pub complete: bool,
    /// Where the shell is left afterwards, if that can be known.
    pub final_cwd: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub argv: Vec<Word>,
    pub wrappers: Vec<String>,
    pub env: Vec<(String, Word)>,
    pub decides_outcome: bool,
    pub cwd: Option<String>,
    pub stdin: Option<String>,
    pub fed_by: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub access: Access,
    pub path: String,
    pub as_named: String,
    pub relative: Option<String>,
    pub literal: bool,
    pub glob: bool,
    pub recursive: bool,
    pub command: Option<u32>,
    pub new_text: Option<Arc<str>>,
    pub writing: Writing,
    pub recipe: Option<Arc<Recipe>>,
    /// Its path is in the form of `path`.
    pub source: Option<Source>,
    pub survives: bool,
}
