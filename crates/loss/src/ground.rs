//! Where a call takes place, and which of the places there hold nothing that lasts.

use std::path::{Path, PathBuf};

use tenter_core::paths;
use tenter_core::places::Places;
use tenter_core::project::Project;
use tenter_disposable::{self as disposable, Sign, TEMP_FOLDERS};

const SYSTEM_VIEWS: [&str; 3] = ["/dev", "/proc", "/sys"];

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub project: &'a Project,
    pub places: &'a Places,
    /// Gives the folders of the agents' own plans and memory, which they rewrite all the time.
    pub agent_notes: &'a dyn Fn() -> Vec<PathBuf>,
    pub is_secret: &'a dyn Fn(&Path) -> bool,
}

impl Ground<'_> {
    fn temp_folders(&self) -> impl Iterator<Item = &Path> {
        TEMP_FOLDERS.into_iter().map(Path::new).chain([self.places.temp.as_path()])
    }

    pub(crate) fn is_temp_folder(&self, path: &Path) -> bool {
        self.temp_folders().any(|temp| temp == path)
    }

    /// Whether it lies in a temp folder or is a device. A project or a home that lives in a temp folder still lasts.
    pub(crate) fn is_fleeting(&self, path: &Path) -> bool {
        let Some(temp) = self.temp_folders().filter(|temp| path.starts_with(temp)).max() else {
            return SYSTEM_VIEWS.iter().any(|folder| path.starts_with(folder));
        };
        let Project { repositories, root, .. } = self.project;
        let mut lasting = repositories.iter().chain([root, &self.places.home]);
        !lasting.any(|place| {
            place.starts_with(temp) && place != temp && (path.starts_with(place) || place.starts_with(path))
        })
    }

    /// How far the names of a folder, and of those that hold it, show that a tool made it.
    pub(crate) fn folder_sign(&self, folder: &Path) -> Option<Sign> {
        self.by_own_names(folder, disposable::of_folder)
    }

    /// Like [`Self::folder_sign`], for a walk that has looked at the folders above it.
    pub(crate) fn last_folder_sign(&self, folder: &Path) -> Option<Sign> {
        self.by_own_names(folder, disposable::of_last_folder)
    }

    /// By its own name alone.
    pub(crate) fn file_sign(&self, file: &Path) -> Option<Sign> {
        disposable::of_file(&file.file_name()?.to_string_lossy(), self.root_of(file).is_some())
    }

    /// By its own name and by those of its folders.
    pub(crate) fn sign(&self, file: &Path) -> Option<Sign> {
        self.file_sign(file).max(self.folder_sign(file.parent()?))
    }

    /// Whether a file or a folder there may be passed over, for its name or its place.
    pub(crate) fn overlooks(&self, path: &Path) -> bool {
        self.is_fleeting(path) || self.file_sign(path).or(self.folder_sign(path)).is_some()
    }

    /// The folders that lead to the project or the home say nothing of a path, even if one is called `build`.
    fn by_own_names(&self, path: &Path, look_up: fn(&[&str]) -> Option<Sign>) -> Option<Sign> {
        let base = match self.root_of(path) {
            Some(root) => root,
            None if disposable::is_installed(&paths::text(path)) => return None,
            None => {
                path.ancestors().find(|it| self.project.root.starts_with(it) || self.places.home.starts_with(it))?
            }
        };
        let own = paths::text(path.strip_prefix(base).ok()?);
        look_up(&Vec::from_iter(own.split('/')))
    }

    /// The root of the project's worktree that holds it.
    pub(crate) fn root_of(&self, path: &Path) -> Option<&Path> {
        self.project.roots.iter().filter(|root| path.starts_with(root)).max().map(PathBuf::as_path)
    }

    /// For a message: from the project's root if it lies there, and else whole.
    pub(crate) fn shown(&self, path: &Path) -> String {
        paths::text(path.strip_prefix(&self.project.root).unwrap_or(path))
    }
}
