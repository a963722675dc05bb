//! What a guest is, apart from running it: where its bytes are and what it says of itself.

mod artifact;
mod manifest;
pub mod standard;

pub use artifact::{Artifact, Source};
pub use manifest::{Description, Manifest, Role, Rule};
