//! Settings that switch hooks off and leave their wiring as it is.

use serde_json::Value;

use super::Findings;
use super::setup::{Origin, Setup, Source, is_yes};
use tenter_harness::Harness;

const MANAGED_ONLY: &str = "allowManagedHooksOnly";
const PLUGINS_ONLY: &str = "strictPluginOnlyCustomization";

struct Switch {
    harness: Harness,
    /// Dotted.
    key: &'static str,
    off_when: bool,
    only_if_managed: bool,
}

const SWITCHES: [Switch; 5] = [
    Switch { harness: Harness::Claude, key: "disableAllHooks", off_when: true, only_if_managed: false },
    Switch { harness: Harness::Codex, key: "features.hooks", off_when: false, only_if_managed: false },
    Switch { harness: Harness::Codex, key: "features.codex_hooks", off_when: false, only_if_managed: false },
    Switch { harness: Harness::Codex, key: "allow_managed_hooks_only", off_when: true, only_if_managed: true },
    Switch { harness: Harness::Gemini, key: "hooksConfig.enabled", off_when: false, only_if_managed: false },
];

pub fn check(setup: &Setup, findings: &mut Findings) {
    let harness = setup.site.harness;
    let is_managed = |source: &Source| source.origin == Origin::Managed;
    let has_managed_plugin = has_managed_plugin(setup);
    let has_managed_wiring = has_managed_plugin || setup.wirings.iter().any(|wiring| is_managed(&wiring.source));
    for Switch { key, off_when, only_if_managed, .. } in SWITCHES.iter().filter(|switch| switch.harness == harness) {
        let Some((value, source)) = setup.setting(&format!("/{}", key.replace('.', "/"))) else { continue };
        let applies = match (only_if_managed, harness) {
            (true, _) => is_managed(source) && !has_managed_wiring,
            (false, Harness::Claude) => is_managed(source) || !has_managed_wiring,
            (false, _) => true,
        };
        if applies && value == off_when {
            let message = format!("`{key}` is {off_when} in {}, so tenter never runs.", source.path.display());
            findings.problem("hooks-disabled", message, "Remove that setting.");
        }
    }
    if harness == Harness::Claude && !has_managed_wiring {
        check_claude_locks(setup, findings);
    }
    if harness == Harness::Claude {
        let modes = [("CLAUDE_CODE_SAFE_MODE", has_managed_wiring), ("CLAUDE_CODE_SIMPLE", has_managed_plugin)];
        for (name, is_spared) in modes {
            if !is_spared && std::env::var(name).is_ok_and(|value| is_yes(&value)) {
                findings.problem("hooks-disabled", format!("{name} is set, so tenter never runs."), "Unset it.");
            }
        }
    }
    if harness == Harness::Gemini {
        check_disabled_names(setup, findings);
    }
    if harness == Harness::Hermes && setup.is_on("HERMES_SAFE_MODE") {
        findings.problem("hooks-disabled", "HERMES_SAFE_MODE is set, so tenter never runs.", "Unset it.");
    }
}

fn has_plugin(setup: &Setup) -> bool {
    setup.wirings.iter().any(|wiring| matches!(wiring.source.origin, Origin::Plugin(_)))
}

/// Claude Code spares a plugin that the administrator enables.
fn has_managed_plugin(setup: &Setup) -> bool {
    let lists = setup.managed_sources().filter_map(|source| source.settings["enabledPlugins"].as_object());
    has_plugin(setup) && lists.flatten().any(|(id, enabled)| super::plugins::is_tenter(id) && *enabled == true)
}

/// The administrator's settings that leave only some hooks. Claude Code takes a mistyped value for `true`.
fn check_claude_locks(setup: &Setup, findings: &mut Findings) {
    let set = |key: &'static str| {
        let values = setup.managed_sources().filter_map(move |source| Some((source.settings.get(key)?, source)));
        values.filter(|(value, _)| !value.is_null())
    };
    let mut report = |key: &str, source: &Source, fix: &str| {
        let message = format!("`{key}` is set in {}, so tenter never runs.", source.path.display());
        findings.problem("hooks-disabled", message, fix);
    };
    if let Some((value, source)) = set(MANAGED_ONLY).next()
        && *value != false
    {
        report(MANAGED_ONLY, source, "Have the administrator run `tenter install --harness claude --scope managed`.");
    }

    // The lists of several files add up, and any other value ends them.
    for (value, source) in set(PLUGINS_ONLY) {
        let locks = match value {
            Value::Array(parts) if !parts.iter().any(|part| part == "hooks") => continue,
            _ => *value != false,
        };
        if locks && !has_plugin(setup) {
            let fix =
                "Use tenter's plugin, or have the administrator run `tenter install --harness claude --scope managed`.";
            report(PLUGINS_ONLY, source, fix);
        }
        break;
    }
}

/// Gemini CLI adds these lists up, and knows a hook that has no name by its command.
fn check_disabled_names(setup: &Setup, findings: &mut Findings) {
    for source in &setup.sources {
        let disabled = source.settings["hooksConfig"]["disabled"].as_array().map_or(&[][..], Vec::as_slice);
        let mut names = setup.wirings.iter().map(|it| it.hook.fields["name"].as_str().unwrap_or(&it.command));
        if let Some(name) = names.find(|name| disabled.iter().any(|listed| listed == name)) {
            let message = format!("`hooksConfig.disabled` in {} lists `{name}`.", source.path.display());
            findings.problem("hooks-disabled", message, "Take it off that list.");
        }
    }
}
