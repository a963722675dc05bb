//! A rule's conditions on files.

use tenter_sdk::prelude::*;

use crate::lists;
use crate::rule::{Found, Rule, Subject};

/// A rule's `path`, in the form that [`Touch::reaches`] takes.
struct Globs {
    wanted: Vec<String>,
    unwanted: Vec<String>,
}

impl Rule {
    pub(crate) fn find_files<'a>(&self, subject: Subject<'a>, most: usize) -> Result<Vec<Found<'a>>> {
        let event = subject.event;
        let remote = if subject.built_in.is_some() { event.remote_touches()? } else { &[] };
        let mut touches = event.touches()?.iter().chain(remote).filter(|touch| self.has_access(touch)).peekable();
        if touches.peek().is_none() {
            return Ok(Vec::new());
        }
        let globs = self.globs(subject.project);
        // A command's touches come together, and one command may have very many.
        let mut last: Option<(usize, bool)> = None;
        let mut found = Vec::new();
        for touch in touches.filter(|touch| self.has_path(touch, &globs)) {
            let call = touch.command.and_then(|index| event.invocation(index));
            let has_command = match (call, last) {
                (Some(call), Some((command, is_met))) if command == call.command => is_met,
                _ => self.has_command(call, subject),
            };
            last = call.map(|call| (call.command, has_command));
            if has_command && self.has_content(touch, event) {
                found.push(Found { call, touch: Some(touch), words: Vec::new() });
            }
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    /// Stricter than a match: a folder that merely holds the rule's path is not covered by it.
    pub fn covers_file(&self, touch: &Touch, subject: Subject<'_>) -> bool {
        let mut alone = touch.clone();
        (alone.recursive, alone.glob) = (false, false);
        touch.literal
            && self.has_access(touch)
            && self.has_path(&alone, &self.globs(subject.project))
            && self.has_command(touch.command.and_then(|index| subject.event.invocation(index)), subject)
            && self.has_content(touch, subject.event)
    }

    fn has_access(&self, touch: &Touch) -> bool {
        self.takes_access(match touch.access {
            Access::Read => "read",
            Access::Delete => "delete",
            _ => "write",
        })
    }

    fn has_command(&self, call: Option<&Invocation>, subject: Subject<'_>) -> bool {
        if self.is_about_commands() {
            return call.is_some_and(|call| self.words_that_meet(call, subject).is_some());
        }
        !(subject.built_in.is_some() && call.is_some_and(|call| call.dry_run))
    }

    fn has_content(&self, touch: &Touch, event: &Event) -> bool {
        let after = || event.change(touch)?.after;
        self.content.as_ref().is_none_or(|it| event.new_text(touch).is_some_and(|text| self.finds(it, &text)))
            && (self.after.is_empty() || after().is_some_and(|text| self.finds_all(&self.after, &text)))
    }

    /// The globs of the files whose text it must see.
    pub fn reads(&self) -> Vec<String> {
        match lists::wanted(&self.path).next() {
            _ if self.after.is_empty() => Vec::new(),
            None => vec!["**".into()],
            Some(_) => {
                let globs = lists::wanted(&self.path).filter_map(from_root).flatten();
                globs.flat_map(|glob| [format!("{glob}/**"), glob]).collect()
            }
        }
    }

    fn globs(&self, project: &Project) -> Globs {
        let resolve = |pattern: &str| match from_root(pattern) {
            Some(globs) => globs,
            None => Vec::from_iter(project.resolve(pattern)),
        };
        Globs {
            wanted: lists::wanted(&self.path).flat_map(resolve).collect(),
            unwanted: lists::unwanted(&self.path).flat_map(resolve).collect(),
        }
    }

    fn has_path(&self, touch: &Touch, globs: &Globs) -> bool {
        if self.path.is_empty() {
            return true;
        }
        let mut touch = touch.clone();
        // Only a delete is sure to take in everything below a folder.
        touch.recursive &= touch.access == Access::Delete;
        if !globs.wanted.iter().any(|glob| touch.reaches(glob)) {
            return false;
        }
        (touch.recursive, touch.glob) = (false, false);
        !globs.unwanted.iter().any(|glob| touch.reaches(glob))
    }
}

/// The globs that a pattern stands for, unless it starts outside the project. A lone name counts at any depth.
pub fn from_root(pattern: &str) -> Option<Vec<String>> {
    if pattern.starts_with('~') || path::is_absolute(pattern) {
        return None;
    }
    let mut globs = vec![path::join("", pattern)];
    if !pattern.trim_end_matches('/').contains('/') {
        globs.push(format!("**/{pattern}"));
    }
    Some(globs)
}
