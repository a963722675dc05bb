//! Cline's command line, which takes a plugin.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder, Variable};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "Cline",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".cline/plugins/tenter.js"],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::Joined("__"),
        built_in: &[],
        settings: &["~/.cline/data/settings/cline_mcp_settings.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".cline",
    in_app_data: None,
    moved_by: Some(Variable::Folder("CLINE_DIR")),
    settings: &["plugins/tenter.js", "data/settings/global-settings.json"],
    notes: &[],
    profiles: None,
};
