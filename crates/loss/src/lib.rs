//! What a tool call would destroy that exists nowhere else, and the copies that bring it back. `docs/loss.md` describes
//! both.
//!
//! This crate is a part of tenter, and promises no stable API.

mod age;
mod assessment;
mod commits;
mod content;
pub mod copies;
mod discards;
mod expand;
mod ground;
mod holders;
mod index;
mod listings;
mod model;
pub mod questions;
mod replacing;
mod repository;
pub mod session;
mod stashes;
mod steps;
mod survey;
mod targets;
mod transfers;
mod walk;

pub use assessment::assess;
pub use expand::Expansion;
pub use ground::Ground;
pub use model::{Kind, Loss, Outlook, Part};
pub use steps::{Call, may_destroy};
