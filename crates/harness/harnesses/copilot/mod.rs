//! GitHub's Copilot CLI.

mod health;
mod protocol;
pub mod wiring;

use crate::files::{Files, Managed, UserFolder, Variable};
use crate::harnesses::claude;
use crate::servers::{Naming, Servers};
use crate::spec::Spec;
use crate::wiring::{Borrowed, Scope};

pub static SPEC: Spec = Spec {
    title: "Copilot CLI",
    protocol: protocol::PROTOCOL,
    files: Files {
        project_settings: &[
            ".github/hooks/tenter.json",
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
        ],
        project_notes: &[],
        user: Some(&USER),
        managed: Some(Managed {
            linux: "/etc/github-copilot/policy.d/tenter.json",
            macos: "/etc/github-copilot/policy.d/tenter.json",
            windows: r"C:\ProgramData\GitHub\Copilot\policy.d\tenter.json",
            moved_by: None,
            has_drop_ins: false,
        }),
        commands: None,
    },
    servers: Servers {
        prefix: "",
        naming: Naming::Joined("-"),
        built_in: &["github-mcp-server"],
        settings: &[".mcp.json", ".github/mcp.json", "~/.copilot/mcp-config.json"],
    },
    site: Some(&wiring::SITE),
    borrows: &[Borrowed {
        lender: &claude::wiring::SITE,
        scopes: &[Scope::Project],
        check: Some(health::check_borrowed),
    }],
};

static USER: UserFolder = UserFolder {
    name: ".copilot",
    in_app_data: None,
    moved_by: Some(Variable::Folder("COPILOT_HOME")),
    settings: &["hooks/tenter.json", "settings.json", "config.json"],
    notes: &["session-state"],
    profiles: None,
};
