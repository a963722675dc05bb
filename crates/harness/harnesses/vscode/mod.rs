//! The local agent of VS Code. This follows its documentation and source, and was never run against it.

mod protocol;

use crate::files::Files;
use crate::harnesses::copilot;
use crate::health::probe::note_untested;
use crate::servers::{Naming, Servers};
use crate::spec::Spec;
use crate::wiring::{Borrowed, Scope};

const TITLE: &str = "VS Code";

pub static SPEC: Spec = Spec {
    title: TITLE,
    protocol: protocol::PROTOCOL,
    files: Files { project_settings: &[], project_notes: &[], user: None, managed: None, commands: None },
    // Its own folders of hooks are Copilot CLI's, so a second file there would make both run tenter twice. It reads
    // Claude Code's settings only if it is told to, so `doctor` does not count on those.
    servers: Servers {
        prefix: "mcp_",
        naming: Naming::Joined("_"),
        built_in: &[],
        settings: &[".vscode/mcp.json", ".mcp.json"],
    },
    site: None,
    borrows: &[Borrowed {
        lender: &copilot::wiring::SITE,
        scopes: &[Scope::Project, Scope::User],
        check: Some(|_, findings| note_untested(TITLE, findings)),
    }],
};
