//! Why the present state may not be the one that a step meets.

use std::path::Path;

use tenter_catalogue::Effect;
use tenter_facts::{Access, Facts, Invocation, Writing};

use super::{Call, Deed, GitDeed, Step, git, invocation};

const EARLIER_COMMAND: &str = "an earlier command of the same call may change that";
const HIDDEN_FOLDER: &str = "this agent does not tell which folder the command runs in";

/// These git commands change no working file, nor the index, nor a commit that a branch leads to.
const ASIDE: [&str; 7] = ["fetch", "push", "remote", "config", "tag", "drop", "clear"];
/// These leave each file that they change as git holds it, or take it away.
const SETTLING: [&str; 5] = ["checkout", "switch", "clean", "remove", "prune"];
/// After these, each commit that a ref held is still held.
const KEEPING_REFS: [&str; 5] = ["add", "restore", "pull", "merge", "rm"];

/// For each kind of step, the first command after which the present state no longer tells.
pub struct Doubts<'a> {
    call: Call<'a>,
    files: Option<u32>,
    index: Option<u32>,
    head: Option<u32>,
    refs: Option<u32>,
}

impl<'a> Doubts<'a> {
    pub fn new(call: Call<'a>) -> Self {
        let first = |test: fn(&Invocation) -> bool| {
            let mut local = call.facts.invocations.iter().filter(|it| !it.remote);
            local.find(|it| runs_unseen_code(it) || test(it)).map(|it| it.command)
        };
        let (files, index) = (first(changes_files), first(changes_index));
        Self { call, files, index, head: first(changes_head), refs: first(changes_refs) }
    }

    pub fn about(&self, step: &Step<'_>) -> Option<&'static str> {
        let facts = self.call.facts;
        if self.call.elsewhere.is_some_and(|elsewhere| depends_on_folder(step, facts, elsewhere)) {
            return Some(HIDDEN_FOLDER);
        }
        let from = match &step.deed {
            Deed::Git(_, GitDeed::MoveRef { name, .. }) if name == "HEAD" => self.head,
            Deed::Git(_, GitDeed::MoveRef { .. } | GitDeed::DropStash(_)) => self.refs,
            Deed::Git(..) if follows_move(facts, step) => return Some(EARLIER_COMMAND),
            Deed::Git(..) => self.index,
            _ => self.files,
        };
        // Code that deletes may do anything else first.
        let is_code = match step.command {
            Some(_) => invocation(facts, step.command).is_some_and(runs_unseen_code),
            None => !facts.complete,
        };
        (is_code || from.is_some_and(|from| Some(from) < step.command)).then_some(EARLIER_COMMAND)
    }
}

fn runs_unseen_code(call: &Invocation) -> bool {
    call.effects.has(Effect::Execute) || call.effects.has(Effect::Evaluate)
}

fn changes_head(call: &Invocation) -> bool {
    let changes = call.effects.has(Effect::Repository) || call.effects.has(Effect::Write);
    call.program == "git" && changes && !ASIDE.contains(&call.subcommand())
}

fn changes_index(call: &Invocation) -> bool {
    let name = call.subcommand();
    let settles = SETTLING.contains(&name) || call.has("--hard") || (name == "restore" && !call.has("--staged"));
    changes_head(call) && name != "branch" && (!settles || call.has("--merge"))
}

fn changes_files(call: &Invocation) -> bool {
    changes_index(call) && !matches!(call.subcommand(), "add" | "commit" | "restore")
}

/// The refs that the call deletes are all left out at once, so one such command does not put the next in doubt.
fn changes_refs(call: &Invocation) -> bool {
    let name = call.subcommand();
    let prunes = call.program == "git" && call.words.iter().any(|word| matches!(&*word.text, "--prune" | "-p"));
    let keeps = SETTLING.contains(&name) || KEEPING_REFS.contains(&name) || call.has_any(&["-D", "--delete"]);
    prunes || (changes_head(call) && !keeps)
}

/// Git's answer cannot show a file that the call has yet to move, nor the ignore rules that it has yet to write.
fn follows_move(facts: &Facts, step: &Step<'_>) -> bool {
    let mut earlier = facts.touches.iter().filter(|touch| touch.command < step.command && touch.access != Access::Read);
    earlier.any(|touch| {
        let is_move = touch.writing == Writing::Replaces && touch.source.as_ref().is_some_and(|source| source.is_moved);
        is_move || Path::new(&touch.path).ends_with(".gitignore")
    })
}

fn depends_on_folder(step: &Step<'_>, facts: &Facts, elsewhere: &Facts) -> bool {
    match &step.deed {
        Deed::Delete(index, touch) | Deed::Replace(index, touch) => {
            elsewhere.touches.len() != facts.touches.len() || elsewhere.touches[*index].path != touch.path
        }
        Deed::Git(folder, _) => invocation(elsewhere, step.command)
            .is_none_or(|call| git::folder(call, &elsewhere.commands[call.command as usize]).as_ref() != Some(folder)),
        Deed::Unknown(_) => false,
    }
}
