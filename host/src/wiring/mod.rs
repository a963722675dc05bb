//! The settings that make a harness call tenter: where they are, what they say, and how to change only tenter's part.

pub mod command;
pub mod document;
mod json;
mod plan;
pub mod shape;
mod site;
mod toml;
mod yaml;

pub use plan::Plan;
pub use site::{CODEX_SESSION_END_SECONDS, COPILOT_TRUST, SITES, Site};

use tenter_core::names::named_enum;

named_enum! {
    pub enum Scope {
        Project = "project",
        User = "user",
        Managed = "managed",
    }
}
