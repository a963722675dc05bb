//! When each agent's hook last really ran. That shows wiring which never fires, whatever the cause.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::Findings;
use super::setup::Setup;
use crate::wiring::Site;
use crate::wiring::command::Invocation;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_runtime::heartbeat::Heartbeat;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

pub fn check(setup: &Setup, named: &[Harness], findings: &mut Findings) {
    for &harness in Harness::ALL.iter().filter(|harness| Site::of(**harness).harness == setup.site.harness) {
        let title = Site::title_of(harness);
        let fix = format!(
            "Start {title} here, send a prompt and run `tenter doctor` again. If this stays, {title} is unguarded."
        );
        let Some(last) = last_run(setup, harness) else {
            let is_expected = if named.is_empty() { harness == setup.site.harness } else { named.contains(&harness) };
            if is_expected {
                findings.note("never-ran", format!("{title} has not called tenter in this project yet."), fix);
            }
            continue;
        };
        let message = format!("{title} last called tenter in this project {}", ago(last.elapsed().unwrap_or_default()));
        if last_change(setup) > Some(last) {
            findings.note("last-ran", format!("{message}, before its settings last changed."), fix);
        } else {
            findings.ok("last-ran", format!("{message}."));
        }
    }
}

/// User wiring names its own state folder, which need not be this terminal's.
pub fn last_run(setup: &Setup, harness: Harness) -> Option<SystemTime> {
    let named = setup.wirings.iter().filter_map(|wiring| Invocation::find(&wiring.command)?.option("--state-dir"));
    let folders = text::distinct(named.map(PathBuf::from).chain([setup.workspace.places.state.clone()]));
    folders.iter().filter_map(|folder| Heartbeat::new(folder, &setup.workspace.project.root, harness).last()).max()
}

/// Of the files that hold the wiring.
pub fn last_change(setup: &Setup) -> Option<SystemTime> {
    setup.wirings.iter().filter_map(|wiring| wiring.source.path.metadata().ok()?.modified().ok()).max()
}

fn ago(age: Duration) -> String {
    let (count, unit) = match age.as_secs() {
        0..MINUTE => return "less than a minute ago".into(),
        seconds @ MINUTE..HOUR => (seconds / MINUTE, "minute"),
        seconds @ HOUR..DAY => (seconds / HOUR, "hour"),
        seconds => (seconds / DAY, "day"),
    };
    format!("{} ago", text::counted(count as usize, unit))
}
