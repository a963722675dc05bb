//! What an agent finds when its wiring names tenter without a path.

use std::path::Path;

use tenter_harness::health::{Findings, Setup};
use tenter_harness::wiring::Locations;
use tenter_harness::wiring::binary::{self, Binary};
use tenter_harness::wiring::command::{Invocation, PROGRAM};

pub fn check(wired: &[&Setup], locations: Locations, findings: &mut Findings) {
    let mut calls = wired.iter().flat_map(|setup| &setup.wirings).filter_map(|it| Invocation::find(&it.command));
    if !calls.any(|call| call.program == PROGRAM) {
        return;
    }
    let Ok(own) = Binary::find(locations) else { return };
    let (path, first) = match &own {
        Binary::Lasting(path) => (path, ""),
        Binary::Passing { copy, .. } if copy.exists() => (copy, ""),
        Binary::Passing { copy, .. } => (copy, "Run `tenter install`. "),
    };
    let folder = path.parent().unwrap_or(Path::new("")).display();
    let fix = format!("{first}Put {folder} at the start of PATH, or wire with `tenter install --scope user` instead.");
    match binary::on_path() {
        Some(found) if binary::starts_node(&found) => {
            let message = format!("{} starts Node at every event, which is slow.", found.display());
            findings.problem("launcher", message, fix);
        }
        // If there is none at all, the probe says so.
        None if which::which(PROGRAM).is_ok() => {
            let message = "`tenter` is on PATH for this command only, so an agent will not find it.";
            findings.problem("binary-not-found", message, fix);
        }
        _ => {}
    }
}
