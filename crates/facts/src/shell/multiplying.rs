//! Recognises the functions and loops that start processes without end.

use std::collections::BTreeSet;

use super::state::Shell;
use super::syntax::{Chain, Command, Compound, Form, List, Part, Simple};

/// A loop that has one of these in its body ends, or keeps a pace.
const BRAKES: [&str; 5] = ["wait", "break", "exit", "return", "sleep"];
const EXITS: [&str; 2] = ["exit", "return"];

/// Whether the function calls itself in the background or in a pipeline, with no condition around that call.
pub fn forks_itself(function: &str, body: &Compound) -> bool {
    compound_forks(function, body, false)
}

/// Whether this is a loop that cannot end and never pauses, so that its background jobs pile up.
pub fn spins(form: &Form, shell: &Shell) -> bool {
    let Some(body) = endless_body(form) else { return false };
    let mut names = Vec::new();
    body.iter().for_each(|chain| add_chain_names(chain, &mut names));
    let mut followed = BTreeSet::new();
    while let Some(name) = names.pop() {
        if BRAKES.contains(&name.rsplit('/').next().unwrap_or(name)) {
            return false;
        }
        if let Some(function) = shell.functions.get(name)
            && followed.insert(name)
        {
            function.bodies.iter().for_each(|body| add_form_names(&body.form, &mut names));
        }
    }
    true
}

/// `forked` tells whether the command is already in a background job or a pipeline.
fn compound_forks(function: &str, compound: &Compound, forked: bool) -> bool {
    let list = match &compound.form {
        Form::Group(list) | Form::Subshell(list) => Some(list),
        form => endless_body(form),
    };
    for chain in list.into_iter().flatten() {
        // What comes after `&&` or `||` depends on a condition, so only the first pipeline counts.
        let forked = forked || chain.background || chain.first.commands.len() > 1;
        let forks = |command: &Command| match command {
            Command::Simple(simple) => forked && name(simple) == Some(function),
            Command::Compound(inner) => compound_forks(function, inner, forked),
            Command::Function { .. } | Command::Coprocess(_) => false,
        };
        if chain.first.commands.iter().any(forks) {
            return true;
        }
        // An early `return` is a condition on all that follows it.
        let mut names = Vec::new();
        add_chain_names(chain, &mut names);
        if names.iter().any(|name| EXITS.contains(name)) {
            return false;
        }
    }
    false
}

/// The body of a loop whose condition never ends it.
fn endless_body(form: &Form) -> Option<&List> {
    match form {
        Form::ArithmeticFor { has_condition: false, body, .. } => Some(body),
        Form::While { until, condition, body } if fixed_success(condition) == Some(!until) => Some(body),
        _ => None,
    }
}

/// Whether a condition succeeds, if it is only `true`, `:` or `false`.
fn fixed_success(condition: &[Chain]) -> Option<bool> {
    let [chain] = condition else { return None };
    let ([Command::Simple(simple)], []) = (&chain.first.commands[..], &chain.links[..]) else { return None };
    match name(simple)? {
        "true" | ":" => Some(!chain.first.negated),
        "false" => Some(chain.first.negated),
        _ => None,
    }
}

/// The program's name, whether or not it is in quotes.
fn name(simple: &Simple) -> Option<&str> {
    match &simple.words.first()?.parts[..] {
        [Part::Bare(name) | Part::Quoted(name)] => Some(name),
        _ => None,
    }
}

/// Adds the names of all the commands in the chain, at any depth.
fn add_chain_names<'t>(chain: &'t Chain, names: &mut Vec<&'t str>) {
    for command in chain.pipelines().flat_map(|pipeline| &pipeline.commands) {
        match command {
            Command::Simple(simple) => names.extend(name(simple)),
            Command::Compound(compound) => add_form_names(&compound.form, names),
            Command::Function { .. } | Command::Coprocess(_) => {}
        }
    }
}

fn add_form_names<'t>(form: &'t Form, names: &mut Vec<&'t str>) {
    let mut add = |list: &'t List| list.iter().for_each(|chain| add_chain_names(chain, names));
    match form {
        Form::Group(body) | Form::Subshell(body) | Form::For { body, .. } | Form::ArithmeticFor { body, .. } => {
            add(body)
        }
        Form::Always(body) | Form::Repeat { body, .. } => add(body),
        Form::While { condition, body, .. } => [condition, body].into_iter().for_each(add),
        Form::If { branches, otherwise } => {
            branches.iter().flat_map(|branch| [&branch.condition, &branch.body]).chain(otherwise).for_each(add);
        }
        Form::Case { arms, .. } => arms.iter().for_each(|arm| add(&arm.body)),
        Form::Test(_) => {}
    }
}
