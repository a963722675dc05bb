//! Which files match a glob. Git says which files there are; where it cannot, or where the glob asks for what git
//! ignores, the folders are walked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use cap_std::fs::{Dir, Metadata};

use super::glob::Glob;
use super::{View, ViewError, from_root};
use tenter_core::git::{Failure, Git};
use tenter_core::paths;
use tenter_core::project::{self, Project};

/// For the list that a guest gets.
const FIND_LIMIT: usize = 100_000;
/// Repositories inside one another.
const NESTING_LIMIT: usize = 20;
/// Fewer files are looked at sooner than a thread starts.
const FILES_PER_THREAD: usize = 2_000;

/// Rules that ignore both of these in a folder are taken to ignore all that is in it.
pub const ANY_NAMES: [&str; 2] = ["any", "any.name"];

/// What git has said of each folder, so that it is asked once.
pub struct GitListings {
    repositories: Vec<PathBuf>,
    git: OnceLock<Option<Git>>,
    /// `None` for a folder that has to be walked.
    known: Mutex<BTreeMap<String, Option<Arc<str>>>>,
}

/// One call of `find` or `fingerprint`.
pub struct Search<'a> {
    pub view: &'a View,
    pub left_out: &'a [Glob],
    pub limit: usize,
    pub deadline: Instant,
}

/// Makes what the caller wants to keep of a file.
pub type Describe<'a, T> = &'a (dyn Fn(&str, &Metadata) -> T + Sync);

impl View {
    pub fn find(&self, glob: &str, deadline: Instant) -> Result<Vec<String>, ViewError> {
        let search = Search { view: self, left_out: &[], limit: FIND_LIMIT, deadline };
        let mut found = search.files(glob, &|path, _| path.to_owned())?;
        found.sort();
        found.dedup();
        Ok(found)
    }
}

impl Search<'_> {
    /// In no particular order, and perhaps with repeats.
    pub fn files<T: Send>(&self, glob: &str, describe: Describe<'_, T>) -> Result<Vec<T>, ViewError> {
        let glob = if glob.ends_with('/') { format!("{glob}**") } else { glob.to_owned() };
        let glob = from_root(&self.view.root, &glob).ok_or(ViewError::NotGranted)?;
        let glob = Glob::new(&glob).ok_or(ViewError::TooLarge)?;
        let (fixed, rest) = glob.split();
        let (real, metadata) = match self.view.locate(fixed) {
            Err(ViewError::NotFound | ViewError::NotGranted) => return Ok(Vec::new()),
            located => located?,
        };
        if rest.is_empty() || !metadata.is_dir() {
            let is_match = rest.is_empty() && metadata.is_file() && !self.leaves_out(fixed);
            return Ok(if is_match { vec![describe(fixed, &metadata)] } else { Vec::new() });
        }
        let names_the_folder = !fixed.is_empty() && !rest.contains('/') && !rest.contains("**");
        if names_the_folder || real != fixed {
            return self.walk(&glob, fixed, &real, !names_the_folder, describe);
        }
        self.below(&glob, fixed, 0, describe)
    }

    pub fn leaves_out(&self, path: &str) -> bool {
        self.left_out.iter().any(|glob| glob.matches(path))
    }

    fn below<T: Send>(
        &self,
        glob: &Glob,
        folder: &str,
        nesting: usize,
        describe: Describe<'_, T>,
    ) -> Result<Vec<T>, ViewError> {
        if nesting > NESTING_LIMIT {
            return Err(ViewError::TooLarge);
        }
        let Some(listing) = self.view.git.of(&self.view.root, folder, self.deadline)? else {
            return self.walk(glob, folder, folder, true, describe);
        };
        let names = Vec::from_iter(listing.split_terminator('\0'));
        let (mut files, mut repositories) = (Vec::new(), Vec::new());
        for part in in_parallel(&names, |names| self.look_at(glob, folder, names, describe)) {
            let (found, inner) = part?;
            files.extend(found);
            repositories.extend(inner);
        }
        for repository in repositories {
            files.extend(self.below(glob, &repository, nesting + 1, describe)?);
        }
        if files.len() > self.limit { Err(ViewError::TooLarge) } else { Ok(files) }
    }

    /// The matching files among these names, and the repositories that may hold more. Git also lists a tracked file
    /// that is gone.
    fn look_at<T>(
        &self,
        glob: &Glob,
        folder: &str,
        names: &[&str],
        describe: Describe<'_, T>,
    ) -> Result<(Vec<T>, Vec<String>), ViewError> {
        let (mut files, mut repositories) = (Vec::new(), Vec::new());
        for siblings in names.chunk_by(|one, next| split_name(one).0 == split_name(next).0) {
            if Instant::now() > self.deadline {
                return Err(ViewError::TooLarge);
            }
            let parent = child(folder, split_name(siblings[0]).0);
            if !glob.reaches_into(&parent) || self.left_out.iter().any(|glob| glob.covers_folder(&parent)) {
                continue;
            }
            let Some(dir) = self.open_unlinked(&parent) else { continue };
            for name in siblings.iter().map(|name| split_name(name).1) {
                let Ok(metadata) = dir.symlink_metadata(name) else { continue };
                let path = child(&parent, name);
                if metadata.is_dir() {
                    if self.enters(glob, &path) && dir.exists(Path::new(name).join(".git")) {
                        repositories.push(path);
                    }
                } else if glob.matches(&path) && !self.leaves_out(&path) {
                    files.extend(self.view.as_file(&path, metadata).map(|metadata| describe(&path, &metadata)));
                }
            }
        }
        Ok((files, repositories))
    }

    pub fn enters(&self, glob: &Glob, folder: &str) -> bool {
        glob.reaches_into(folder)
            && self.view.shows_folder(folder)
            && !self.left_out.iter().any(|glob| glob.covers_folder(folder))
    }

    /// A tracked folder may have been replaced by a link, which would lead past the grant.
    fn open_unlinked(&self, folder: &str) -> Option<Dir> {
        let (root, inside) = (self.view.dir().ok()?, Path::new(".").join(folder));
        if paths::text(&paths::tidy(&root.canonicalize(&inside).ok()?)) != folder {
            return None;
        }
        root.open_dir(inside).ok()
    }
}

impl View {
    /// The metadata of a granted file, or of the granted file that a link leads to.
    pub(super) fn as_file(&self, path: &str, metadata: Metadata) -> Option<Metadata> {
        if metadata.is_symlink() {
            return self.stat(path).ok().filter(Metadata::is_file);
        }
        if metadata.is_file() && self.shows_file(path) { Some(metadata) } else { None }
    }
}

impl GitListings {
    pub fn new(project: &Project) -> Self {
        Self { repositories: project.repositories.clone(), git: OnceLock::new(), known: Mutex::default() }
    }

    fn of(&self, root: &Path, folder: &str, deadline: Instant) -> Result<Option<Arc<str>>, ViewError> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = known.get(folder) {
            return Ok(listing.clone());
        }
        let listing = match self.ask(&paths::tidy(&root.join(folder)), deadline) {
            Ok(listing) => listing,
            Err(Failure::Refused) => None,
            Err(Failure::TooSlow) => return Err(ViewError::TooLarge),
        };
        Ok(known.entry(folder.to_owned()).or_insert(listing).clone())
    }

    fn ask(&self, folder: &Path, deadline: Instant) -> Result<Option<Arc<str>>, Failure> {
        let Some(top) = project::checkout_of(folder) else { return Ok(None) };
        let Some(git) = self.git.get_or_init(|| Git::outside(&self.repositories)) else { return Ok(None) };
        // Whoever names a folder in which git ignores everything wants what is in it.
        let inside = paths::text(folder.strip_prefix(&top).unwrap_or(folder));
        let ignores = |name| git.ignores(&top, &child(&inside, name), deadline);
        if !inside.is_empty() && ignores(ANY_NAMES[0])? && ignores(ANY_NAMES[1])? {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&git.files(&top, folder, deadline)?).into()))
    }
}

/// The folder and the name. Git ends the name of an untracked repository with a slash.
fn split_name(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { [folder, "/", name].concat() }
}

/// Like git, it asks the system about many files at once. This thread takes the first part.
fn in_parallel<T: Send>(names: &[&str], work: impl Fn(&[&str]) -> T + Sync) -> Vec<T> {
    if names.len() < 2 * FILES_PER_THREAD {
        return vec![work(names)];
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (size, work) = (names.len().div_ceil(threads).max(FILES_PER_THREAD), &work);
    std::thread::scope(|scope| {
        let start = |part| (part, std::thread::Builder::new().spawn_scoped(scope, move || work(part)));
        let others = Vec::from_iter(names[size..].chunks(size).map(start));
        let mut results = vec![work(&names[..size])];
        for (part, thread) in others {
            results.push(thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| work(part)));
        }
        results
    })
}
