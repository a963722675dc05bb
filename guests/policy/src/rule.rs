//! One rule, and whether an event meets its conditions.

use std::cell::{Cell, OnceCell};

use tenter_sdk::Agents;
use tenter_sdk::prelude::*;

use crate::flags::Flags;
use crate::lazy_regex::LazyRegex;
use crate::pattern::Pattern;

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
    #[serde(alias = "paths")]
    pub path: Strings,
    pub access: Strings,
    pub content: Option<LazyRegex>,
    pub branch: Strings,
    pub tool: Option<LazyRegex>,
    pub kind: Strings,
    #[serde(alias = "agents")]
    pub agent: Option<Agents>,
    pub prompt: Option<LazyRegex>,
    #[serde(skip)]
    patterns: OnceCell<Vec<Pattern>>,
    /// What its regexes may still spend on backtracking.
    #[serde(skip)]
    steps: Cell<u64>,
    #[serde(skip)]
    gave_up: Cell<bool>,
}

impl Rule {
    pub fn answer(&self) -> Answer {
        self.verdict.unwrap_or(if self.rewrite.is_some() { Answer::Rewrite } else { Answer::Deny })
    }

    pub fn message(&self) -> String {
        let message = self.message.clone().unwrap_or_else(|| match (self.answer(), &self.rewrite) {
            (_, Some(replacement)) => format!("This project's policy is to run `{replacement}` instead."),
            (Answer::Allow, _) => "This project's policy allows this.".into(),
            (Answer::Ask, _) => "This project's policy leaves this to the user.".into(),
            (Answer::Warn, _) => "This project's policy advises against this.".into(),
            _ => "This project's policy forbids this. Find another way, or ask the user.".into(),
        });
        if !self.gave_up.get() {
            return message;
        }
        format!(
            "This rule's regex takes too long on this text, so the rule is taken to apply. To mend that, the user can \
             simplify the regex, starting with any look-around or back-reference. The rule says: {message}"
        )
    }

    pub fn is_about_commands(&self) -> bool {
        !(self.command.is_empty() && self.program.is_empty())
    }

    pub fn is_about_files(&self) -> bool {
        !(self.path.is_empty() && self.access.is_empty() && self.content.is_none())
    }

    /// None for all.
    pub fn tool_kinds(&self) -> Option<Vec<&str>> {
        match self {
            _ if !self.kind.is_empty() => Some(self.kind.iter().map(String::as_str).collect()),
            _ if self.is_about_commands() => Some(vec!["shell"]),
            _ if self.is_about_files() && !self.access.iter().any(|access| access == "read") => {
                Some(vec!["shell", "write", "mcp", "other"])
            }
            _ => None,
        }
    }

    /// It may spend half of the steps, so that a regex that cannot finish leaves some for later rules.
    pub fn matches(&self, event: &Event, project: &Project, steps: &mut u64) -> Result<bool> {
        self.steps.set(*steps / 2);
        *steps -= self.steps.get();
        let is_met = self.is_met(event, project);
        *steps += self.steps.get();
        is_met
    }

    /// A regex that cannot finish neither approves a call nor lets one slip past a rule.
    fn finds(&self, regex: &LazyRegex, text: &str) -> bool {
        regex.is_match(text, &self.steps).unwrap_or_else(|| {
            self.gave_up.set(self.answer() != Answer::Allow);
            self.gave_up.get()
        })
    }

    fn is_met(&self, event: &Event, project: &Project) -> Result<bool> {
        let is_in_scope = (event.name() == "prompt") == self.prompt.is_some()
            && self.agent.as_ref().is_none_or(|agents| agents.include(event.agent().as_ref()))
            && (self.kind.is_empty() || event.tool_kind().is_some_and(|kind| self.kind.contains(&kind)))
            && self.tool.as_ref().is_none_or(|pattern| event.tool().is_some_and(|tool| self.finds(pattern, &tool)))
            && (self.branch.is_empty() || project.branch().is_some_and(|it| glob::matches_any(&self.branch, &it)));
        Ok(match &self.prompt {
            _ if !is_in_scope => false,
            Some(pattern) => event.by_person() && event.text().is_some_and(|text| self.finds(pattern, &text)),
            None if self.is_about_files() => event.touches()?.iter().any(|it| self.names_file(it, event, project)),
            None if self.is_about_commands() => event.commands()?.iter().any(|it| self.names_command(it, event)),
            None => true,
        })
    }

    /// Those of `command`, or each `program` with each `subcommand`.
    fn patterns(&self) -> &[Pattern] {
        let with_subcommands = |program: &String| match &*self.subcommand {
            [] => vec![program.clone()],
            subcommands => subcommands.iter().map(|subcommand| format!("{program} {subcommand}")).collect(),
        };
        let texts = self.command.iter().cloned().chain(self.program.iter().flat_map(with_subcommands));
        self.patterns.get_or_init(|| texts.filter_map(|text| Pattern::parse(&text)).collect())
    }

    /// The pattern by which the command meets the rule.
    pub fn pattern_for(&self, command: &Command) -> Option<&Pattern> {
        let mut candidates = self.patterns().iter().filter(|pattern| pattern.names_program(command)).peekable();
        candidates.peek()?;
        let flags = Flags::of(command, &self.same_flags);
        let pattern = candidates.find(|pattern| pattern.matches(command, &flags))?;
        self.has_flags_and_args(&flags).then_some(pattern)
    }

    /// Whether the command meets the rule together with a wrapper that it runs under.
    pub fn names_wrapped(&self, command: &Command, all: &[Command]) -> bool {
        self.patterns().iter().any(|pattern| pattern.matches_wrapped(command, all, &self.same_flags))
            && self.has_flags_and_args(&Flags::of(command, &self.same_flags))
    }

    fn names_command(&self, command: &Command, event: &Event) -> bool {
        self.pattern_for(command).is_some() || self.names_wrapped(command, event.commands().unwrap_or_default())
    }

    fn has_flags_and_args(&self, flags: &Flags<'_>) -> bool {
        let operands = flags.args.operands();
        self.flags.iter().all(|flag| flags.has(flag))
            && !self.unless_flags.iter().any(|flag| flags.has(flag))
            && self.args.iter().all(|wanted| operands.iter().any(|word| crate::pattern::is_like(wanted, &word.text)))
    }

    pub fn allows_command(&self, command: &Command) -> bool {
        let Some(pattern) = self.pattern_for(command) else { return false };
        pattern.leads(command) && !crate::writes::turns_into_edit(command, pattern, &self.flags)
    }

    /// Whether it allows the command, in words that say that the command makes this change.
    pub fn allows_change(&self, touch: &Touch, command: &Command) -> bool {
        let names_it = |pattern| crate::writes::is_named(touch, command, pattern, &self.flags);
        let flags = Flags::of(command, &self.same_flags);
        !self.is_about_files()
            && self.has_flags_and_args(&flags)
            && self.patterns().iter().any(|it| it.leads(command) && it.matches(command, &flags) && names_it(it))
    }

    /// Stricter than a match: a folder that merely holds the rule's path is not covered by it.
    pub fn covers_file(&self, touch: &Touch, event: &Event, project: &Project) -> bool {
        let mut alone = touch.clone();
        (alone.recursive, alone.glob) = (false, false);
        touch.literal && self.names_file(&alone, event, project)
    }

    fn names_file(&self, touch: &Touch, event: &Event, project: &Project) -> bool {
        let access = match touch.access {
            Access::Read => "read",
            Access::Delete => "delete",
            _ => "write",
        };
        (if self.access.is_empty() { touch.changes() } else { self.access.iter().any(|it| it == access) })
            && (self.path.is_empty() || self.names_path(touch, project))
            && (!self.is_about_commands() || event.command_of(touch).is_some_and(|it| self.names_command(it, event)))
            && self.content.as_ref().is_none_or(|it| event.new_text(touch).is_some_and(|text| self.finds(it, &text)))
    }

    fn names_path(&self, touch: &Touch, project: &Project) -> bool {
        let reaches = |pattern: &str, widely: bool| {
            let mut touch = touch.clone();
            // Only a delete is sure to take in everything below a folder.
            touch.recursive &= widely && touch.access == Access::Delete;
            touch.glob &= widely;
            if pattern.starts_with('~') || path::is_absolute(pattern) {
                return project.resolve(pattern).is_ok_and(|resolved| touch.reaches(&resolved));
            }
            let is_lone_name = !pattern.trim_end_matches('/').contains('/');
            touch.reaches(&path::join("", pattern)) || (is_lone_name && touch.reaches(&format!("**/{pattern}")))
        };
        self.path.iter().any(|pattern| !pattern.starts_with('!') && reaches(pattern, true))
            && !self.path.iter().filter_map(|pattern| pattern.strip_prefix('!')).any(|pattern| reaches(pattern, false))
    }
}
