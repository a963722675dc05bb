//! Codex.

mod commands;
mod health;
mod protocol;
mod transcript;
mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Codex",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".codex/hooks.json", ".codex/config.toml"],
        project_notes: &[],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/codex/requirements.toml",
            macos: "/etc/codex/requirements.toml",
            windows: r"C:\ProgramData\OpenAI\Codex\requirements.toml",
            moved_by: None,
            has_drop_ins: false,
        }),
        commands: Some(&commands::FORM),
    },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &[".codex/config.toml", "~/.codex/config.toml"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".codex",
    in_app_data: None,
    moved_by: Some(Variable::Folder("CODEX_HOME")),
    settings: &["hooks.json", "config.toml"],
    notes: &["memories"],
    profiles: None,
};
