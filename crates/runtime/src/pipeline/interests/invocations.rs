//! The conditions of an interest that one invocation must meet.

use std::collections::BTreeSet;

use tenter_core::guest::Condition;
use tenter_facts::{Command, Facts, Invocation};

use super::{all_hold, has_any_kind, is_glob};

/// Every name by which a "program" condition can be met.
pub fn program_names(facts: &Facts) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for call in &facts.invocations {
        names.insert(call.program.as_str());
        names.extend(call.as_written().next());
    }
    names.extend(facts.commands.iter().flat_map(|command| &command.wrappers).map(String::as_str));
    names
}

/// False only if the interest names programs, and surely none of these.
pub fn may_name<'a>(mut interest: impl Iterator<Item = Condition<'a>>, names: &BTreeSet<&str>) -> bool {
    let Some(programs) = interest.find(|condition| condition.kind == "program") else { return true };
    programs.any_of().any(|pattern| names.iter().any(|name| name.eq_ignore_ascii_case(pattern)) || is_glob(pattern))
}

pub fn meet(interest: &[Condition], facts: &Facts) -> bool {
    if !has_any_kind(interest, &["program", "word", "option", "effect", "text"]) {
        return true;
    }
    let names_wrapper = |wrapper: &String| all_hold(interest, "program", |pattern| is_like(pattern, wrapper));
    facts.invocations.iter().any(|call| is_met_by(interest, call, &facts.commands[call.command as usize]))
        || (has_any_kind(interest, &["program"])
            && facts.commands.iter().flat_map(|it| &it.wrappers).any(names_wrapper))
}

fn is_met_by(interest: &[Condition], call: &Invocation, command: &Command) -> bool {
    let is_program = |pattern: &str| {
        let is_named = |name: &str| is_like(pattern, name) || pattern.eq_ignore_ascii_case(name);
        is_named(&call.program) || call.as_written().next().is_some_and(is_named)
    };
    all_hold(interest, "program", is_program)
        && all_hold(interest, "effect", |wanted| call.effects.names().any(|name| name == wanted))
        && all_hold(interest, "word", |pattern| has_word(call, pattern))
        && all_hold(interest, "option", |pattern| has_option(call, pattern))
        && all_hold(interest, "text", |text| holds_text(command, text))
}

fn holds_text(command: &Command, text: &str) -> bool {
    command.argv.iter().map(|word| &word.text).chain(&command.stdin).any(|own| own.contains(text))
}

fn has_word(call: &Invocation, pattern: &str) -> bool {
    let mut values = call.parsed.options.iter().filter_map(|option| call.value_of(option));
    call.subcommands().any(|name| is_like(pattern, name))
        || call.subcommands_as_written().any(|name| is_like(pattern, name))
        || call.operands.iter().any(|operand| is_like(pattern, &operand.text))
        || values.any(|value| is_like(pattern, &value.text))
}

fn has_option(call: &Invocation, pattern: &str) -> bool {
    if pattern == "--" {
        return call.parsed.separator.is_some();
    }
    let mut options = call.parsed.options.iter();
    options.any(|option| option.spec.is_none() || option.spellings().iter().any(|name| is_like(pattern, name)))
}

/// A word is no path, so `*` crosses `/` too. A leading `!` is part of the word.
fn is_like(pattern: &str, word: &str) -> bool {
    if pattern == word || !is_glob(pattern) {
        return pattern == word;
    }
    let escape = if pattern.starts_with('!') { "\\" } else { "" };
    fast_glob::glob_match(format!("{escape}{}", pattern.replace('/', "\u{1}")), word.replace('/', "\u{1}"))
}
