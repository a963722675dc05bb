//! Listing files without git. It reads the `.gitignore` files itself, and enters only folders that the glob and the
//! grant can reach.

use std::path::Path;
use std::time::Instant;

use cap_std::fs::Dir;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::glob::Glob;
use super::listing::{ANY_NAMES, Describe, Search, child};
use super::{View, ViewError};
use tenter_core::text;

const DEPTH_LIMIT: usize = 100;
const IGNORE_FILE_LIMIT: u64 = 256 << 10;

struct Walk<'a, T> {
    search: &'a Search<'a>,
    glob: &'a Glob,
    /// The rules of each folder above, outermost first; `None` where git's rules do not apply.
    ignores: Option<Vec<Gitignore>>,
    describe: Describe<'a, T>,
    files: Vec<T>,
}

impl Search<'_> {
    /// `named` is the folder as the glob names it, and `real` is where that leads.
    pub fn walk<T>(
        &self,
        glob: &Glob,
        named: &str,
        real: &str,
        skips_ignored: bool,
        describe: Describe<'_, T>,
    ) -> Result<Vec<T>, ViewError> {
        let ignores = if skips_ignored { Some(self.view.rules_above(named, real)?) } else { None };
        let mut walk = Walk { search: self, glob, ignores, describe, files: Vec::new() };
        walk.folder(&self.view.dir()?.open_dir(Path::new(".").join(real))?, named, real, 0)?;
        Ok(walk.files)
    }
}

impl View {
    /// None if they ignore the folder itself or all that is in it: the glob names it, so it is wanted.
    fn rules_above(&self, named: &str, real: &str) -> Result<Vec<Gitignore>, ViewError> {
        let root = self.dir()?;
        let mut above: Vec<_> = Path::new(named).ancestors().skip(1).collect();
        above.reverse();
        let open = |folder: &Path| rules_in(&root.open_dir(Path::new(".").join(folder)).ok()?, folder);
        let rules: Vec<_> = above.into_iter().filter_map(open).collect();
        let hides_all = is_ignored(&rules, real, true)
            || ANY_NAMES.iter().all(|name| is_ignored(&rules, &format!("{named}/{name}"), false));
        Ok(if hides_all { Vec::new() } else { rules })
    }
}

impl<T> Walk<'_, T> {
    fn folder(&mut self, dir: &Dir, named: &str, real: &str, depth: usize) -> Result<(), ViewError> {
        let (search, view) = (self.search, self.search.view);
        let outer_rules = self.ignores.as_mut().map(|ignores| {
            let count = ignores.len();
            ignores.extend(rules_in(dir, Path::new(named)));
            count
        });
        for entry in dir.entries()? {
            if self.files.len() > search.limit || depth > DEPTH_LIMIT || Instant::now() > search.deadline {
                return Err(ViewError::TooLarge);
            }
            let entry = entry?;
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            let (path, real) = (child(named, &name), child(real, &name));
            let is_wanted = if kind.is_dir() {
                search.enters(self.glob, &path)
            } else {
                self.glob.matches(&path) && !search.leaves_out(&path)
            };
            let is_skipped = |rules: &Vec<_>| is_ignored(rules, &path, kind.is_dir());
            if !is_wanted || name == ".git" || self.ignores.as_ref().is_some_and(is_skipped) {
                continue;
            }
            if kind.is_dir() {
                if (path == real || view.shows_folder(&real))
                    && let Ok(inner) = entry.open_dir()
                {
                    self.folder(&inner, &path, &real, depth + 1)?;
                }
            } else if (path == real || view.shows_file(&real))
                && let Some(metadata) = entry.metadata().ok().and_then(|metadata| view.as_file(&path, metadata))
            {
                self.files.push((self.describe)(&path, &metadata));
            }
        }
        if let Some((ignores, count)) = self.ignores.as_mut().zip(outer_rules) {
            ignores.truncate(count);
        }
        Ok(())
    }
}

fn is_ignored(rules: &[Gitignore], path: &str, is_folder: bool) -> bool {
    let mut opinions = rules.iter().rev().map(|rules| rules.matched(path, is_folder));
    opinions.find(|opinion| !opinion.is_none()).is_some_and(|opinion| opinion.is_ignore())
}

/// Read here, and not by the `ignore` crate's walker, which would follow a `.gitignore` that links to a device.
fn rules_in(dir: &Dir, folder: &Path) -> Option<Gitignore> {
    dir.symlink_metadata(".gitignore").ok().filter(|file| file.is_file() && file.len() <= IGNORE_FILE_LIMIT)?;
    let bytes = dir.read(".gitignore").ok()?;
    let mut builder = GitignoreBuilder::new(folder);
    for line in text::without_bom(&String::from_utf8_lossy(&bytes)).lines() {
        // Git skips a line that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}
