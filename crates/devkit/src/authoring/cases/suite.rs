//! Which cases `tenter test` means, and what they are about.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::CaseFile;
use super::subject::Subject;
use crate::authoring::{Folder, Language};
use tenter_core::config::{ConfigFile, Layer};
use tenter_core::guest::Source;
use tenter_core::paths;
use tenter_core::project::CONFIG;
use tenter_runtime::managed::Family;
use tenter_runtime::workspace::Workspace;

const GUEST_CASES: &str = "cases.toml";
pub(super) const PROJECT_CASES: &str = ".tenter/cases.toml";

pub struct Suite {
    pub file: CaseFile,
    pub subject: Subject,
    /// A source file that was changed after the guest was built.
    pub newer_source: Option<PathBuf>,
}

impl Suite {
    /// `path` is a folder or a file of cases, and `real` the workspace around it.
    pub fn find(path: &Path, guest: Option<Source>, cwd: &Path, real: &Workspace) -> Result<Self> {
        let of_guest = |source| {
            ensure!(
                real.places.named_managed().is_none(),
                "a guest is tested alone, so `--managed-config` would have no effect; test a project with it"
            );
            Ok(Self { file: CaseFile::read(&guest_cases(path))?, subject: Subject::Guest(source), newer_source: None })
        };
        if let Some(source) = guest {
            return of_guest(source);
        }
        if let Some(folder) = guest_folder(path, cwd) {
            let suite = of_guest(Source::File(folder.built()?))?;
            return Ok(Self { newer_source: folder.newer_source(&suite.file.payloads()), ..suite });
        }
        let cases = if path.is_dir() { inside(real, real.project.config_file(PROJECT_CASES))? } else { path.into() };
        // Only one that is named. The system's would make the result depend on the machine.
        let managed = real.places.named_managed().map(|head| Family::exactly(head, &real.cache)).transpose()?;
        let subject = Subject::Project { own: Box::new(project_config(real)?), managed: managed.unwrap_or_default() };
        Ok(Self { file: CaseFile::read(&cases)?, subject, newer_source: None })
    }
}

pub(super) fn guest_cases(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(GUEST_CASES) } else { path.to_owned() }
}

/// A file of cases is about the guest beside it, or else the one in the working directory.
pub(super) fn guest_folder(path: &Path, cwd: &Path) -> Option<Folder> {
    let candidates = if path.is_dir() { vec![path] } else { vec![path.parent()?, cwd] };
    let is_guest = |folder: &Folder| {
        let has = |name| folder.path.join(name).exists();
        // An application has a language too, and may keep its policy's cases at its root.
        let is_unbuilt = has(GUEST_CASES) && !has(CONFIG) && (path.is_dir() || Language::of(folder).is_ok());
        is_unbuilt || (folder.component().exists() && (has(GUEST_CASES) || !has(PROJECT_CASES)))
    };
    let candidates = candidates.into_iter().take_while(|folder| !folder.ends_with(".tenter"));
    candidates.filter_map(|folder| Folder::at(folder).ok()).find(is_guest)
}

/// The file may be a stranger's. It is trusted with the throw-away project, and with nothing outside the real one.
fn project_config(real: &Workspace) -> Result<ConfigFile> {
    let path = inside(real, real.project.config_file(CONFIG))?;
    let read = ConfigFile::read(Layer::Project, &path)?;
    let mut file = read.map_or_else(|| ConfigFile::parse(Layer::Project, &path, String::new()), Ok)?;
    file.assume_trusted();
    for entry in &file.entries {
        if let Source::File(component) = &entry.source
            && entry.table.is_on()
        {
            inside(real, component.clone()).with_context(|| format!("{}:{}", path.display(), entry.line))?;
        }
    }
    Ok(file)
}

fn inside(real: &Workspace, path: PathBuf) -> Result<PathBuf> {
    let is_inside = real.project.encloses(&paths::resolve(&path));
    ensure!(is_inside, "{} leads outside the project, so a fresh clone would lack it", path.display());
    Ok(path)
}
