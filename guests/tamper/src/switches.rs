//! The commands that switch off an agent's hooks or remove tenter, by the rules that are compiled in.

use rule_language::{BuiltIn, When, find_built_in, interests_of_built_in};
use tenter_sdk::prelude::*;

use crate::Rule;

static RULES: &[BuiltIn<()>] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

pub fn interests() -> Result<Vec<Interest>> {
    interests_of_built_in(RULES)
}

/// Each rule that is broken, with the index of the command.
pub fn judge(event: &Event, project: &Project) -> Result<Vec<(Rule, usize)>> {
    let calls = Vec::from_iter(event.invocations()?.iter().filter(|call| !call.has("--version")).map(compact));
    let hits = find_built_in(RULES, &calls, event, project)?;
    let rule = |name| if name == Rule::Uninstall.name() { Rule::Uninstall } else { Rule::HooksOff };
    Ok(hits.iter().filter_map(|hit| Some((rule(hit.rule.name), hit.found.call?.command))).collect())
}

/// An option's value may be JSON or TOML, so the rules see it without its spaces and quotes.
fn compact(call: &Invocation) -> Invocation {
    let mut call = call.clone();
    for value in call.options.iter_mut().filter_map(|option| option.value.as_mut()) {
        value.text.retain(|letter| !letter.is_whitespace() && !matches!(letter, '"' | '\''));
    }
    call
}
