//! Which paths are secret, given the built-in names and the settings. Letter case never counts.

use common::paths::resolve_if_outside;
use tenter_sdk::path::{file_name, is_absolute, relative_to};
use tenter_sdk::{Project, Result, Touch, glob};

use crate::names;
use crate::rules::{LISTED_PATH, Rule};

pub struct SecretFiles {
    root: String,
    homes: Vec<String>,
    listed: Globs,
    allowed: Globs,
}

/// How much a path stands for.
#[derive(Clone, Copy)]
pub struct Reach {
    pub glob: bool,
    pub recursive: bool,
}

impl SecretFiles {
    pub fn new(project: &Project, paths: &[String], allow: &[String]) -> Result<Self> {
        let homes = project.place("home").iter().map(|home| home.to_lowercase()).chain(["~".into()]).collect();
        let (listed, allowed) = (Globs::new(project, paths)?, Globs::new(project, allow)?);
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

    pub fn of_path(&self, path: &str, relative: Option<&str>, reach: Reach) -> Option<&'static Rule> {
        let (path, relative) = (path.to_lowercase(), relative.map(str::to_lowercase));
        if self.allowed.cover(&path, relative.as_deref()) {
            return None;
        }
        if self.listed.cover(&path, relative.as_deref()) {
            return Some(LISTED_PATH);
        }
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let in_home = self.homes.iter().find_map(|home| relative_to(&path, home)).map(|rest| rest.split('/').count());
        let as_file =
            if reach.glob { names::classify_pattern(&parts, in_home) } else { names::classify(&parts, in_home) };
        as_file.or_else(|| reach.recursive.then(|| names::classify_folder(&parts, in_home)).flatten())
    }

    /// Judged by where the text lands: a link called `.env` may point at a file that is committed.
    pub fn may_hold_credentials(&self, touch: &Touch) -> bool {
        let relative = touch.relative.as_deref().map(str::to_lowercase);
        self.allowed.cover(&touch.path.to_lowercase(), relative.as_deref())
            || match touch.relative.as_deref() {
                Some(relative) => self.of_path(&touch.path, Some(relative), Reach::FILE).is_some(),
                None => self.of_touch(touch).is_some(),
            }
    }
}

impl Reach {
    const FILE: Self = Self { glob: false, recursive: false };
}

/// Globs from the settings. One with no slash is a name at any depth; the others count from the root, `~` or `/`.
struct Globs(Vec<String>);

impl Globs {
    fn new(project: &Project, entries: &[String]) -> Result<Self> {
        let resolved = |entry: &String| Ok(resolve_if_outside(entry, project)?.to_lowercase());
        entries.iter().map(resolved).collect::<Result<_>>().map(Self)
    }

    fn cover(&self, path: &str, relative: Option<&str>) -> bool {
        self.0.iter().any(|entry| {
            // Whoever names all that a folder holds means the folder too.
            let pattern = entry.strip_suffix("/*").unwrap_or(entry);
            if is_absolute(entry) || entry.starts_with("**/") {
                glob::covers(pattern, relative.filter(|_| !is_absolute(entry)).unwrap_or(path))
            } else if entry.contains('/') {
                relative.is_some_and(|relative| glob::covers(pattern.trim_start_matches("./"), relative))
            } else {
                relative.unwrap_or(file_name(path)).split('/').any(|name| glob::covers(pattern, name))
            }
        })
    }
}
