//! Mistral's Vibe.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Vibe",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".vibe/hooks.toml"],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "mcp_",
        naming: Naming::Joined("."),
        built_in: &[],
        settings: &[".vibe/config.toml", "~/.vibe/config.toml"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".vibe",
    in_app_data: None,
    moved_by: Some(Variable::Folder("VIBE_HOME")),
    settings: &["hooks.toml", "trusted_folders.toml", ".env"],
    notes: &[],
    profiles: None,
};
