//! Qwen Code.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Qwen Code",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".qwen/settings.json", ".qwen/.env"],
        project_notes: &[".qwen/memory", ".qwen/team-memory"],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/qwen-code/settings.json",
            macos: "/Library/Application Support/QwenCode/settings.json",
            windows: r"C:\ProgramData\qwen-code\settings.json",
            moved_by: Some("QWEN_CODE_SYSTEM_SETTINGS_PATH"),
            has_drop_ins: false,
        }),
        commands: None,
    },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &[".qwen/settings.json", "~/.qwen/settings.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".qwen",
    in_app_data: None,
    moved_by: Some(Variable::Folder("QWEN_HOME")),
    settings: &["settings.json", "trustedFolders.json", ".env"],
    notes: &["plans", "projects", "memories"],
    profiles: None,
};
