//! The paths that may change.

use common::paths::from_root;
use tenter_sdk::prelude::*;

pub fn validate(entries: &[String]) -> Result<()> {
    entries.iter().try_for_each(|entry| match entry.trim() {
        "" => Err("a path is empty; the whole project is `.`".into()),
        _ if entry.starts_with('!') => Err(format!("`{entry}` leaves paths out; list only what may change").into()),
        _ => glob::validate(entry),
    })
}

pub struct Boundary {
    root: String,
    /// Resolved. One inside the project counts from the root, so that it holds in every worktree.
    entries: Vec<String>,
}

impl Boundary {
    pub fn resolve(entries: &[String], project: &Project) -> Result<Self> {
        let entries = entries.iter().map(|entry| from_root(entry, project)).collect::<Result<_>>()?;
        Ok(Self { root: project.root(), entries })
    }

    /// A pattern or a partly unknown path is compared as it is written, so it is inside only if its fixed start is.
    pub fn holds(&self, touch: &Touch) -> bool {
        self.any(touch, glob::covers)
    }

    /// Whether it is a folder on the way to the boundary.
    pub fn needs(&self, touch: &Touch) -> bool {
        self.any(touch, glob::passes_through)
    }

    fn any(&self, touch: &Touch, test: fn(&str, &str) -> bool) -> bool {
        // They differ for a worktree that lies inside this one.
        let relatives = [touch.relative.as_deref(), path::relative_to(&touch.path, &self.root)];
        self.entries.iter().any(|entry| match path::is_absolute(entry) {
            true => test(entry, &touch.path),
            false => relatives.into_iter().flatten().any(|relative| test(entry, relative)),
        })
    }
}
