//! Whether the actions that guests name exist, and whether those that wait to be named ever are.

use tenter_core::config::{Action, Grant, Instance};
use tenter_core::guest::Manifest;
use tenter_harness::health::Findings;
use tenter_runtime::actions;

use super::guests::label;

/// Returns the places of those that it may have run.
pub fn check_guest(guest: &Instance, manifest: &Manifest, all: &[Action], findings: &mut Findings) -> Vec<usize> {
    let (granted, mut found) = (guest.asked_grant(manifest).actions, Vec::new());
    for name in Grant::asked_by(manifest).actions.iter().filter(|name| !granted.contains(name)) {
        let message = format!("{} asks for the action `{name}`, and is not granted it.", label(guest));
        findings.problem("action-not-granted", message, "Add that name to its `grant.actions`.");
    }
    for name in &granted {
        let (fault, fix) = match actions::named(name, guest.layer, all) {
            None => ("does not exist", format!("Add `[actions.{name}]`, or correct the name.")),
            Some((_, action)) if action.table.background => {
                ("has no result", format!("Remove `background` from it in {}.", action.location))
            }
            Some((index, _)) => {
                found.push(index);
                continue;
            }
        };
        findings.problem("unknown-action", format!("{} names the action `{name}`, which {fault}.", label(guest)), fix);
    }
    found
}

/// Only a note, since a person's own action may be for the guests of another project.
pub fn check_unnamed(all: &[Action], named: &[usize], findings: &mut Findings) {
    for (_, action) in all.iter().enumerate().filter(|(index, it)| it.table.when.is_none() && !named.contains(index)) {
        let message = format!("{} ({}) has no `when`, and no guest names it.", action.label(), action.location);
        findings.note("action-never-runs", message, "Give it a `when`, or name it in a check of `gates`.");
    }
}
