//! The language of rules: conditions on commands, files, targets, tools and prompts. `docs/guests/policy.md` describes it.

mod built_in;
mod commands;
mod explain;
mod files;
mod flags;
mod flaws;
mod git;
mod input;
mod interests;
mod lists;
mod pattern;
mod regexes;
mod rule;
mod targets;
mod validate;

pub use built_in::{BuiltIn, Hit, When, find_built_in, interests_of_built_in};
pub use flags::Flags;
pub use pattern::Pattern;
pub use rule::{Answer, Found, Rule, Subject};
