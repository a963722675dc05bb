//! Globs over paths that count from the project's root.

use tenter_core::paths::folded;

/// Each `{a,b}` multiplies the work of one match, which no deadline can interrupt.
const MAX_ALTERNATIVES: usize = 1024;
const MAX_LENGTH: usize = 1024;

#[derive(Clone, Debug)]
pub struct Glob(String);

impl Glob {
    /// `None` if it is too long or has too many alternatives.
    pub fn new(text: &str) -> Option<Self> {
        let choices = |group: &str| group.matches(',').count() + 1;
        let alternatives = text.split('{').skip(1).map(choices).fold(1, usize::saturating_mul);
        let text = text.trim_start_matches("./");
        if text.len() > MAX_LENGTH || alternatives > MAX_ALTERNATIVES || text.starts_with('!') {
            return None;
        }
        Some(Self(if text.ends_with('/') { format!("{text}**") } else { text.to_owned() }))
    }

    pub fn matches(&self, path: &str) -> bool {
        folded(&self.0) == folded(path) || is_match(&self.0, path)
    }

    /// Whether it matches all that this folder could hold.
    pub fn covers_folder(&self, folder: &str) -> bool {
        self.0.strip_suffix("/**").is_some_and(|above| !folder.is_empty() && is_match(above, folder))
    }

    /// The leading part with no wildcard in it, and the rest.
    pub fn split(&self) -> (&str, &str) {
        let Some(wildcard) = self.0.find(['*', '?', '[', '{', '\\']) else {
            return (&self.0, "");
        };
        self.0[..wildcard].rfind('/').map_or(("", &self.0), |slash| (&self.0[..slash], &self.0[slash + 1..]))
    }

    /// Whether it could match something inside this folder.
    pub fn reaches_into(&self, folder: &str) -> bool {
        let (fixed, rest) = self.split();
        let is_within = |inner: &str, outer: &str| tenter_core::paths::below(inner.as_ref(), outer.as_ref()).is_some();
        let depth = |path: &str| path.split('/').count();
        let goes_deeper = rest.contains("**") || folder.is_empty() || depth(&self.0) > depth(folder);
        goes_deeper && (is_within(fixed, folder) || is_within(folder, fixed))
    }
}

fn is_match(glob: &str, path: &str) -> bool {
    fast_glob::glob_match(&*folded(glob), &*folded(path))
}
