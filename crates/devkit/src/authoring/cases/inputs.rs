//! The files on which a run of the cases depends, for `tenter test --watch`.

use std::path::{Path, PathBuf};

use super::file::{CaseFile, Inside};
use super::suite::{self, PROJECT_CASES};
use crate::authoring::{Folder, Language};
use tenter_core::guest::Source;
use tenter_core::places;
use tenter_runtime::workspace::Workspace;

pub struct Inputs {
    /// The guest's folder, if it has source to build.
    pub folder: Option<Folder>,
    /// Those that are not its source. Each is a file or a folder, and may be missing.
    paths: Vec<PathBuf>,
}

impl Inputs {
    /// Takes the arguments of `Suite::find`, and never fails, since a broken file must be watched until it is mended.
    pub fn find(path: &Path, guest: Option<&Source>, cwd: &Path, real: &Workspace) -> Self {
        let folder = suite::guest_folder(path, cwd).filter(|_| guest.is_none());
        let is_project = guest.is_none() && folder.is_none();
        let cases = if is_project && path.is_dir() {
            real.project.config_file(PROJECT_CASES)
        } else {
            suite::guest_cases(path)
        };

        let mut paths = Vec::from_iter(folder.iter().map(Folder::component));
        let mut sources = Vec::from_iter(guest);
        if is_project {
            paths.push(real.project.config_file(".tenter"));
            paths.extend(real.places.named_managed().into_iter().flat_map(|it| [it.clone(), places::drop_ins(it)]));
            sources.extend(real.config.guests.iter().map(|guest| &guest.source));
        }
        for source in sources {
            if let Source::File(component) = source {
                paths.push(component.clone());
            }
        }
        if let Ok(file) = CaseFile::read(&cases) {
            let from = if is_project { &real.project.root } else { file.folder() };
            let copied = file.copy.iter().chain(file.cases.iter().flat_map(|case| &case.copy));
            paths.extend(copied.map(|Inside(path)| from.join(path)).chain(file.payloads()));
        }
        paths.push(cases);
        Self { folder: folder.filter(|folder| Language::of(folder).is_ok()), paths }
    }

    /// What the guest is built from.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.folder.as_ref().map(|folder| folder.sources(&self.paths)).unwrap_or_default()
    }

    /// The other files, as they are now.
    pub fn files(&self) -> Vec<PathBuf> {
        let walk = |path: &PathBuf| {
            ignore::WalkBuilder::new(path).hidden(false).filter_entry(|entry| entry.file_name() != ".git").build()
        };
        let found = self.paths.iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path);
        found.filter(|path| path.is_file()).collect()
    }

    pub fn needs_build(&self) -> bool {
        self.folder.as_ref().is_some_and(|it| !it.component().exists() || it.newer_source(&self.paths).is_some())
    }
}
