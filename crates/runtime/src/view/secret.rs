//! Which files stay out of the log, and out of a view that lacks the `secrets` grant: all that the `secrets` guard
//! denies, and a little more.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use tenter_secrets::Listed;
use tenter_secrets::paths::{is_withheld_file, is_withheld_folder};

use super::glob::Glob;
use tenter_core::config::{Config, Instance, Layer};
use tenter_core::paths;
use tenter_core::places::Places;

/// Paths are kept in lower case, as the file system may ignore letter case.
#[derive(Clone, Debug)]
pub struct Secrets {
    root: String,
    home: String,
    /// The home folder as the file system spells it.
    home_folder: PathBuf,
    listed: Listed,
}

impl Secrets {
    /// For the view of `reader`, or with none for the log.
    pub fn new(root: &Path, places: &Places, config: &Config, reader: Option<&Instance>) -> Self {
        let mut entries = Vec::new();
        for (lister, mut listed) in config.secret_paths() {
            // No deadline can interrupt the matching of a stranger's glob.
            listed.retain(|entry| lister.trusted || Glob::new(entry.trim_start_matches('!')).is_some());
            if reader.is_none_or(|reader| may_hide_from(lister, reader)) {
                entries.append(&mut listed);
            }
        }
        let resolve = |entry: &str| paths::text(&paths::resolve(&places.expand(root, Path::new(entry))));
        let Ok(listed) = Listed::new(&entries, |entry| Ok::<_, Infallible>(resolve(entry)));
        Self { root: lower(root), home: lower(&places.home), home_folder: places.home.clone(), listed }
    }

    /// `path` counts from the root. A folder's ends with `/`.
    pub fn hides(&self, path: &str) -> bool {
        self.covers(&[&self.root, "/", &path.to_lowercase()].concat())
    }

    /// For a file anywhere, by the name that a tool gives it and by what that leads to.
    pub fn hides_file(&self, cwd: &Path, named: &str) -> bool {
        let named = paths::native(Path::new(named));
        let path = named.strip_prefix("~").map_or_else(|_| cwd.join(&named), |rest| self.home_folder.join(rest));
        self.covers(&lower(&paths::tidy(&path))) || self.covers(&lower(&paths::resolve(&path)))
    }

    /// For an absolute path whose links need not be followed.
    pub fn hides_resolved(&self, path: &Path) -> bool {
        self.covers(&lower(path))
    }

    fn covers(&self, path: &str) -> bool {
        let (is_folder, path) = (path.ends_with('/'), path.trim_end_matches('/'));
        let relative = below(path, &self.root);
        if path == self.root {
            return false;
        }
        let parts = Vec::from_iter(path.split('/'));
        let depth = |folder: &str| folder.split('/').count();
        let home_depth = below(path, &self.home).map(|_| depth(&self.home));
        let in_home = |end: usize| end.checked_sub(home_depth?);
        // A project may itself lie in a folder such as `.docker`.
        let outside = if relative.is_some() { depth(&self.root) } else { 0 };
        (outside + 1..=parts.len()).any(|end| is_withheld_folder(&parts[..end], in_home(end)))
            || (!is_folder && is_withheld_file(&parts, in_home(parts.len())))
            || self.listed.covers(path, relative)
    }
}

/// A guest that sees no files checks nothing, so a list must not be a way to blind the guests of a higher authority.
fn may_hide_from(lister: &Instance, reader: &Instance) -> bool {
    let is_outranked = reader.layer == Layer::Managed && lister.layer != Layer::Managed;
    !is_outranked && (lister.trusted || !reader.trusted)
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

fn lower(path: &Path) -> String {
    paths::text(path).trim_end_matches('/').to_lowercase()
}
