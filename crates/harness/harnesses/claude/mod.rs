//! Claude Code.

mod commands;
mod dropped_files;
mod health;
mod plugins;
pub mod protocol;
pub mod scripts;
pub mod staged;
mod transcript;
pub mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Claude Code",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
        project_notes: &[".claude/agent-memory", ".claude/agent-memory-local"],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/claude-code/managed-settings.json",
            macos: "/Library/Application Support/ClaudeCode/managed-settings.json",
            windows: r"C:\Program Files\ClaudeCode\managed-settings.json",
            moved_by: None,
            has_drop_ins: true,
        }),
        commands: Some(&commands::FORM),
    },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &[".mcp.json", "~/.claude.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".claude",
    in_app_data: None,
    moved_by: Some(Variable::Folder("CLAUDE_CONFIG_DIR")),
    settings: &["settings.json", "settings.local.json"],
    // Each project's memory is in `projects`.
    notes: &["plans", "projects", "agent-memory"],
    profiles: None,
};
