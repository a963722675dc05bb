//! Cursor. This follows its documentation, and was never run against it.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, Managed, UserFolder};
use crate::harnesses::claude;
use crate::servers::{Naming, Servers};
use crate::spec::Spec;
use crate::wiring::{Borrowed, Scope};

pub static SPEC: Spec = Spec {
    title: "Cursor",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".cursor/hooks.json"],
        project_notes: &[],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/cursor/hooks.json",
            macos: "/Library/Application Support/Cursor/hooks.json",
            windows: r"C:\ProgramData\Cursor\hooks.json",
            moved_by: None,
            has_drop_ins: false,
        }),
        commands: None,
    },
    servers: Servers {
        prefix: "MCP:",
        naming: Naming::ToolOnly,
        built_in: &[],
        settings: &[".cursor/mcp.json", "~/.cursor/mcp.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[Borrowed { lender: &claude::wiring::SITE, scopes: &[Scope::Project, Scope::User], check: None }],
};

static USER: UserFolder = UserFolder {
    name: ".cursor",
    in_app_data: None,
    moved_by: None,
    settings: &["hooks.json"],
    notes: &[],
    profiles: None,
};
