//! A guest's one door to files: the project, cut down to its grant. cap-std keeps every path inside the root.

mod change;
pub mod credentials;
mod fingerprint;
mod git;
mod glob;
mod listing;
mod places;
mod scaffold;
mod secret;
mod walk;

use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use cap_std::fs::{Dir, Metadata};

pub use change::Change;
pub use git::GitView;
use glob::Glob;
pub use scaffold::Scaffold;
pub use secret::Secrets;
use tenter_core::config::Grant;
use tenter_core::decision::Trail;
use tenter_core::disk::MEGABYTE;
use tenter_core::paths;
use tenter_core::project::Project;

const READ_LIMIT: u64 = 16 * MEGABYTE;
/// How many paths are kept to show a person what a guest read.
const TRAIL_LIMIT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewError {
    NotFound,
    NotGranted,
    TooLarge,
    Unreadable,
}

impl From<io::Error> for ViewError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::NotFound,
            // cap-std's own refusal of a link that leads out has no system error behind it.
            ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Self::NotGranted,
            _ => Self::Unreadable,
        }
    }
}

pub struct View {
    root: PathBuf,
    git: listing::GitListings,
    dir: OnceLock<Dir>,
    /// Guests read many files from one folder, and following its links is most of the cost of each.
    last_folder: Option<Folder>,
    readable: Vec<Glob>,
    /// None with the `secrets` grant.
    hidden: Option<Secrets>,
    /// It has the `wiring` grant.
    sees_wiring: bool,
    pub trail: Trail,
}

struct Folder {
    named: String,
    real: String,
    dir: Dir,
}

impl View {
    pub fn new(project: &Project, grant: &Grant, secrets: Secrets) -> Self {
        let readable = grant.read.iter().filter_map(|glob| Glob::new(glob)).collect();
        Self {
            root: project.root.clone(),
            git: listing::GitListings::new(project),
            dir: OnceLock::new(),
            last_folder: None,
            readable,
            hidden: if grant.secrets { None } else { Some(secrets) },
            sees_wiring: grant.wiring,
            trail: Trail::default(),
        }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, ViewError> {
        let result = self.read_plain(path).unwrap_or_else(|| {
            let (real, metadata) = self.locate(path)?;
            read_file(self.dir()?, &real, &metadata)
        });
        self.note(path, result.as_ref().map(drop).map_err(|error| *error));
        result
    }

    pub fn note(&mut self, path: &str, result: Result<(), ViewError>) {
        let is_secret = result == Err(ViewError::NotGranted)
            && self.readable.iter().any(|glob| glob.matches(path))
            && self.hidden.as_ref().is_some_and(|secrets| secrets.hides(path));
        if is_secret && self.trail.secret.len() < TRAIL_LIMIT {
            self.trail.secret.insert(tenter_core::text::clip(path, 300));
        }
        let trail = match result {
            Ok(()) => &mut self.trail.read,
            Err(ViewError::NotGranted) => &mut self.trail.refused,
            Err(_) => return,
        };
        if trail.len() < TRAIL_LIMIT {
            trail.insert(tenter_core::text::clip(path, 300));
        }
    }

    pub fn stat(&self, path: &str) -> Result<Metadata, ViewError> {
        Ok(self.locate(path)?.1)
    }

    fn dir(&self) -> Result<&Dir, ViewError> {
        if let Some(dir) = self.dir.get() {
            return Ok(dir);
        }
        let dir = Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())?;
        Ok(self.dir.get_or_init(|| dir))
    }

    /// Both the name and what it leads to must be granted, or a link would widen the grant.
    fn locate(&self, path: &str) -> Result<(String, Metadata), ViewError> {
        let named = from_root(&self.root, path).ok_or(ViewError::NotGranted)?;
        if !self.shows_file(&named) && !self.shows_folder(&named) {
            return Err(ViewError::NotGranted);
        }
        let real = self.real_path(&named)?;
        let metadata = self.dir()?.metadata(Path::new(".").join(&real))?;
        let shown = self.shows_file(&real) || (metadata.is_dir() && self.shows_folder(&real));
        if shown { Ok((real, metadata)) } else { Err(ViewError::NotGranted) }
    }

    fn real_path(&self, named: &str) -> Result<String, ViewError> {
        // cap-std refuses every link to an absolute path, even one that leads back into the project.
        let resolved = from_root(&self.root, &paths::text(&paths::resolve(&self.root.join(named))));
        let real = self.dir()?.canonicalize(Path::new(".").join(resolved.ok_or(ViewError::NotGranted)?))?;
        Ok(paths::text(&paths::tidy(&real)))
    }

    /// The short way, for a granted file with a tidy path that is no link itself. `None` for anything else.
    fn read_plain(&mut self, path: &str) -> Option<Result<Vec<u8>, ViewError>> {
        // On Windows a file has further names, such as `.env.` and `ENV~1`, which only the long way sees through.
        let (folder, name) = path.rsplit_once('/').filter(|_| !cfg!(windows))?;
        if !self.shows_file(path) {
            return None;
        }
        if self.last_folder.as_ref().is_none_or(|last| last.named != folder) {
            let named = from_root(&self.root, folder).filter(|named| named == folder && !named.is_empty())?;
            let real = self.real_path(&named).ok().filter(|real| !real.is_empty())?;
            self.last_folder = Some(Folder { dir: self.dir().ok()?.open_dir(&real).ok()?, named, real });
        }
        let Folder { real, dir, .. } = self.last_folder.as_ref()?;
        let metadata = dir.symlink_metadata(name).ok().filter(Metadata::is_file)?;
        if real != folder && !self.shows_file(&format!("{real}/{name}")) {
            return None;
        }
        Some(read_file(dir, name, &metadata))
    }

    fn shows_file(&self, path: &str) -> bool {
        self.readable.iter().any(|glob| glob.matches(path))
            && self.hidden.as_ref().is_none_or(|secrets| !secrets.hides(path))
    }

    fn shows_folder(&self, path: &str) -> bool {
        self.readable.iter().any(|glob| glob.reaches_into(path))
            && self.hidden.as_ref().is_none_or(|secrets| !secrets.hides(&format!("{path}/")))
    }
}

fn read_file(dir: &Dir, path: &str, metadata: &Metadata) -> Result<Vec<u8>, ViewError> {
    if !metadata.is_file() {
        return Err(ViewError::Unreadable);
    }
    if metadata.len() > READ_LIMIT {
        return Err(ViewError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    dir.open(path)?.take(READ_LIMIT).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A path as globs see it; `None` if it leads out of the root.
fn from_root(root: &Path, path: &str) -> Option<String> {
    let path = paths::tidy(&paths::native(Path::new(path)));
    let relative = paths::below(&path, root).unwrap_or(&path);
    let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    if is_inside { Some(paths::text(relative)) } else { None }
}
