//! The secret paths, variables and token formats that tenter knows. `secrets.toml` holds the knowledge, and this crate looks it up
//! for the `secrets` guard, the guests' view and the audit log. It is part of tenter, and its interface may change.

pub mod examples;
mod listed;
pub mod masked;
pub mod output;
pub mod paths;
mod pattern;
pub mod tokens;
pub mod variables;

pub use listed::Listed;
pub use paths::Kind;
