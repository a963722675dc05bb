//! A script goes in; its facts come out, written in a short form.

mod against_pwsh;
mod commands;
mod limits;
mod touches;

use crate::shell::tests::{check_with, facts_of};
use crate::{Action, Facts};

fn try_facts(source: &str) -> Result<Facts, String> {
    facts_of(&Action::OtherShell { shell: "pwsh".into(), script: source.into() }, &[])
}

fn check(cases: &[(&str, &str)], show: impl Fn(&Facts) -> String) {
    check_with(try_facts, cases, show);
}
