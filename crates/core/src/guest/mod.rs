//! What a guest is, apart from running it: where its bytes are and what it says of itself.

mod address;
mod artifact;
mod interests;
mod manifest;
mod source;
pub mod standard;

pub use address::{Address, is_loopback};
pub use artifact::{Artifact, SIZE_LIMIT};
pub use interests::{Condition, Interests};
pub use manifest::{Description, Details, Manifest, Role, Rule};
pub use source::Source;
