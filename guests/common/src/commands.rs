//! Commands as settings name them.

use tenter_sdk::prelude::*;

/// The words without the wrapper that the host has taken off this command, as `uv run` off `uv run pytest`.
pub fn without_wrapper<'a, 'w>(words: &'a [&'w str], command: &Command) -> &'a [&'w str] {
    let is_wrapped = command.wrappers.iter().any(|wrapper| words.first() == Some(&&**wrapper));
    let start = words.iter().position(|word| path::file_name(word) == command.program());
    &words[start.filter(|_| is_wrapped).unwrap_or(0)..]
}
