//! Copilot CLI, which runs the hooks in Claude Code's settings. This follows its documentation, and was never run
//! against it.

mod protocol;
mod wiring;

use crate::files::Files;
use crate::spec::{Spec, Wired};

pub static SPEC: Spec = Spec {
    title: "Copilot CLI",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
        project_notes: &[],
        user: None,
        managed: None,
        commands: None,
    },
    wired: Wired::Borrowed(&wiring::BORROWED),
};
