//! Patterns for paths. `*` and `?` stay within one folder and `**` crosses folders; `[a-z]` and `{a,b}` choose, and `\`
//! escapes. Letter case counts, and a name that starts with a dot is like any other.

use crate::{Error, Result, path};

/// Whether the pattern matches the whole path. A malformed pattern matches nothing, so [`validate`] settings first.
///
/// ```
/// use tenter_sdk::glob::matches;
/// assert!(matches("src/**/*.{rs,toml}", "src/a/b.rs") && matches("**/.env", ".env") && matches("!a", "!a"));
/// assert!(!matches("src/*.rs", "src/a/b.rs") && !matches("!a", "b"));
/// ```
pub fn matches(pattern: &str, path: &str) -> bool {
    match pattern.starts_with('!') {
        true => fast_glob::glob_match(format!("\\{pattern}").as_str(), path),
        false => fast_glob::glob_match(pattern, path),
    }
}

/// Whether one of the patterns matches, and none of those that start with `!`.
///
/// ```
/// let patterns = ["src/**", "!**/*.md"];
/// assert!(tenter_sdk::glob::matches_any(&patterns, "src/a.rs"));
/// assert!(!tenter_sdk::glob::matches_any(&patterns, "src/a.md"));
/// ```
pub fn matches_any(patterns: &[impl AsRef<str>], path: &str) -> bool {
    let patterns = || patterns.iter().map(AsRef::as_ref);
    patterns().any(|pattern| !pattern.starts_with('!') && matches(pattern, path))
        && !patterns().filter_map(|pattern| pattern.strip_prefix('!')).any(|pattern| matches(pattern, path))
}

/// Whether the path is, or lies below, something that the pattern names, as a glob or letter for letter.
/// This is what people mean by "a list of paths or globs".
///
/// ```
/// use tenter_sdk::glob::covers;
/// assert!(covers("packages/*/src", "packages/a/src/b/c.ts") && covers("app/[id]", "app/[id]/page.tsx"));
/// assert!(covers("src/**", "src") && !covers("src/api", "src/api-old"));
/// ```
pub fn covers(pattern: &str, path: &str) -> bool {
    let folder = pattern.strip_suffix("/**").unwrap_or(pattern).trim_end_matches('/');
    let pattern = if folder.is_empty() && pattern.starts_with('/') { "/" } else { folder };
    path::is_inside(path, pattern) || (is_pattern(pattern) && path::ancestors(path).any(|it| matches(pattern, it)))
}

/// Whether the folder is on the way to something that the pattern could match, or is matched itself.
///
/// ```
/// use tenter_sdk::glob::passes_through;
/// assert!(passes_through("packages/*/src/*.ts", "packages/a") && !passes_through("packages/*/src", "docs"));
/// ```
pub fn passes_through(pattern: &str, folder: &str) -> bool {
    path::is_inside(pattern, folder) || path::ancestors(pattern).any(|start| matches(start, folder))
}

/// Whether the text has a character that is special in a pattern.
pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// Fails, naming the pattern and its fault, if it is malformed.
pub fn validate(pattern: &str) -> Result<()> {
    fast_glob::validate(pattern).map_err(|fault| Error(format!("`{pattern}` is not a valid glob: {fault}")))
}
