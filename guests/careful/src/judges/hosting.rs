//! The command lines of hosted services. Nearly all read `TOOL THING VERB`, `TOOL VERB THING` or `TOOL THING:VERB`.

use common::words::listed;

use super::Case;
use crate::names::names_one_of;

const VERBS: &str = "delete destroy terminate purge rm remove del";
/// After one of these, a verb is only a name or a value.
const OTHER_VERBS: &str = "help list ls show get describe view info status logs log tail search create add set run exec \
    ssh shell deploy dev open invoke";
/// The tool's own settings, and what is attached to a resource without holding any of its data.
const NOT_DATA: &str = "context auth config profile alias plugin extension completion telemetry token session cache \
    tag label env variable var key ssh-key firewall rule member access drain webhook remote link buildpack migrate";
/// The verb comes no later than this.
const MAX_WORDS: usize = 5;

/// For a program that is known to manage hosted things.
pub fn hosted(case: &Case<'_>) -> Vec<String> {
    let words = leading_words(case);
    let Some(at) = words.iter().position(|word| listed(VERBS, word)) else { return Vec::new() };
    let thing = if at == 0 { words.get(1) } else { words.get(at - 1) };
    let is_harmless = words[..at].iter().any(|word| listed(OTHER_VERBS, word))
        || thing.is_some_and(|thing| names_one_of(NOT_DATA, thing));
    if is_harmless { Vec::new() } else { case.named_by(words[..=at].iter().copied()) }
}

/// For any other program, whose words must then name the thing just before the verb.
pub fn seems_hosted(case: &Case<'_>) -> Vec<String> {
    let (call, words) = (case.call(), leading_words(case));
    // One that is called by a relative path is the project's own, and is being tried out.
    let program = &case.command().argv[0].text;
    let is_own = program.contains('/') && !program.starts_with('@') && !tenter_sdk::path::is_absolute(program);
    let thing = case.found.words.last().map_or("", String::as_str);
    let is_adjacent = words.windows(2).take(3).any(|pair| pair[0] == thing && listed(VERBS, pair[1]));
    let runs_a_file = call.operand_texts().next().is_some_and(|first| first.contains(['.', '/']));
    if is_adjacent && call.subcommand.is_empty() && !is_own && !runs_a_file { hosted(case) } else { Vec::new() }
}

/// The first subcommands and operands, with `apps:destroy` as two. A word that may be an option's value is left out
/// unless it is a verb, since it may be a password.
fn leading_words<'a>(case: &'a Case<'_>) -> Vec<&'a str> {
    let call = case.call();
    let operands = call.operands.iter().filter(|it| it.follows.is_none() || listed(VERBS, &it.word.text));
    let words = call.as_written[1..].iter().chain(operands.map(|operand| &operand.word.text));
    words.flat_map(|word| word.split(':')).take(MAX_WORDS).collect()
}
