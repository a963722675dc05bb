//! Wording that the injectors share.

use std::fmt::Display;

use tenter_sdk::Note;

/// Above all that the standard guests say, since nothing else tells of the loss.
const FAULT_PRIORITY: u8 = 220;

/// One note that lists as many of the faults as fit; none if there are none.
pub fn faults(label: &str, faults: impl IntoIterator<Item: Display>) -> Option<Note> {
    let lines = Vec::from_iter(faults.into_iter().map(|fault| format!("- {fault}")));
    Note::parts(label, &lines.join("\n"), FAULT_PRIORITY).into_iter().next()
}
