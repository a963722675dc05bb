//! Tables are written as globs with spaces between them, which is easy to read and small in a component.

pub use tenter_sdk::glob::matches;

pub fn each(table: &str) -> impl Iterator<Item = &str> {
    table.split_ascii_whitespace()
}

pub fn listed(table: &str, word: &str) -> bool {
    each(table).any(|entry| matches(entry, word))
}
