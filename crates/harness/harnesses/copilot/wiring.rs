//! The limits within which Copilot CLI runs Claude Code's hooks.

use crate::harnesses::claude;
use crate::health::{Findings, Level, Origin, Setup};
use crate::wiring::Borrowed;

pub static BORROWED: Borrowed = Borrowed {
    lender: &claude::wiring::SITE,
    only_in_project: Some("Copilot CLI reads only a project's Claude Code settings"),
    consent: Some(
        "Start `copilot` here and trust the folder for future sessions. Until then `copilot -p` skips the hooks.",
    ),
    check: Some(check),
};

fn check(setup: &Setup, must_be_wired: bool, findings: &mut Findings) {
    if !must_be_wired && which::which("copilot").is_err() {
        return;
    }
    if setup.wirings.iter().any(|wiring| wiring.source.origin == Origin::Project) {
        let message =
            "Copilot CLI skips these hooks in a folder that it does not trust, and `copilot -p` does not ask.";
        findings.note("untrusted-folder", message, "Start `copilot` here and trust the folder for future sessions.");
    } else {
        let level = if must_be_wired { Level::Problem } else { Level::Note };
        let message = "Copilot CLI reads only the project's Claude Code settings, which are not wired to tenter.";
        findings.add(level, "not-wired", message.into(), Some("Run `tenter install --harness copilot`.".into()));
    }
}
