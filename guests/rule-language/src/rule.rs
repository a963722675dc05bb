//! One rule, and what in an event meets its conditions.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use tenter_sdk::prelude::*;

use crate::commands::Patterns;
use crate::lists;
use crate::regexes::{LazyRegex, names_agent};

pub const ACCESSES: [&str; 3] = ["read", "write", "delete"];
pub const KINDS: [&str; 7] = ["shell", "read", "write", "search", "delegate", "mcp", "other"];

#[settings]
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Warn,
    Ask,
    Deny,
    Allow,
    Rewrite,
}

#[settings]
#[derive(Default)]
#[serde(default)]
pub struct Rule {
    pub name: Option<String>,
    #[serde(alias = "action")]
    pub verdict: Option<Answer>,
    pub message: Option<String>,
    pub rewrite: Option<String>,
    pub command: Strings,
    pub program: Strings,
    pub subcommand: Strings,
    pub flags: Strings,
    pub unless_flags: Strings,
    pub same_flags: Vec<Vec<String>>,
    pub args: Strings,
    pub args_regex: Strings,
    pub text: Strings,
    pub env: Strings,
    pub effect: Strings,
    pub wrapper: Strings,
    pub push_to: Strings,
    pub commit_message: Strings,
    pub host: Strings,
    pub package: Strings,
    pub server: Strings,
    pub adds_server: Strings,
    pub input: BTreeMap<String, String>,
    #[serde(alias = "paths")]
    pub path: Strings,
    pub access: Strings,
    pub content: Option<LazyRegex>,
    pub after: Strings,
    pub branch: Strings,
    pub tool: Option<LazyRegex>,
    pub kind: Strings,
    #[serde(alias = "agents")]
    pub agent: Option<Strings>,
    pub prompt: Option<LazyRegex>,
    #[serde(skip)]
    pub(crate) patterns: OnceCell<Patterns>,
    /// What its regexes may still spend on backtracking.
    #[serde(skip)]
    pub(crate) steps: Cell<u64>,
    #[serde(skip)]
    pub(crate) gave_up: Cell<bool>,
}

/// What rules are compared with.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub event: &'a Event,
    pub project: &'a Project,
    /// They are a standard guest's own. Those pass over dry runs, and also see remote files and the tools that a
    /// command starts by name.
    pub(crate) built_in: Option<&'a [Invocation]>,
}

/// What meets a rule. One with no condition on commands or files is met by the event as a whole.
#[derive(Default)]
pub struct Found<'a> {
    pub call: Option<&'a Invocation>,
    pub touch: Option<&'a Touch>,
    /// The call's words after the program that met the rule.
    pub words: Vec<String>,
}

impl<'a> Subject<'a> {
    pub fn new(event: &'a Event, project: &'a Project) -> Self {
        Self { event, project, built_in: None }
    }
}

impl Rule {
    pub fn answer(&self) -> Answer {
        self.verdict.unwrap_or(if self.rewrite.is_some() { Answer::Rewrite } else { Answer::Deny })
    }

    /// One of its regexes could not finish.
    pub fn gave_up(&self) -> bool {
        self.gave_up.get()
    }

    pub fn is_about_commands(&self) -> bool {
        let lists = [&self.command, &self.program, &self.effect, &self.wrapper, &self.push_to, &self.commit_message];
        lists.iter().any(|list| !list.is_empty())
    }

    pub fn is_about_files(&self) -> bool {
        !(self.path.is_empty() && self.access.is_empty() && self.content.is_none() && self.after.is_empty())
    }

    /// It has a condition on what a call names, or on a tool's input.
    pub fn is_about_targets(&self) -> bool {
        self.target_lists().next().is_some() || !self.input.is_empty()
    }

    /// None for all.
    pub fn tool_kinds(&self) -> Option<Vec<&str>> {
        match self {
            _ if !self.kind.is_empty() => Some(KINDS.into_iter().filter(|kind| self.takes_kind(kind)).collect()),
            _ if self.is_about_commands() => Some(vec!["shell"]),
            _ if !self.server.is_empty() => Some(vec!["mcp"]),
            _ if self.is_about_files() && !self.takes_access("read") => Some(vec!["shell", "write", "mcp", "other"]),
            _ => None,
        }
    }

    pub(crate) fn takes_access(&self, access: &str) -> bool {
        if self.access.is_empty() { access != "read" } else { lists::any(&self.access, |entry| entry == access) }
    }

    fn takes_kind(&self, kind: &str) -> bool {
        lists::any(&self.kind, |entry| entry == kind)
    }

    /// It may spend half of the steps, so that a regex that cannot finish leaves some for later rules.
    pub fn matches(&self, subject: Subject<'_>, steps: &mut u64) -> Result<bool> {
        self.steps.set(*steps / 2);
        *steps -= self.steps.get();
        let found = self.find(subject, 1);
        *steps += self.steps.get();
        Ok(!found?.is_empty())
    }

    pub(crate) fn finds(&self, regex: &LazyRegex, text: &str) -> bool {
        regex.is_match(text, &self.steps).unwrap_or_else(|| self.give_up())
    }

    /// For a regex that leaves out.
    pub(crate) fn misses(&self, regex: &LazyRegex, text: &str) -> bool {
        regex.is_match(text, &self.steps).map_or_else(|| self.give_up(), |is_match| !is_match)
    }

    /// Each wanted regex matches the text, and no unwanted one.
    pub(crate) fn finds_all(&self, regexes: &[String], text: &str) -> bool {
        let regex = |source: &str| LazyRegex::from(source.to_owned());
        lists::wanted(regexes).all(|it| self.finds(&regex(it), text))
            && lists::unwanted(regexes).all(|it| self.misses(&regex(it), text))
    }

    /// One of several things is enough for a rule that objects. An allow must hold for them all.
    pub(crate) fn holds_for<T>(&self, items: &[T], test: impl Fn(&T) -> bool) -> bool {
        if self.answer() == Answer::Allow {
            !items.is_empty() && items.iter().all(test)
        } else {
            items.iter().any(test)
        }
    }

    /// A regex that cannot finish neither approves a call nor lets one slip past a rule.
    fn give_up(&self) -> bool {
        self.gave_up.set(self.answer() != Answer::Allow);
        self.gave_up.get()
    }

    pub(crate) fn find<'a>(&self, subject: Subject<'a>, most: usize) -> Result<Vec<Found<'a>>> {
        let event = subject.event;
        if !self.is_in_scope(subject) || !self.has_input(event) || !self.has_targets(event, None)? {
            return Ok(Vec::new());
        }
        let is_met = match &self.prompt {
            Some(pattern) => event.by_person() && event.text().is_some_and(|text| self.finds(pattern, &text)),
            None if self.is_about_files() => return self.find_files(subject, most),
            None if self.is_about_commands() => return self.find_commands(subject, most),
            None => true,
        };
        Ok(Vec::from_iter(is_met.then(Found::default)))
    }

    fn is_in_scope(&self, Subject { event, project, .. }: Subject<'_>) -> bool {
        let is_agent = |pattern: &str| names_agent(pattern, event.agent().as_ref());
        (event.name() == "prompt") == self.prompt.is_some()
            && self.agent.as_ref().is_none_or(|agents| !agents.is_empty() && lists::any(agents, is_agent))
            && (self.kind.is_empty() || event.tool_kind().is_some_and(|kind| self.takes_kind(&kind)))
            && self.tool.as_ref().is_none_or(|pattern| event.tool().is_some_and(|tool| self.finds(pattern, &tool)))
            // An earlier command may change the branch, so that is compared for each command.
            && (self.branch.is_empty() || self.is_about_commands() || self.is_on(project.branch()))
    }

    pub(crate) fn is_on(&self, branch: Option<String>) -> bool {
        branch.is_some_and(|branch| glob::matches_any(&self.branch, &branch))
    }
}
