//! Pi, which takes a plugin and calls it an extension.

mod health;
pub mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Pi",
    protocol: protocol::PROTOCOL,
    files: Files {
        // An `index` file there would hide every other extension, and Pi skips those that git ignores.
        project_settings: &[
            ".pi/extensions/tenter.js",
            ".pi/extensions/index.js",
            ".pi/extensions/index.ts",
            ".pi/extensions/.gitignore",
            ".pi/settings.json",
        ],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "mcp__",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &[".pi/mcp.json", "~/.pi/agent/mcp.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".pi/agent",
    in_app_data: None,
    moved_by: Some(Variable::Folder("PI_CODING_AGENT_DIR")),
    settings: &[
        "extensions/tenter.js",
        "extensions/index.js",
        "extensions/index.ts",
        "extensions/.gitignore",
        "settings.json",
        "trust.json",
    ],
    notes: &[],
    profiles: None,
};
