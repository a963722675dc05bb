//! Kimi Code.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Kimi Code",
    protocol: protocol::PROTOCOL,
    files: Files { project_settings: &[], project_notes: &[], user: Some(&USER), managed: None, commands: None },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &[".kimi-code/mcp.json", "~/.kimi-code/mcp.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".kimi-code",
    in_app_data: None,
    moved_by: Some(Variable::Folder("KIMI_CODE_HOME")),
    settings: &["config.toml"],
    notes: &["sessions"],
    profiles: None,
};
