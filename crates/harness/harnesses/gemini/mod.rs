//! Gemini CLI.

mod commands;
mod health;
mod paths;
mod protocol;
mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Gemini CLI",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".gemini/settings.json"],
        project_notes: &[],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/gemini-cli/settings.json",
            macos: "/Library/Application Support/GeminiCli/settings.json",
            windows: r"C:\ProgramData\gemini-cli\settings.json",
            moved_by: Some("GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
            has_drop_ins: false,
        }),
        commands: Some(&commands::FORM),
    },
    servers: Servers {
        prefix: "mcp_",
        naming: Naming::Joined("_"),
        built_in: &[],
        settings: &[".gemini/settings.json", "~/.gemini/settings.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".gemini",
    in_app_data: None,
    moved_by: Some(Variable::Home("GEMINI_CLI_HOME")),
    settings: &["settings.json", "trustedFolders.json"],
    // Both memory and plans are in `tmp`.
    notes: &["tmp", "GEMINI.md"],
    profiles: None,
};
