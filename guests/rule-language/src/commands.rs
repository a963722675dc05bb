//! A rule's conditions on commands.

use tenter_sdk::prelude::*;

use crate::flags::Flags;
use crate::lists::{self, is_like};
use crate::pattern::{Pattern, has_argument};
use crate::regexes::LazyRegex;
use crate::rule::{Answer, Found, Rule, Subject};

#[derive(Default)]
pub struct Patterns {
    pub wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
    wanted_regexes: Vec<LazyRegex>,
    unwanted_regexes: Vec<LazyRegex>,
}

impl Rule {
    /// Those of `command`, and each `program` with each `subcommand`.
    pub(crate) fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| {
            let mut wanted = Vec::from_iter(lists::wanted(&self.command).map(String::from));
            let mut unwanted = Vec::from_iter(lists::unwanted(&self.command).map(String::from));
            for program in lists::wanted(&self.program) {
                let with_program = |subcommand| format!("{program} {subcommand}");
                if lists::wanted(&self.subcommand).next().is_none() {
                    wanted.push(program.into());
                }
                wanted.extend(lists::wanted(&self.subcommand).map(with_program));
                unwanted.extend(lists::unwanted(&self.subcommand).map(with_program));
            }
            unwanted.extend(lists::unwanted(&self.program).map(String::from));
            if self.command.is_empty() && self.program.is_empty() {
                wanted.push("*".into());
            }
            let parse = |texts: Vec<String>| texts.iter().filter_map(|text| Pattern::parse(text)).collect();
            let regex = |text: &str| LazyRegex::from(text.to_owned());
            Patterns {
                wanted: parse(wanted),
                unwanted: parse(unwanted),
                wanted_regexes: lists::wanted(&self.args_regex).map(regex).collect(),
                unwanted_regexes: lists::unwanted(&self.args_regex).map(regex).collect(),
            }
        })
    }

    pub(crate) fn find_commands<'a>(&self, subject: Subject<'a>, most: usize) -> Result<Vec<Found<'a>>> {
        let calls = subject.built_in.map_or_else(|| subject.event.invocations(), Ok)?;
        let counts = |call: &&Invocation| subject.built_in.is_some() || self.looks_at(call, subject.event);
        let found = calls.iter().filter(counts).filter_map(|call| {
            Some(Found { call: Some(call), touch: None, words: self.words_that_meet(call, subject)? })
        });
        Ok(found.take(most).collect())
    }

    pub(crate) fn words_that_meet(&self, call: &Invocation, subject: Subject<'_>) -> Option<Vec<String>> {
        let commands = subject.event.commands().ok()?;
        if subject.built_in.is_none() {
            let is_named = self.pattern_for(call, commands).is_some() || self.names_wrapped(call, commands);
            return (is_named && self.fits_in_call(call, subject)).then(Vec::new);
        }
        let flags = self.flags_of(call);
        let words = self.patterns().wanted.iter().find_map(|pattern| pattern.fit(&flags, false))?;
        let is_met = !call.dry_run && self.has_details(call, commands, false);
        is_met.then(|| words.into_iter().chain(lists::wanted(&self.flags)).map(String::from).collect())
    }

    /// `python -m pip` is `pip` to a rule that names it. What follows `pnpm` may be only a script's name.
    pub fn looks_at(&self, call: &Invocation, event: &Event) -> bool {
        let Some(starter) = event.invocation(call.command).filter(|first| !std::ptr::eq(*first, call)) else {
            return true;
        };
        let Patterns { wanted, unwanted, .. } = self.patterns();
        starter.has("-m")
            && wanted.iter().all(|pattern| pattern.program() != "*")
            && unwanted.iter().all(|pattern| pattern.fit(&self.flags_of(starter), true).is_none())
    }

    /// The conditions on a command that depend on more than its own words.
    pub fn fits_in_call(&self, call: &Invocation, subject: Subject<'_>) -> bool {
        self.has_targets(subject.event, Some(call.command)).unwrap_or(false) && self.fits_repository(call, subject)
    }

    pub fn flags_of<'a>(&'a self, call: &'a Invocation) -> Flags<'a> {
        Flags { call, same: &self.same_flags }
    }

    /// The patterns by which the call meets the rule.
    pub fn patterns_for(&self, call: &Invocation, commands: &[Command]) -> Vec<&Pattern> {
        // What an allow rule names must be the very operand.
        let (flags, values_count) = (self.flags_of(call), self.answer() != Answer::Allow);
        let patterns =
            Vec::from_iter(self.patterns().wanted.iter().filter(|it| it.fit(&flags, values_count).is_some()));
        if !patterns.is_empty() && self.has_details(call, commands, values_count) { patterns } else { Vec::new() }
    }

    pub fn pattern_for(&self, call: &Invocation, commands: &[Command]) -> Option<&Pattern> {
        self.patterns_for(call, commands).first().copied()
    }

    /// Whether the call meets the rule together with a wrapper that it runs under.
    pub fn names_wrapped(&self, call: &Invocation, commands: &[Command]) -> bool {
        self.patterns().wanted.iter().any(|pattern| pattern.matches_wrapped(&self.flags_of(call), commands))
            && self.has_details(call, commands, true)
    }

    /// All the conditions but the wanted patterns.
    fn has_details(&self, call: &Invocation, commands: &[Command], values_count: bool) -> bool {
        let (flags, command) = (self.flags_of(call), &commands[call.command]);
        let leaves_out =
            |pattern: &Pattern| pattern.fit(&flags, false).is_some() || pattern.matches_wrapped(&flags, commands);
        !self.patterns().unwanted.iter().any(leaves_out)
            && lists::all(&self.flags, |flag| flags.has(flag))
            && !self.unless_flags.iter().any(|flag| flags.has(flag))
            && lists::all(&self.args, |wanted| has_argument(call, wanted, values_count))
            && lists::any(&self.effect, |effect| call.has_effect(effect))
            && lists::any(&self.env, |setting| sets(command, setting))
            && lists::any(&self.text, |text| holds_text(command, text))
            && lists::any(&self.wrapper, |wanted| command.wrappers.iter().any(|own| is_like(wanted, own)))
            && self.has_commit_message(call, command)
            && self.meets_regexes(call)
    }

    fn meets_regexes(&self, call: &Invocation) -> bool {
        let values = || call.options.iter().filter_map(|option| Some(option.value.as_ref()?.text.as_str()));
        let arguments = || call.operand_texts().chain(values());
        let Patterns { wanted_regexes, unwanted_regexes, .. } = self.patterns();
        wanted_regexes.iter().all(|regex| arguments().any(|text| self.finds(regex, text)))
            && unwanted_regexes.iter().all(|regex| arguments().all(|text| self.misses(regex, text)))
    }
}

/// `setting` is `NAME` or `NAME=VALUE`, and both may be globs. A value also counts trimmed and in lower case.
fn sets(command: &Command, setting: &str) -> bool {
    let (name, wanted) = setting.split_once('=').unwrap_or((setting, "*"));
    let is_wanted = |value: &str| is_like(wanted, value) || is_like(wanted, &value.trim().to_ascii_lowercase());
    command.env.iter().any(|(own, value)| is_like(name, own) && is_wanted(&value.text))
}

fn holds_text(command: &Command, text: &str) -> bool {
    command.argv.iter().map(|word| &word.text).chain(&command.stdin).any(|own| own.contains(text))
}
