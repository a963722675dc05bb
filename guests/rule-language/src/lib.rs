//! The language of rules: conditions on commands, files, tools and prompts. `docs/guests/policy.md` describes it.

mod built_in;
mod commands;
mod files;
mod flags;
mod interests;
mod lists;
mod pattern;
mod regexes;
mod rule;
mod validate;

pub use built_in::{BuiltIn, Hit, When, find_built_in, interests_of_built_in};
pub use flags::Flags;
pub use pattern::Pattern;
pub use rule::{Answer, Found, Rule, Subject};
