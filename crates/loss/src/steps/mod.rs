//! The steps of a call that can destroy something, read from its facts. Git is not asked yet.

mod doubts;
mod git;

use std::path::{Path, PathBuf};

use tenter_catalogue::Role;
use tenter_facts::{Access, Facts, Invocation, Touch, Writing};

use crate::Ground;
pub use doubts::Doubts;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub facts: &'a Facts,
    /// If the harness hides the folder that the call runs in: the facts as they would be in some other folder.
    pub elsewhere: Option<&'a Facts>,
}

pub struct Step<'a> {
    pub command: Option<u32>,
    pub deed: Deed<'a>,
}

pub enum Deed<'a> {
    /// With the touch's index.
    Delete(usize, &'a Touch),
    Replace(usize, &'a Touch),
    /// With the folder that git runs in.
    Git(PathBuf, GitDeed),
    /// It may destroy something, and the reason why that cannot be worked out.
    Unknown(&'static str),
}

pub enum GitDeed {
    Discard(Discard),
    /// With the words that make `git clean` list what it would delete.
    Clean(Vec<String>),
    /// A ref by its full name, or `HEAD`, is deleted or set to another revision.
    MoveRef {
        name: String,
        to: Option<String>,
    },
    /// The entry with this number, or all of them.
    DropStash(Option<usize>),
}

/// Working files or the index are set back.
#[derive(Default)]
pub struct Discard {
    pub pathspecs: Vec<String>,
    pub from: Revision,
    pub working_files: bool,
    pub index: bool,
    /// A file that the revision lacks is left alone.
    pub overlays: bool,
}

#[derive(Default, PartialEq)]
pub enum Revision {
    /// The index, or the last commit if the index is set back too.
    #[default]
    Usual,
    Named(String),
    /// The first pathspec, if git has a commit of that name.
    FirstWord,
}

/// In the order in which they happen.
pub fn of(facts: &Facts) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for (index, touch) in facts.touches.iter().enumerate() {
        steps.extend(of_touch(index, touch, facts).map(|deed| Step { command: touch.command, deed }));
    }
    for call in facts.invocations.iter().filter(|call| !call.remote && !only_shows(call)) {
        steps.extend(git::deeds(call, facts).into_iter().map(|deed| Step { command: Some(call.command), deed }));
    }
    steps.sort_by_key(|step| step.command);
    steps
}

/// Whether the call's loss is worth working out. It asks the file system a little, and git nothing.
pub fn may_destroy(facts: &Facts, ground: Ground<'_>) -> bool {
    let has_moves = || facts.touches.iter().any(|touch| touch.source.as_ref().is_some_and(|source| source.is_moved));
    of(facts).iter().any(|step| match step.deed {
        Deed::Replace(_, touch) => {
            let path = Path::new(&touch.path);
            touch.literal && !ground.is_fleeting(path) && (touch.glob || path.exists() || has_moves())
        }
        _ => true,
    })
}

pub fn invocation(facts: &Facts, command: Option<u32>) -> Option<&Invocation> {
    let first = facts.invocations.partition_point(|call| Some(call.command) < command);
    facts.invocations.get(first).filter(|call| Some(call.command) == command)
}

fn of_touch<'a>(index: usize, touch: &'a Touch, facts: &Facts) -> Option<Deed<'a>> {
    let call = invocation(facts, touch.command);
    match touch.access {
        Access::Delete if touch.survives || call.is_some_and(finds_only_empty) => None,
        // What git deletes among its working files depends on what it tracks.
        Access::Delete if call.is_some_and(|call| call.program == "git" && call.subcommand() != "remove") => None,
        Access::Delete => Some(Deed::Delete(index, touch)),
        Access::Write if touch.writing == Writing::Replaces => Some(Deed::Replace(index, touch)),
        _ => None,
    }
}

/// A `--dry-run` that the catalogue does not know of may be no option at all.
fn only_shows(call: &Invocation) -> bool {
    call.has_role(Role::DryRun) || call.parsed.options.iter().any(|option| matches!(&*option.name, "--help" | "-h"))
}

fn finds_only_empty(call: &Invocation) -> bool {
    let has = |words: &[&str]| call.words.iter().any(|word| words.contains(&word.text.as_str()));
    call.program == "find" && has(&["-empty"]) && !has(&["-o", "-or", "-not", "!"])
}
