//! Hermes.

mod commands;
mod health;
mod protocol;
mod wiring;

use crate::files::{Files, Profiles, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

/// `hermes profile use` saves a name in this file.
const ACTIVE_PROFILE: &str = "active_profile";

pub static SPEC: Spec = Spec {
    title: "Hermes",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: Some(&commands::FORM),
    },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &["~/.hermes/config.yaml"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".hermes",
    in_app_data: Some("hermes"),
    moved_by: Some(Variable::Folder("HERMES_HOME")),
    settings: &["config.yaml", "shell-hooks-allowlist.json", ACTIVE_PROFILE],
    notes: &["memories"],
    profiles: Some(Profiles { folder: "profiles", active: ACTIVE_PROFILE }),
};
