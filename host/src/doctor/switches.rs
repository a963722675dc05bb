//! Settings that switch hooks off and leave their wiring as it is.

use super::Findings;
use super::setup::{Origin, Setup, Source};
use crate::harness::Harness;

struct Switch {
    harness: Harness,
    /// Dotted.
    key: &'static str,
    off_when: bool,
    only_if_managed: bool,
}

const SWITCHES: [Switch; 6] = [
    Switch { harness: Harness::Claude, key: "disableAllHooks", off_when: true, only_if_managed: false },
    Switch { harness: Harness::Claude, key: "allowManagedHooksOnly", off_when: true, only_if_managed: true },
    Switch { harness: Harness::Codex, key: "features.hooks", off_when: false, only_if_managed: false },
    Switch { harness: Harness::Codex, key: "features.codex_hooks", off_when: false, only_if_managed: false },
    Switch { harness: Harness::Codex, key: "allow_managed_hooks_only", off_when: true, only_if_managed: true },
    Switch { harness: Harness::Gemini, key: "hooksConfig.enabled", off_when: false, only_if_managed: false },
];

pub fn check(setup: &Setup, findings: &mut Findings) {
    let harness = setup.site.harness;
    let is_managed = |source: &Source| source.origin == Origin::Managed;
    let has_managed_wiring = setup.wirings.iter().any(|wiring| is_managed(&wiring.source));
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
    if harness == Harness::Gemini {
        check_disabled_names(setup, findings);
    }
    if harness == Harness::Hermes && setup.is_on("HERMES_SAFE_MODE") {
        findings.problem("hooks-disabled", "HERMES_SAFE_MODE is set, so tenter never runs.", "Unset it.");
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
