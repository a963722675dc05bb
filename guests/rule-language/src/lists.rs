//! Lists in a rule, where an entry that starts with `!` leaves out.

use tenter_sdk::glob;

pub fn wanted(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(String::as_str).filter(|entry| !entry.starts_with('!'))
}

pub fn unwanted(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().filter_map(|entry| entry.strip_prefix('!'))
}

/// One of the wanted entries passes the test, if there are any, and none of the unwanted ones.
pub fn any(list: &[String], test: impl Fn(&str) -> bool) -> bool {
    (wanted(list).next().is_none() || wanted(list).any(&test)) && !unwanted(list).any(&test)
}

/// Each of the wanted entries passes the test, and none of the unwanted ones.
pub fn all(list: &[String], test: impl Fn(&str) -> bool) -> bool {
    wanted(list).all(&test) && !unwanted(list).any(&test)
}

/// An argument is no path, so `*` crosses `/` too.
pub fn is_like(pattern: &str, word: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\u{1}");
    pattern == word || (glob::is_pattern(pattern) && glob::matches(&flat(pattern), &flat(word)))
}
