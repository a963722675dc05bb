//! Factory's Droid.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Droid",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".factory/hooks.json", ".factory/settings.json", ".factory/settings.local.json"],
        project_notes: &[".factory/specs"],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/factory/settings.json",
            macos: "/Library/Application Support/Factory/settings.json",
            windows: r"C:\Program Files\Factory\settings.json",
            moved_by: Some("FACTORY_ORG_MANAGED_SETTINGS_LOCAL_PATH"),
            has_drop_ins: false,
        }),
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::Joined("___"),
        built_in: &[],
        settings: &[".factory/mcp.json", "~/.factory/mcp.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".factory",
    in_app_data: None,
    moved_by: Some(Variable::Home("FACTORY_HOME_OVERRIDE")),
    settings: &["hooks.json", "settings.json", "settings.local.json"],
    notes: &["specs", "missions", "artifacts"],
    profiles: None,
};
