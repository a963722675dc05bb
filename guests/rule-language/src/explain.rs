//! Which of a rule's conditions an event fails, found by adding them one at a time.

use tenter_sdk::prelude::*;

use crate::rule::{Rule, Subject};

const STEPS: u64 = 1_000_000;

type Copy = fn(&mut Rule, &Rule);

macro_rules! conditions {
    ($($field:ident),+) => {
        &[$((stringify!($field), |to, from| to.$field.clone_from(&from.$field))),+]
    };
}

/// From the widest to the narrowest.
const CONDITIONS: &[(&str, Copy)] = conditions!(
    prompt,
    agent,
    kind,
    tool,
    server,
    input,
    command,
    program,
    subcommand,
    effect,
    wrapper,
    flags,
    unless_flags,
    args,
    args_regex,
    text,
    env,
    host,
    package,
    adds_server,
    push_to,
    commit_message,
    access,
    path,
    content,
    after,
    branch
);

impl Rule {
    /// The key of the first condition that does not hold.
    pub fn failed_condition(&self, subject: Subject<'_>) -> Result<Option<String>> {
        for count in 1..=CONDITIONS.len() {
            let mut part =
                Self { verdict: Some(self.answer()), same_flags: self.same_flags.clone(), ..Self::default() };
            CONDITIONS[..count].iter().for_each(|(_, copy)| copy(&mut part, self));
            part.steps.set(STEPS);
            if part.find(subject, 1)?.is_empty() {
                return Ok(Some(CONDITIONS[count - 1].0.replace('_', "-")));
            }
        }
        Ok(None)
    }
}
