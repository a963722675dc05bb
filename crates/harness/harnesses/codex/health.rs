//! What `doctor` checks in Codex.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::wiring::{SESSION_END_SECONDS, WINDOWS_KEY};
use crate::health::consent::{by_file, record, untrusted_folder, untrusted_hooks};
use crate::health::switches::Switch;
use crate::health::{Findings, Health, Origin, Probe, Setup, Wiring, probe};
use crate::payload::fields::Fields;
use tenter_core::digest::Digest;
use tenter_core::paths;

const FEATURES: [Switch; 2] =
    [Switch { key: "features.hooks", off_when: false }, Switch { key: "features.codex_hooks", off_when: false }];
const MANAGED_ONLY: Switch = Switch { key: "allow_managed_hooks_only", off_when: true };

pub const HEALTH: Health = Health {
    project_files: &["config.toml", "hooks.json"],
    user_files: &["config.toml", "hooks.json"],
    plugins: None,
    variables_key: None,
    built_in_agents: &["default", "explorer", "worker"],
    agents_folder: "agents",
    merges_same_commands: false,
    searches_upwards: true,
    later_events: &[],
    own_doctor: None,
    check_switches: Some(check_switches),
    check_consent: Some(check_consent),
    check_managed: None,
    check_modes: None,
    check_events: None,
    probe: Probe { payload: probe_payload, refusal, project_variables: &[] },
};

fn probe_payload(cwd: &Path, command: Option<&str>) -> Value {
    probe::shell_call(json!({ "hook_event_name": "PreToolUse", "turn_id": "1" }), "Bash", cwd, command)
}

fn refusal(envelope: &Value) -> Option<&str> {
    let specific = &envelope["hookSpecificOutput"];
    match (envelope.text("decision"), specific.text("permissionDecision")) {
        (Some("block"), _) => envelope.text("reason"),
        (_, Some("deny")) => specific.text("permissionDecisionReason"),
        _ => None,
    }
}

fn check_switches(setup: &Setup, findings: &mut Findings) {
    for feature in FEATURES {
        feature.check(setup, findings);
    }
    if !setup.has_managed_wiring() {
        MANAGED_ONLY.check_where(setup, |source| source.origin == Origin::Managed, findings);
    }
}

fn check_consent(setup: &Setup, findings: &mut Findings) {
    let config = record(setup, &setup.user_folder().join("config.toml"), findings);
    let project = setup.project;
    let level = |folder: &Path| {
        let mut projects = config["projects"].as_object()?.iter();
        projects.find(|(path, _)| paths::resolve(path.as_ref()) == folder)?.1["trust_level"].as_str()
    };
    let folders = [&project.root, &project.anchor].into_iter().flat_map(|root| root.ancestors());
    let level = folders.filter(|folder| *folder == project.root || project.holds(folder)).find_map(level);
    if level != Some("trusted") && setup.wirings.iter().any(|wiring| wiring.source.origin == Origin::Project) {
        untrusted_folder(setup, findings);
    }
    let state = |wiring: &Wiring| {
        let (path, hook) = (&wiring.source.path, &wiring.hook);
        let in_real_folder =
            path.parent().zip(path.file_name()).map(|(folder, name)| paths::resolve(folder).join(name));
        let key =
            |path: &PathBuf| format!("{}:{}:{}:{}", path.display(), snake_case(&hook.event), hook.group, hook.index);
        [path].into_iter().chain(&in_real_folder).find_map(|path| config["hooks"]["state"].get(key(path)))
    };
    let switched_off = |wiring: &Wiring| state(wiring).is_some_and(|state| state["enabled"] == false);
    for (path, events) in by_file(setup, switched_off) {
        let message = format!("These hooks in {} are switched off: {events}.", path.display());
        findings.problem("hooks-disabled", message, "Switch them on under /hooks in Codex.");
    }
    untrusted_hooks(setup, findings, |it| state(it).is_none_or(|state| state["trusted_hash"] != hash(it)));
}

/// Codex hashes a hook with its defaults filled in, as compact JSON with sorted keys.
fn hash(Wiring { hook, .. }: &Wiring) -> String {
    let given = hook.fields["timeout"].as_u64();
    let timeout = match hook.event.as_str() {
        "SessionEnd" => given.unwrap_or(1).min(SESSION_END_SECONDS),
        _ => given.unwrap_or(600),
    };
    let mut handler = hook.fields.clone();
    // Only the command for this system counts.
    let for_windows = handler.as_object_mut().and_then(|fields| fields.remove(WINDOWS_KEY));
    if let Some(command) = for_windows.filter(|command| cfg!(windows) && command.is_string()) {
        handler["command"] = command;
    }
    handler["timeout"] = timeout.max(1).into();
    handler["async"] = (hook.fields["async"] == true).into();
    let mut identity = json!({ "event_name": snake_case(&hook.event), "hooks": [handler] });
    if !matches!(&*hook.event, "Stop" | "UserPromptSubmit")
        && let Some(matcher) = hook.matcher.as_deref()
    {
        identity["matcher"] = matcher.into();
    }
    identity.sort_all_objects();
    format!("sha256:{}", Digest::of(identity.to_string()))
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}
