//! What `doctor` checks in Hermes.

use std::path::Path;

use serde_json::{Value, json};

use super::protocol::APPROVAL_REQUEST;
use crate::Harness;
use crate::health::consent::{record, untrusted_hooks};
use crate::health::{Findings, Health, Level, NO_NOTIFICATIONS, Probe, Setup, as_text, is_yes, probe, switches};
use crate::payload::fields::Fields;

const SAFE_MODE: &str = "HERMES_SAFE_MODE";

pub const HEALTH: Health = Health {
    project_files: &[],
    user_files: &["config.yaml"],
    plugins: None,
    variables_key: None,
    built_in_agents: &[],
    agents_folder: "agents",
    merges_same_commands: true,
    searches_upwards: false,
    later_events: &[(APPROVAL_REQUEST, NO_NOTIFICATIONS)],
    own_doctor: None,
    check_switches: Some(check_switches),
    check_consent: Some(check_consent),
    check_managed: None,
    check_modes: Some(check_tui),
    check_events: None,
    probe: Probe { payload: probe_payload, refusal, project_variables: &[] },
};

fn probe_payload(cwd: &Path, command: Option<&str>) -> Value {
    probe::shell_call(json!({ "hook_event_name": "pre_tool_call", "extra": {} }), "terminal", cwd, command)
}

fn refusal(envelope: &Value) -> Option<&str> {
    if envelope["decision"] == "block" { envelope.text("reason") } else { None }
}

fn check_switches(setup: &Setup, findings: &mut Findings) {
    if setup.is_on(SAFE_MODE) {
        switches::report_variable(SAFE_MODE, findings);
    }
}

fn check_consent(setup: &Setup, findings: &mut Findings) {
    let accepts_all = setup.setting("/hooks_auto_accept").is_some_and(|(value, _)| is_yes(&as_text(value)));
    if accepts_all || setup.is_on("HERMES_ACCEPT_HOOKS") {
        return;
    }
    let allowlist = record(setup, &setup.user_folder().join("shell-hooks-allowlist.json"), findings);
    untrusted_hooks(setup, findings, |wiring| {
        let mut approvals = allowlist["approvals"].as_array().into_iter().flatten();
        !approvals.any(|approval| approval["event"] == wiring.hook.event && approval["command"] == wiring.command)
    });
}

fn check_tui(setup: &Setup, findings: &mut Findings) {
    const LIMIT: &str = "Hermes 0.19 runs no hooks under `--tui` or in its desktop app.";
    let chosen = setup.setting("/display/interface").filter(|(it, _)| as_text(it).trim().eq_ignore_ascii_case("tui"));
    let cause = match chosen {
        _ if setup.variable("HERMES_TUI").is_some_and(|value| value == "1") => "HERMES_TUI".to_owned(),
        Some((_, source)) => format!("`display.interface` in {}", source.path.display()),
        None => return findings.note("tui", LIMIT, "Use `hermes chat` without `--tui`."),
    };
    // Later versions do run them, and a hook that has run with these settings may be the sign of one.
    let level = if setup.last_run(Harness::Hermes) >= setup.last_change() { Level::Note } else { Level::Problem };
    let fix = "Remove that setting, or start Hermes with `--cli`.";
    findings.add(level, "tui", format!("{LIMIT} {cause} makes `--tui` the default."), Some(fix.into()));
}
