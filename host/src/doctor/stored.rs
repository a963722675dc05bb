//! What tenter has stored, where it has had to put it, and what it cannot learn of the project.

use std::time::{Duration, Instant};

use tenter_core::places::MANAGED_CONFIG;
use tenter_harness::health::Findings;
use tenter_runtime::workspace::Workspace;

const GIT_TIMEOUT: Duration = Duration::from_secs(5);
/// Where an administrator may well look first on Windows. Any account can make this file, so it is never read.
const UNREAD_CONFIG: &str = r"C:\ProgramData\tenter\config.toml";

pub fn check(workspace: &Workspace, findings: &mut Findings) {
    for warning in &workspace.places.warnings {
        findings.note("folder-not-used", warning, "`--config-dir`, `--cache-dir` and `--state-dir` name any folder.");
    }
    if cfg!(windows) && std::path::Path::new(UNREAD_CONFIG).exists() {
        let message = format!("{UNREAD_CONFIG} is not read, since any account can make a file there.");
        findings.note(
            "folder-not-used",
            message,
            format!("If it is your administrator's, move it to {MANAGED_CONFIG}."),
        );
    }
    if workspace.project.hides_branch(Instant::now() + GIT_TIMEOUT) {
        let message = "Git does not answer in this reftable repository, so no rule about a branch applies.";
        findings.note("no-branch", message, "Run `git status` here, and mend what it reports.");
    }
    for problem in workspace.log().problems() {
        findings.problem(
            "audit-log",
            problem,
            "Correct the cause. To begin a new chain, move the log's folder elsewhere.",
        );
    }
    for file in workspace.store.set_aside_files() {
        let message = format!("Damaged state was moved to {}, so its guest has forgotten it.", file.display());
        findings.note("lost-state", message, "Check `tenter state`, set again what is missing, and delete that file.");
    }
    for owner in workspace.store.owners() {
        let guest = owner.rsplit('.').next().unwrap_or_default();
        for error in workspace.store.documents(&owner).filter_map(Result::err) {
            let message = format!("{guest} cannot use what it has stored: {error:#}.");
            findings.problem("unusable-state", message, format!("Run `tenter state reset {guest}` to start afresh."));
        }
    }
}
