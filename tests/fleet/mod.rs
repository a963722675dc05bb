//! The managed layer as an administrator uses it. `.ci/steps/72-fleet.sh` does so with real accounts.

mod administering;
mod ceiling;
mod fallback;
mod observing;

use serde_json::Value;

use crate::support::Team;

const FALLS_BACK: &str = "The managed configuration is broken, so the last good one is in force.";

/// A policy that denies this program.
fn forbidding(program: &str) -> String {
    format!("[guests.policy]\nsettings.rules = [{{ name = 'no-{program}', command = '{program}' }}]\n")
}

/// The level of each of `doctor`'s findings from this check.
fn levels(team: &Team, check: &str) -> Vec<Value> {
    let report = team.run(&["doctor", "--json"]).json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["check"] == check).map(|finding| finding["level"].clone()).collect()
}
