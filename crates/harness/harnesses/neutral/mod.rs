//! tenter's own event and decision as JSON, for a plugin to send and read. `docs/neutral.md` is the contract.

mod object;
pub mod protocol;
mod tool;

use crate::files::Files;
use crate::spec::{Spec, Wired};

pub static SPEC: Spec = Spec {
    title: "The neutral payload",
    protocol: protocol::PROTOCOL,
    files: Files { project_settings: &[], project_notes: &[], user: None, managed: None, commands: None },
    wired: Wired::Never,
};
