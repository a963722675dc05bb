//! What the host says that a call would lose, in words for the person who has to answer.

use std::collections::BTreeMap;

use common::words::listed;
use tenter_sdk::prelude::*;
use tenter_sdk::{Loss, Lost};

use crate::findings::quote;
use crate::person;
use crate::places::Places;

/// The host can tell what the calls of these rules would lose.
const RULES_ABOUT_STATE: &str =
    "recursive-delete sync-delete hard-reset discard-changes git-clean branch-delete remote-delete stash-drop";
const NAMES_SHOWN: usize = 5;

/// What one file of each kind is called, and what several are.
const FILES: [(&str, &str, &str); 5] = [
    ("edits", "file with uncommitted edits", "files with uncommitted edits"),
    ("staged", "file's staged version", "files' staged versions"),
    ("untracked", "untracked file", "untracked files"),
    ("ignored", "file that git ignores", "files that git ignores"),
    ("outside", "file that no repository holds", "files that no repository holds"),
];

pub struct Losses<'a> {
    loss: &'a Loss,
    /// By the command that destroys them.
    older: BTreeMap<Option<usize>, Vec<&'a Lost>>,
}

/// What becomes of something that a rule's words have found.
pub enum Standing<'a> {
    /// Nothing older would be lost, or else that is named instead.
    Settled,
    /// With the reason why the host cannot tell, if it has tried.
    Open(Option<&'a str>),
}

impl<'a> Losses<'a> {
    /// Asks the host to keep all that matters, the session's own work too.
    pub fn keep(loss: &'a Loss, event: &Event, places: &Places) -> Self {
        let parts = Vec::from_iter(loss.parts.iter().filter(|part| !places.part_is_disposable(part)));
        event.keep(parts.iter().copied());
        let mut older: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for part in parts.into_iter().filter(|part| part.older) {
            older.entry(part.command).or_default().push(part);
        }
        Self { loss, older }
    }

    pub fn standing(&self, rule: &str, command: Option<usize>, event: &Event) -> Standing<'a> {
        let Some(outlook) = self.loss.outlook(command).filter(|_| is_about_state(rule)) else {
            return Standing::Open(None);
        };
        // Whoever has tightened a rule has done so for the calls that its words describe.
        let is_tightened = event.override_of(rule).is_some_and(|verdict| matches!(verdict.as_str(), "ask" | "deny"));
        if outlook.doubt.is_none() && !is_tightened && !person::has_asked(event) {
            Standing::Settled
        } else {
            Standing::Open(outlook.doubt.as_deref())
        }
    }

    /// Each command that would lose older work, with the sentence that names it.
    pub fn named(&self, event: &Event) -> impl Iterator<Item = (Option<usize>, &[&'a Lost], String)> {
        self.older.iter().map(|(command, parts)| {
            let call = command.and_then(|index| event.invocation(index));
            let words = call.map(|call| [std::slice::from_ref(&call.program), &call.subcommand].concat().join(" "));
            let subject = words.filter(|words| words != ":").map_or("This call".to_owned(), |words| quote(&words));
            let mut message = format!("{subject} would lose {}. That exists nowhere else.", in_words(parts));
            if let Some(cause) = self.loss.outlook(*command).and_then(|outlook| outlook.doubt.as_ref()) {
                message += &format!(" It may lose more, since {cause}.");
            }
            (*command, &parts[..], message)
        })
    }
}

pub fn is_about_state(rule: &str) -> bool {
    listed(RULES_ABOUT_STATE, rule)
}

/// For a loss that no rule's words have found.
pub fn rule_for(parts: &[&Lost], event: &Event) -> Result<&'static str> {
    let command = parts[0].command;
    let is_git = |words| command.and_then(|index| event.invocation(index)).is_some_and(|call| call.is(words));
    let takes_tree = |touch: &Touch| touch.command == command && touch.access == Access::Delete && touch.recursive;
    Ok(match parts[0].kind.as_str() {
        "commits" if is_git("git") => "branch-delete",
        "stash" => "stash-drop",
        _ if is_git("git clean") => "git-clean",
        _ if is_git("git") && !is_git("git show") => "discard-changes",
        _ if parts.iter().all(|part| part.overwritten) => "file-overwrite",
        _ if event.touches()?.iter().any(takes_tree) => "recursive-delete",
        _ => "file-delete",
    })
}

fn in_words(parts: &[&Lost]) -> String {
    let mut phrases = Vec::new();
    for (kind, one, several) in FILES {
        let names = Vec::from_iter(parts.iter().filter(|part| part.kind == kind).map(|part| quote(&part.name)));
        if !names.is_empty() {
            phrases.push(format!("{}: {}", counted(names.len(), one, several), few(&names, ", ")));
        }
    }
    let others = parts.iter().filter(|part| FILES.iter().all(|(kind, ..)| part.kind != *kind));
    for Lost { kind, name, count, .. } in others {
        let (name, count) = (quote(name), *count as usize);
        let commits = counted(count, "commit", "commits");
        phrases.push(match kind.as_str() {
            "commits" => format!("{commits} of {name} that no other branch has"),
            "stash" => format!("the changes to {} in {name}", counted(count, "file", "files")),
            "repository" => format!("the repository {name}, with {commits} that no remote has"),
            _ => name,
        });
    }
    few(&phrases, "; ")
}

fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

fn few(items: &[String], separator: &str) -> String {
    let shown = items[..items.len().min(NAMES_SHOWN)].join(separator);
    if items.len() > NAMES_SHOWN { format!("{shown} and {} more", items.len() - NAMES_SHOWN) } else { shown }
}
