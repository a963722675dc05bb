//! What tenter knows of the coding agents: their payloads and envelopes, their wiring, and their health checks.
//!
//! All that is true of one harness lies in `harnesses/NAME/`. The code here serves them all, by way of `spec::Spec`.
//!
//! This crate is a part of tenter, and promises no stable API.

mod files;
#[path = "../harnesses/mod.rs"]
mod harnesses;
pub mod health;
mod heartbeat;
mod payload;
mod protocol;
mod reply;
pub mod servers;
pub mod slash;
mod spec;
mod transcript;
pub mod wiring;

pub use files::{note_places, settings_files};
pub use harnesses::Harness;
pub use harnesses::claude::scripts;
pub use harnesses::claude::staged::{Call, Staged};
pub use heartbeat::Heartbeat;
pub use payload::inputs;
pub use payload::{Decoded, Hints, decode, decode_moved, undecodable};
pub use reply::ReplyTo;
pub use transcript::{PastCall, Transcript};
