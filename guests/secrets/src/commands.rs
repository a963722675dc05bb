//! Finds the commands in `rules/` whose output would be shown.

use rule_language::{BuiltIn, When, find_built_in, interests_of_built_in};
use tenter_sdk::prelude::*;

use crate::flow::{Flow, Secret};
use crate::judges::{self, Judge};

pub static RULES: &[BuiltIn<Judge>] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

const INSTEAD: &str = "Hand it to the program that needs it without showing it, as in `TOKEN=$(…) program` or through a \
                       pipe. To see whether there is one, send the output to /dev/null and look at the exit status.";

pub fn interests() -> Result<Vec<Interest>> {
    interests_of_built_in(RULES)
}

pub fn check(flow: &Flow, project: &Project) -> Result<Vec<Verdict>> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    for hit in find_built_in(RULES, flow.calls, flow.event, project)? {
        if let Some(call) = hit.found.call
            && verdicts.iter().all(|verdict| verdict.rule != hit.rule.name)
            && hit.judge.is_none_or(|judge| judge(call))
            && flow.exposes_output(call.command, Secret::Value)
        {
            let command = [&call.as_written[..1], &hit.found.words].concat().join(" ");
            verdicts.push(Verdict::deny(
                hit.rule.name,
                format!("`{}` {}. {INSTEAD}", command.trim_end(), hit.rule.message),
            ));
        }
    }
    Ok(verdicts)
}
