//! Cursor, which runs the hooks in Claude Code's settings. This follows its documentation, and was never run
//! against it.

mod protocol;

use crate::files::{Files, UserFolder};
use crate::harnesses::claude;
use crate::spec::{Spec, Wired};
use crate::wiring::Borrowed;

pub static SPEC: Spec = Spec {
    title: "Cursor",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[".cursor/hooks.json"],
        project_notes: &[],
        user: Some(&USER),
        managed: None,
        commands: None,
    },
    wired: Wired::Borrowed(&Borrowed {
        lender: &claude::wiring::SITE,
        only_in_project: None,
        consent: None,
        check: None,
    }),
};

static USER: UserFolder = UserFolder {
    name: ".cursor",
    in_app_data: None,
    moved_by: None,
    settings: &["hooks.json"],
    notes: &[],
    profiles: None,
};
