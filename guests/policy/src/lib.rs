//! Rules without code: each names conditions and the verdict for a call or a prompt that meets them all.

mod flags;
mod lazy_regex;
mod pattern;
mod rewrite;
mod rule;
mod source;
mod validate;
mod writes;

use tenter_sdk::prelude::*;
use tenter_sdk::{Agents, Scratch};

use crate::rule::{Answer, Rule};

export!(guard = check, manifest = manifest);

/// What the regexes of one event may spend on backtracking: once for the rules that warn, and once for the others, so
/// that a warning never causes a denial. Both together stay well within a guest's default time limit.
const REGEX_STEPS: u64 = 40_000_000;

#[settings]
struct Settings {
    #[serde(default)]
    rules: Vec<Rule>,
}

impl Settings {
    fn named(&self) -> impl Iterator<Item = (String, &Rule)> {
        let name = |index: usize, rule: &Rule| rule.name.clone().unwrap_or_else(|| format!("rule-{}", index + 1));
        self.rules.iter().enumerate().map(move |(index, rule)| (name(index, rule), rule))
    }
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let mut manifest = Manifest::new();
    for (index, (name, rule)) in settings.named().enumerate() {
        let is_taken = manifest.rules.iter().any(|earlier| earlier.name == name);
        let checked = if is_taken { Err(format!("two rules are named `{name}`").into()) } else { validate::rule(rule) };
        checked.map_err(|error| error.context(format!("setting `rules[{index}]`")))?;
        manifest = manifest.rule(name, rule.message()).agents(rule.agent.iter().flat_map(Agents::types));
    }
    if !settings.rules.is_empty() && settings.rules.iter().all(|rule| rule.answer() == Answer::Warn) {
        manifest = manifest.only_warns();
    }
    let any = |test: fn(&Rule) -> bool, name| settings.rules.iter().any(test).then_some(name);
    let kinds: Option<Vec<_>> = settings.rules.iter().filter(|it| it.prompt.is_none()).map(Rule::tool_kinds).collect();
    let mut kinds = kinds.unwrap_or_default().concat();
    kinds.sort_unstable();
    kinds.dedup();
    Ok(manifest
        .events(any(|rule| rule.prompt.is_none(), "pre-tool"))
        .events(any(|rule| rule.prompt.is_some(), "prompt"))
        .tool_kinds(kinds)
        .wants(any(|rule| rule.answer() == Answer::Allow, "approve"))
        .wants(any(|rule| rule.answer() == Answer::Rewrite, "rewrite")))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let (mut verdicts, mut allows, mut rewrites) = (Vec::new(), Vec::new(), Vec::new());
    let (mut warning_steps, mut other_steps) = (REGEX_STEPS, REGEX_STEPS);
    for (name, rule) in settings.named() {
        let steps = if rule.answer() == Answer::Warn { &mut warning_steps } else { &mut other_steps };
        if !rule.matches(event, project, steps)? {
            continue;
        }
        match rule.answer() {
            Answer::Warn => verdicts.push(Verdict::warn(name, rule.message())),
            Answer::Ask => verdicts.push(Verdict::ask(name, rule.message())),
            Answer::Deny => verdicts.push(Verdict::deny(name, rule.message())),
            Answer::Allow => allows.push((name, rule)),
            Answer::Rewrite => rewrites.push((name, rule)),
        }
    }
    if !allows.is_empty() && cover_the_call(&allows, event, project)? {
        verdicts.extend(allows.into_iter().map(|(name, rule)| Verdict::allow(name, rule.message())));
    }
    if !rewrites.is_empty() {
        verdicts.extend(rewrite::verdicts(&rewrites, event)?);
    }
    Ok(verdicts)
}

/// An allow skips the prompt for the whole call, so `git status` must not carry another command through.
fn cover_the_call(allows: &[(String, &Rule)], event: &Event, project: &Project) -> Result<bool> {
    let rules = || allows.iter().map(|(_, rule)| *rule);
    if rules().any(|rule| !rule.is_about_commands() && !rule.is_about_files()) {
        return Ok(true);
    }
    let is_covered = |touch| rules().any(|rule| rule.is_about_files() && rule.covers_file(touch, event, project));
    let touches = event.touches()?;
    let Some(text) = event.shell() else { return Ok(event.complete() && touches.iter().all(is_covered)) };
    let is_allowed = |command: &Command| {
        let is_plain =
            command.wrappers.is_empty() && command.env.is_empty() && command.argv.iter().all(|it| it.literal);
        is_plain && (command.argv[0].text == "cd" || rules().any(|rule| rule.allows_command(command)))
    };
    let scratch = Scratch::of(project);
    // A redirection is no part of the command that a rule names.
    let is_expected = |touch: &Touch| {
        let names_it = |command| rules().any(|rule| rule.allows_change(touch, command));
        !text.contains('>') && event.command_of(touch).is_some_and(names_it)
    };
    Ok(event.commands()?.iter().all(is_allowed)
        && touches.iter().all(|it| !it.changes() || scratch.holds(it) || is_covered(it) || is_expected(it)))
}
