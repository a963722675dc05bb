//! Whether allow rules cover all that a call does.

use rule_language::{Rule, Subject};
use tenter_sdk::Scratch;
use tenter_sdk::prelude::*;

use crate::writes;

/// An allow skips the prompt for the whole call, so `git status` must not carry another command through.
pub fn cover_the_call(allows: &[(String, &Rule)], event: &Event, project: &Project) -> Result<bool> {
    let rules = || allows.iter().map(|(_, rule)| *rule);
    // A host or a package says nothing of the rest of a shell call.
    let is_partial = |rule: &Rule| rule.is_about_targets() && event.shell().is_some();
    if rules().any(|rule| !rule.is_about_commands() && !rule.is_about_files() && !is_partial(rule)) {
        return Ok(true);
    }
    let subject = Subject::new(event, project);
    let is_covered = |touch| rules().any(|rule| rule.is_about_files() && rule.covers_file(touch, subject));
    let touches = event.touches()?;
    let Some(text) = event.shell() else { return Ok(event.complete() && touches.iter().all(is_covered)) };
    let commands = event.commands()?;
    let is_allowed = |(index, command): (usize, &Command)| {
        let is_plain =
            command.wrappers.is_empty() && command.env.is_empty() && command.argv.iter().all(|it| it.literal);
        let is_named =
            |call| rules().any(|rule| allows_command(rule, call, commands) && rule.fits_in_call(call, subject));
        is_plain && (command.argv[0].text == "cd" || event.invocation(index).is_some_and(is_named))
    };
    let scratch = Scratch::of(project);
    // A redirection is no part of the command that a rule names.
    let is_expected = |touch: &Touch| {
        let names_it =
            |call| rules().any(|rule| allows_change(rule, touch, call, commands) && rule.fits_in_call(call, subject));
        !text.contains('>') && touch.command.and_then(|index| event.invocation(index)).is_some_and(names_it)
    };
    Ok(commands.iter().enumerate().all(is_allowed)
        && touches.iter().all(|it| !it.changes() || scratch.holds(it) || is_covered(it) || is_expected(it)))
}

fn allows_command(rule: &Rule, call: &Invocation, commands: &[Command]) -> bool {
    let command = &commands[call.command];
    let Some(pattern) = rule.pattern_for(call, commands) else { return false };
    pattern.leads(command) && !writes::turns_into_edit(command, pattern, &rule.flags)
}

/// Whether the rule allows the command, in words that say that the command makes this change.
fn allows_change(rule: &Rule, touch: &Touch, call: &Invocation, commands: &[Command]) -> bool {
    let command = &commands[call.command];
    let names_it = |pattern| writes::is_named(touch, command, pattern, &rule.flags);
    !rule.is_about_files() && rule.patterns_for(call, commands).into_iter().any(|it| it.leads(command) && names_it(it))
}
