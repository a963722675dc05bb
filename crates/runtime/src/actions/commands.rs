//! `when.command`: whether a call runs one of some commands, and where.

use std::path::{Path, PathBuf};

use tenter_catalogue::{Effect, Role};
use tenter_core::config::List;
use tenter_core::event::EventName;
use tenter_facts::{Facts, Invocation};

use super::files;
use crate::event_context::EventContext;

/// The root of the worktree in which the first such command runs.
pub fn find<'a>(patterns: &List<String>, event_context: &'a EventContext) -> Option<&'a Path> {
    let project = &event_context.workspace.project;
    let Ok(facts) = event_context.facts() else {
        // It may be hidden in there, and a gate must not be passed by writing what cannot be parsed.
        return (event_context.event.name == EventName::PreTool).then_some(&project.root);
    };
    let mut calls = facts.invocations.iter().filter(|call| patterns.takes(|pattern| is_met(pattern, call, facts)));
    calls.find_map(|call| {
        match folder_of(call, facts).map(|folder| files::root_of(&project.resolve(&folder), project)) {
            Some(Some(root)) => Some(root),
            // A commit in another repository is none of this project's business.
            Some(None) if call.effects.has(Effect::Repository) => None,
            Some(None) | None => Some(&project.root),
        }
    })
}

/// `None` if that is known only when it runs.
fn folder_of(call: &Invocation, facts: &Facts) -> Option<PathBuf> {
    let start = PathBuf::from(facts.commands[call.command as usize].cwd.as_ref()?);
    call.role_values(Role::Chdir).iter().try_fold(start, |folder, next| next.literal.then(|| folder.join(&next.text)))
}

/// A pattern may start with a wrapper, as `uv run pytest` does, whose own words are then not compared.
fn is_met(pattern: &str, call: &Invocation, facts: &Facts) -> bool {
    let (wrappers, words) = (&facts.commands[call.command as usize].wrappers, pattern.split_whitespace());
    let is_wrapped = words.clone().next().is_some_and(|first| wrappers.iter().any(|wrapper| wrapper == first));
    let starts = if is_wrapped { words.clone().count() } else { 1 };
    (0..starts).any(|start| is_call_of(words.clone().skip(start), call))
}

/// The plain words are the program and its first subcommands or operands. Options may stand anywhere.
fn is_call_of<'a>(mut words: impl Iterator<Item = &'a str>, call: &Invocation) -> bool {
    let program = words.next().unwrap_or_default();
    let without_version = call.program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let mut names = [&call.program, without_version, &call.named.text].into_iter().chain(call.as_written().next());
    if !names.any(|name| is_like(program, name)) || call.is_dry_run() {
        return false;
    }
    let operands = call.operands.iter().map(|operand| [operand.text.as_str(); 2]);
    let subcommands = call.subcommands().zip(call.as_written().skip(1)).map(|(name, written)| [name, written]);
    let mut positions = subcommands.chain(operands);
    let has_option = |word: &str| {
        let mut given = call.parsed.options.iter();
        given.any(|it| it.name == word || (!it.negated && it.spec.is_some_and(|spec| spec.spellings.contains(&word))))
    };
    words.all(|word| match word.starts_with('-') {
        true => has_option(word),
        false => positions.next().is_some_and(|names| names.iter().any(|name| is_like(word, name))),
    })
}

fn is_like(pattern: &str, word: &str) -> bool {
    pattern == word || (pattern.contains('*') && fast_glob::glob_match(pattern, word))
}
