//! OpenHands' command line.

mod health;
mod protocol;
mod wiring;

use crate::files::{Files, UserFolder};
use crate::servers::{Naming, Servers};
use crate::spec::Spec;

pub static SPEC: Spec = Spec {
    title: "OpenHands",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".openhands/hooks.json"],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::JoinedIfSeveral("_"),
        built_in: &[],
        settings: &["~/.openhands/mcp.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[],
};

static USER: UserFolder = UserFolder {
    name: ".openhands",
    in_app_data: None,
    moved_by: None,
    settings: &["hooks.json"],
    notes: &[],
    profiles: None,
};
