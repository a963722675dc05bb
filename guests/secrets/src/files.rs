//! Which paths are secret, given the built-in names and the settings. Letter case never counts.

use tenter_sdk::path::{file_name, relative_to};
use tenter_sdk::{Project, Result, Touch};
use tenter_secrets::{Listed, paths};

use crate::rules::{LISTED_PATH, Rule};

pub struct SecretFiles {
    root: String,
    homes: Vec<String>,
    listed: Listed,
    allowed: Listed,
}

/// How much a path stands for.
#[derive(Clone, Copy)]
struct Reach {
    glob: bool,
    recursive: bool,
}

impl SecretFiles {
    pub fn new(project: &Project, listed: &[String], allow: &[String]) -> Result<Self> {
        let homes = project.place("home").iter().map(|home| home.to_lowercase()).collect();
        let resolve = |entry: &str| project.resolve(entry);
        let (listed, allowed) = (Listed::new(listed, resolve)?, Listed::new(allow, resolve)?);
        Ok(Self { root: project.root().to_lowercase(), homes, listed, allowed })
    }

    /// A link is judged by its own name and by its target's, so allowing one does not expose the other.
    pub fn of_touch(&self, touch: &Touch) -> Option<&'static Rule> {
        let reach = Reach { glob: touch.glob, recursive: touch.recursive };
        let by_target = self.of_path(&touch.path, touch.relative.as_deref(), reach);
        let is_link = touch.as_named != touch.path;
        by_target.or_else(|| is_link.then(|| self.of_link(touch, reach)).flatten())
    }

    fn of_link(&self, touch: &Touch, reach: Reach) -> Option<&'static Rule> {
        let named = touch.as_named.to_lowercase();
        // If only a folder above it is a link, the file has the same place in the project.
        let same_file = touch.relative.as_deref().filter(|_| file_name(&touch.path) == file_name(&touch.as_named));
        self.of_path(&named, relative_to(&named, &self.root).or(same_file), reach)
    }

    fn of_path(&self, path: &str, relative: Option<&str>, reach: Reach) -> Option<&'static Rule> {
        let (path, relative) = (path.to_lowercase(), relative.map(str::to_lowercase));
        if self.allowed.covers(&path, relative.as_deref()) {
            return None;
        }
        if self.listed.covers(&path, relative.as_deref()) {
            return Some(LISTED_PATH);
        }
        paths::of_read(&path, &self.homes, reach.glob, reach.recursive).map(Rule::against)
    }

    pub fn is_allowed(&self, touch: &Touch) -> bool {
        self.allowed.covers(&touch.path.to_lowercase(), touch.relative.as_deref().map(str::to_lowercase).as_deref())
    }

    /// `path` is absolute, or counts from the project's root.
    pub fn allows(&self, path: &str) -> bool {
        let path = tenter_sdk::path::join(&self.root, &path.to_lowercase());
        self.allowed.covers(&path, relative_to(&path, &self.root))
    }

    /// Judged by where the text lands: a link called `.env` may point at a file that is committed.
    pub fn may_hold_credentials(&self, touch: &Touch) -> bool {
        self.is_allowed(touch)
            || match touch.relative.as_deref() {
                Some(relative) => self.of_path(&touch.path, Some(relative), Reach::FILE).is_some(),
                None => self.of_touch(touch).is_some(),
            }
    }
}

impl Reach {
    const FILE: Self = Self { glob: false, recursive: false };
}
