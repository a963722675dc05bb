//! Rules that are compiled into a standard guest, by `rule-files`.

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;
use tenter_sdk::serde_json;

use crate::lists::is_like;
use crate::rule::{Found, Rule, Subject};

/// `Judge` is the guest's own type for code that takes a closer look at what a condition found.
pub struct BuiltIn<Judge: 'static> {
    pub name: &'static str,
    pub message: &'static str,
    /// It applies if any of these does.
    pub when: &'static [When<Judge>],
}

pub struct When<Judge> {
    /// Empty if the conditions name none.
    pub programs: &'static [&'static str],
    pub json: &'static str,
    pub judge: Option<Judge>,
}

pub struct Hit<'a, Judge: 'static> {
    pub rule: &'static BuiltIn<Judge>,
    pub judge: Option<Judge>,
    pub found: Found<'a>,
}

impl<Judge> When<Judge> {
    fn parse(&self) -> Result<Rule> {
        Ok(serde_json::from_str(self.json)?)
    }
}

/// In the order of the commands.
pub fn find_built_in<'a, Judge: Copy>(
    rules: &'static [BuiltIn<Judge>],
    calls: &'a [Invocation],
    event: &'a Event,
    project: &'a Project,
) -> Result<Vec<Hit<'a, Judge>>> {
    let names = BTreeSet::from_iter(calls.iter().flat_map(|call| [&call.program, &call.as_written[0]]));
    let is_run = |program: &&str| names.iter().any(|name| is_like(program, name));
    let mut hits = Vec::new();
    for rule in rules {
        for when in rule.when.iter().filter(|when| when.programs.is_empty() || when.programs.iter().any(is_run)) {
            let found = when.parse()?.find(Subject { event, project, built_in: Some(calls) }, usize::MAX)?;
            hits.extend(found.into_iter().map(|found| Hit { rule, judge: when.judge, found }));
        }
    }
    hits.sort_by_key(|hit| hit.found.call.map(|call| call.command));
    Ok(hits)
}

/// Fails for a rule that is not valid. A judge can only narrow its conditions, so these cover every verdict.
pub fn interests_of_built_in<Judge>(rules: &[BuiltIn<Judge>]) -> Result<Vec<Interest>> {
    let mut interests = Vec::new();
    for rule in rules {
        for when in rule.when {
            let conditions = when.parse().and_then(|conditions| conditions.validate().map(|()| conditions));
            for interest in conditions.map_err(|error| error.context(format!("rule `{}`", rule.name)))?.interests() {
                if !interests.contains(&interest) {
                    interests.push(interest);
                }
            }
        }
    }
    Ok(interests)
}
