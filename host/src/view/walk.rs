//! Listing the files that match a glob. It enters only folders that the glob and the grant can reach.

use std::io;
use std::path::Path;
use std::time::Instant;

use cap_std::fs::{Dir, Metadata};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::glob::Glob;
use super::{View, ViewError, from_root};
use crate::text;

const MATCH_LIMIT: usize = 100_000;
const DEPTH_LIMIT: usize = 100;
const IGNORE_FILE_LIMIT: u64 = 256 << 10;

/// Gets each file's path, and a way to ask for its metadata.
type Visit<'a> = dyn FnMut(&str, &dyn Fn() -> io::Result<Metadata>) + 'a;

struct Walk<'a, 'v> {
    view: &'a View,
    glob: Glob,
    deadline: Instant,
    /// The rules of each folder above, outermost first; `None` where git's rules do not apply.
    ignores: Option<Vec<Gitignore>>,
    matches: usize,
    visit: &'a mut Visit<'v>,
}

impl View {
    pub(super) fn walk(&self, glob: &str, deadline: Instant, visit: &mut Visit<'_>) -> Result<(), ViewError> {
        let glob = from_root(&self.root, &if glob.ends_with('/') { format!("{glob}**") } else { glob.to_owned() });
        let glob = Glob::new(&glob.ok_or(ViewError::NotGranted)?).ok_or(ViewError::TooLarge)?;
        let (fixed, rest) = glob.split();
        let (real, metadata) = match self.locate(fixed) {
            Err(ViewError::NotFound | ViewError::NotGranted) => return Ok(()),
            located => located?,
        };
        if rest.is_empty() || !metadata.is_dir() {
            if rest.is_empty() && metadata.is_file() {
                visit(fixed, &|| Ok(metadata.clone()));
            }
            return Ok(());
        }
        let names_the_folder = !fixed.is_empty() && !rest.contains('/') && !rest.contains("**");
        let ignores = if names_the_folder { None } else { Some(self.rules_above(fixed, &real)?) };
        let dir = self.dir()?.open_dir(Path::new(".").join(&real))?;
        Walk { view: self, glob: glob.clone(), deadline, ignores, matches: 0, visit }.folder(&dir, fixed, &real, 0)
    }

    /// None if they ignore the folder itself or all that is in it: the glob names it, so it is wanted.
    fn rules_above(&self, named: &str, real: &str) -> Result<Vec<Gitignore>, ViewError> {
        let root = self.dir()?;
        let mut above: Vec<_> = Path::new(named).ancestors().skip(1).collect();
        above.reverse();
        let open = |folder: &Path| rules_in(&root.open_dir(Path::new(".").join(folder)).ok()?, folder);
        let rules: Vec<_> = above.into_iter().filter_map(open).collect();
        let hides_all = is_ignored(&rules, real, true) || is_ignored(&rules, &format!("{named}/any"), false);
        Ok(if hides_all { Vec::new() } else { rules })
    }
}

impl Walk<'_, '_> {
    /// `named` is the folder as the glob names it, and `real` is where that leads.
    fn folder(&mut self, dir: &Dir, named: &str, real: &str, depth: usize) -> Result<(), ViewError> {
        let outer_rules = self.ignores.as_mut().map(|ignores| {
            let count = ignores.len();
            ignores.extend(rules_in(dir, Path::new(named)));
            count
        });
        for entry in dir.entries()? {
            if self.matches > MATCH_LIMIT || depth > DEPTH_LIMIT || Instant::now() > self.deadline {
                return Err(ViewError::TooLarge);
            }
            let entry = entry?;
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            let (path, real) = (child(named, &name), child(real, &name));
            let wanted = if kind.is_dir() { self.glob.reaches_into(&path) } else { self.glob.matches(&path) };
            if !wanted
                || name == ".git"
                || self.ignores.as_ref().is_some_and(|rules| is_ignored(rules, &path, kind.is_dir()))
            {
                continue;
            }
            let shown =
                |shows: fn(&View, &str) -> bool| shows(self.view, &path) && (path == real || shows(self.view, &real));
            if kind.is_dir() {
                if shown(View::shows_folder)
                    && let Ok(inner) = entry.open_dir()
                {
                    self.folder(&inner, &path, &real, depth + 1)?;
                }
            } else if kind.is_file() && shown(View::shows_file) {
                self.matches += 1;
                (self.visit)(&path, &|| entry.metadata());
            } else if kind.is_symlink()
                && let Ok((_, target)) = self.view.locate(&path)
                && target.is_file()
            {
                self.matches += 1;
                (self.visit)(&path, &|| Ok(target.clone()));
            }
        }
        if let Some((ignores, count)) = self.ignores.as_mut().zip(outer_rules) {
            ignores.truncate(count);
        }
        Ok(())
    }
}

fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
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
