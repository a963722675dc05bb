//! The paths that a user lists in the settings of the `secrets` guard.

/// Globs, each of which covers all that lies below it. One with no slash is a name at any depth; the others count from
/// the project's root or from `/`.
#[derive(Clone, Debug, Default)]
pub struct Listed(Vec<String>);

impl Listed {
    /// `resolve` makes an absolute path of an entry that starts outside the project.
    pub fn new<E>(entries: &[String], resolve: impl Fn(&str) -> Result<String, E>) -> Result<Self, E> {
        let mut globs = Vec::new();
        for entry in entries {
            let is_outside = entry.starts_with('~') || entry.starts_with("..") || is_absolute(entry);
            let glob = if is_outside { resolve(entry)? } else { entry.trim_end_matches('/').to_owned() };
            globs.push(glob.to_lowercase());
        }
        Ok(Self(globs))
    }

    /// `path` is absolute, and `relative` counts from the project's root if it lies there. Both are in lower case.
    pub fn covers(&self, path: &str, relative: Option<&str>) -> bool {
        self.0.iter().any(|entry| {
            // Whoever names all that a folder holds means the folder too.
            let pattern = entry.strip_suffix("/*").unwrap_or(entry);
            if is_absolute(entry) {
                covers(pattern, path)
            } else if entry.starts_with("**/") {
                covers(pattern, relative.unwrap_or(path))
            } else if entry.contains('/') {
                relative.is_some_and(|relative| covers(pattern.trim_start_matches("./"), relative))
            } else {
                let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                relative.unwrap_or(name).split('/').any(|name| covers(pattern, name))
            }
        })
    }
}

/// Whether the path is, or lies below, something that the pattern names, as a glob or letter for letter.
fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern.strip_suffix("/**").unwrap_or(pattern).trim_end_matches('/');
    let is_glob = pattern.contains(['*', '?', '[', '{']);
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.map(|end| &path[..end]).any(|start| start == pattern || (is_glob && glob_matches(pattern, start)))
}

/// A leading `!` is part of a name here.
pub(crate) fn glob_matches(pattern: &str, path: &str) -> bool {
    if pattern.starts_with('!') {
        return fast_glob::glob_match(format!("\\{pattern}").as_str(), path);
    }
    fast_glob::glob_match(pattern, path)
}

/// Whether it starts at `/` or at a drive.
fn is_absolute(path: &str) -> bool {
    match path.as_bytes() {
        [drive, b':'] | [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        bytes => bytes.starts_with(b"/"),
    }
}
