//! What tenter has stored, and where it has had to put it.

use super::Findings;
use crate::workspace::Workspace;

pub fn check(workspace: &Workspace, findings: &mut Findings) {
    for warning in &workspace.places.warnings {
        findings.note("folder-not-used", warning, "`--config-dir`, `--cache-dir` and `--state-dir` name any folder.");
    }
    for owner in workspace.store.owners() {
        let guest = owner.rsplit('.').next().unwrap_or_default();
        for error in workspace.store.documents(&owner).filter_map(Result::err) {
            let message = format!("{guest} cannot use what it has stored: {error:#}.");
            findings.problem("unusable-state", message, format!("Run `tenter state reset {guest}` to start afresh."));
        }
    }
}
