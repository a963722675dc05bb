//! Ways of starting an agent in which it does not read tenter's wiring.

use super::setup::{Origin, Setup, as_text};
use super::{Findings, Level, activity};
use crate::wiring::{COPILOT_TRUST, Scope};
use tenter_harness::Harness;

pub fn check(setup: &Setup, named: &[Harness], findings: &mut Findings) {
    if setup.site.harness == Harness::Hermes {
        hermes_tui(setup, findings);
    }
    if setup.site.harness == Harness::Claude && (named.contains(&Harness::Copilot) || which::which("copilot").is_ok()) {
        copilot(setup, named.contains(&Harness::Copilot), findings);
    }
}

/// Whether each profile is wired. Unlike the other checks, this one matters most when the active profile is not.
pub fn check_profiles(setup: &Setup, findings: &mut Findings) {
    let active = setup.site.settings(Scope::User, setup.workspace);
    let files = setup.site.all_settings(Scope::User, setup.workspace);
    let (wired, bare): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| setup.wires_tenter(path));
    if wired.is_empty() {
        return;
    }
    for path in bare {
        let (level, which) =
            if path == active { (Level::Problem, "The active profile") } else { (Level::Note, "Another profile") };
        let message = format!("{which} of {} has no wiring in {}.", setup.site.title, path.display());
        findings.add(
            level,
            "profile",
            message,
            Some(format!("Run `tenter install --harness {}`.", setup.site.harness)),
        );
    }
}

fn hermes_tui(setup: &Setup, findings: &mut Findings) {
    const LIMIT: &str = "Hermes 0.19 runs no hooks under `--tui` or in its desktop app.";
    let chosen = setup.setting("/display/interface").filter(|(it, _)| as_text(it).trim().eq_ignore_ascii_case("tui"));
    let cause = match chosen {
        _ if setup.variable("HERMES_TUI").is_some_and(|value| value == "1") => "HERMES_TUI".to_owned(),
        Some((_, source)) => format!("`display.interface` in {}", source.path.display()),
        None => return findings.note("tui", LIMIT, "Use `hermes chat` without `--tui`."),
    };
    // Later versions do run them, and a hook that has run with these settings may be the sign of one.
    let level = if activity::last_run(setup, Harness::Hermes) >= activity::last_change(setup) {
        Level::Note
    } else {
        Level::Problem
    };
    let fix = "Remove that setting, or start Hermes with `--cli`.";
    findings.add(level, "tui", format!("{LIMIT} {cause} makes `--tui` the default."), Some(fix.into()));
}

fn copilot(setup: &Setup, must_be_wired: bool, findings: &mut Findings) {
    if setup.wirings.iter().any(|wiring| wiring.source.origin == Origin::Project) {
        let message =
            "Copilot CLI skips these hooks in a folder that it does not trust, and `copilot -p` does not ask.";
        findings.note("untrusted-folder", message, COPILOT_TRUST);
    } else {
        let level = if must_be_wired { Level::Problem } else { Level::Note };
        let message = "Copilot CLI reads only the project's Claude Code settings, which are not wired to tenter.";
        findings.add(level, "not-wired", message.into(), Some("Run `tenter install --harness copilot`.".into()));
    }
}
