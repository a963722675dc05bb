//! OpenCode, which takes a plugin.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "OpenCode",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".opencode/plugins/tenter.js"],
        project_notes: &[".opencode/plans"],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::Joined("_"),
        built_in: &[],
        settings: &[
            "opencode.json",
            "opencode.jsonc",
            ".opencode/opencode.json",
            ".opencode/opencode.jsonc",
            "~/.config/opencode/opencode.json",
            "~/.config/opencode/opencode.jsonc",
        ],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".config/opencode",
    in_app_data: None,
    moved_by: Some(Variable::Parent("XDG_CONFIG_HOME")),
    settings: &["plugins/tenter.js"],
    notes: &[],
    profiles: None,
};
