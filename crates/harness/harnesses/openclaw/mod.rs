//! OpenClaw, which takes a plugin.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "OpenClaw",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".openclaw/extensions/tenter/index.js", ".openclaw/extensions/tenter"],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &["~/.openclaw/openclaw.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".openclaw",
    in_app_data: None,
    moved_by: Some(Variable::Folder("OPENCLAW_STATE_DIR")),
    settings: &["extensions/tenter/index.js", "extensions/tenter", "openclaw.json", ".env"],
    notes: &["workspace/memory", "workspace/MEMORY.md"],
    profiles: None,
};
