//! What is under test: one guest alone, or a project's configuration.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file::{Case, CaseFile};
use crate::config::{Config, ConfigFile, Entry, Grant, Instance, Layer, Table};
use crate::guest::{Source, standard};
use crate::paths;
use crate::pipeline::Pipeline;
use crate::project::CONFIG;
use crate::workspace::Workspace;

const GUEST_CASES: &str = "cases.toml";
const PROJECT_CASES: &str = ".tenter/cases.toml";
const SOURCE_EXTENSIONS: [&str; 9] = ["rs", "ts", "js", "mjs", "py", "c", "h", "go", "wit"];

pub enum Subject {
    Guest(Source),
    /// Marked as trusted. Empty if the project has no configuration.
    Project(ConfigFile),
}

pub struct Suite {
    pub file: CaseFile,
    pub subject: Subject,
    /// A source file that was changed after the guest was built.
    pub newer_source: Option<PathBuf>,
}

impl Suite {
    /// `path` is a folder or a file of cases, and `real` the workspace around it.
    pub fn find(path: &Path, guest: Option<Source>, cwd: &Path, real: &Workspace) -> Result<Self> {
        let (named, folder) = match path.parent() {
            Some(folder) if !path.is_dir() => (Some(path.to_owned()), folder),
            _ => (None, path),
        };
        let guest_folder = match named {
            Some(_) => [folder, cwd].into_iter().find(|folder| component_in(folder).exists() || is_unbuilt(folder)),
            None => Some(folder).filter(|folder| component_in(folder).exists() || has_own_cases(folder)),
        };
        let built = guest_folder.filter(|_| guest.is_none()).map(|folder| (folder, component_in(folder)));
        let mut newer_source = None;
        if let Some((folder, component)) = &built {
            ensure!(component.exists(), "{} is missing; run `tenter build` first", component.display());
            newer_source = changed_since(folder, component);
        }
        if let Some(source) = guest.or(built.map(|(_, component)| Source::File(component))) {
            let file = CaseFile::read(&named.unwrap_or(folder.join(GUEST_CASES)))?;
            return Ok(Self { file, subject: Subject::Guest(source), newer_source });
        }
        let cases = named.map_or_else(|| inside(real, real.project.config_file(PROJECT_CASES)), Ok)?;
        Ok(Self { file: CaseFile::read(&cases)?, subject: Subject::Project(project_config(real)?), newer_source })
    }
}

fn component_in(folder: &Path) -> PathBuf {
    folder.join(folder.file_name().unwrap_or_default()).with_added_extension("wasm")
}

fn has_own_cases(folder: &Path) -> bool {
    folder.join(GUEST_CASES).exists() && !folder.ends_with(".tenter") && !folder.join(PROJECT_CASES).exists()
}

fn is_unbuilt(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).exists();
    has_own_cases(folder) && !has(&CONFIG) && ["wit", "Cargo.toml", "package.json", "pyproject.toml"].iter().any(has)
}

fn changed_since(folder: &Path, component: &Path) -> Option<PathBuf> {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let built = modified(component)?;
    let is_source = |path: &Path| SOURCE_EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref()));
    let files = ignore::WalkBuilder::new(folder).require_git(false).build().flatten().map(ignore::DirEntry::into_path);
    files.filter(|path| is_source(path)).find(|path| modified(path) > Some(built))
}

/// The file may be a stranger's. It is trusted with the throw-away project, and with nothing outside the real one.
fn project_config(real: &Workspace) -> Result<ConfigFile> {
    let path = inside(real, real.project.config_file(CONFIG))?;
    let read = ConfigFile::read(Layer::Project, &path)?;
    let mut file = read.map_or_else(|| ConfigFile::parse(Layer::Project, &path, String::new()), Ok)?;
    file.trusted = true;
    for entry in &mut file.entries {
        entry.trusted = true;
        if let Source::File(component) = &entry.source
            && entry.table.enabled != Some(false)
        {
            inside(real, component.clone()).with_context(|| format!("{}:{}", path.display(), entry.line))?;
        }
    }
    Ok(file)
}

fn inside(real: &Workspace, path: PathBuf) -> Result<PathBuf> {
    let target = paths::resolve(&path);
    let is_inside = real.project.holds(&target) || target.starts_with(&real.project.root);
    ensure!(is_inside, "{} leads outside the project, so a fresh clone would lack it", path.display());
    Ok(path)
}

impl Subject {
    /// Where `copy` counts from.
    pub fn folder<'a>(&self, file: &'a CaseFile, real: &'a Workspace) -> &'a Path {
        match self {
            Self::Guest(_) => file.folder(),
            Self::Project(_) => &real.project.root,
        }
    }

    /// Replaces settings one by one. A project's are grouped by guest.
    pub fn lay_over(&self, settings: &mut toml::Table, further: &toml::Table) {
        for (key, value) in further.clone() {
            match (self, settings.get_mut(&key), value) {
                (Self::Project(_), Some(toml::Value::Table(own)), toml::Value::Table(more)) => own.extend(more),
                (_, _, value) => drop(settings.insert(key, value)),
            }
        }
    }

    pub fn config(&self, settings: &toml::Table, pipeline: &mut Pipeline) -> Result<Config> {
        match self {
            Self::Guest(source) => alone(source, settings, pipeline),
            Self::Project(file) => with_settings(file.clone(), settings),
        }
    }

    /// The one guest that a command event is for.
    pub fn addressee(&self, step: &Case, config: &Config) -> Result<Option<String>> {
        if let Some(name) = step.guest.as_ref().filter(|name| config.guests.iter().all(|it| it.name != **name)) {
            return Err(config.unknown_guest(name));
        }
        let is_unaddressed = step.args.is_some() && step.guest.is_none() && matches!(self, Self::Project(_));
        ensure!(!is_unaddressed, "`args` needs `guest`, the name of the guest that they are for");
        Ok(step.guest.clone())
    }
}

fn alone(source: &Source, settings: &toml::Table, pipeline: &mut Pipeline) -> Result<Config> {
    let instance = |grant| Instance::alone(source, Table { settings: settings.clone(), grant, ..Table::default() });
    // If it cannot describe itself, the case reports that.
    let described = pipeline.prepare(&instance(Grant::default()));
    let grant = described.map(|prepared| Grant::asked_by(&prepared.manifest)).unwrap_or_default();
    Ok(Config { guests: vec![instance(grant)], ..Config::default() })
}

fn with_settings(mut file: ConfigFile, settings: &toml::Table) -> Result<Config> {
    for (name, own) in settings {
        let own = own.as_table().with_context(|| format!("a project's settings go by guest: settings.GUEST.{name}"))?;
        if let Some(entry) = file.entries.iter_mut().find(|entry| entry.name == *name) {
            entry.table.settings.extend(own.clone());
            continue;
        }
        let default = standard::named(name).filter(|guest| standard::DEFAULTS.contains(&guest.name));
        let source = Source::Standard(default.with_context(|| format!("`settings` names no guest `{name}`"))?);
        let table = Table { settings: own.clone(), ..Table::default() };
        file.entries.push(Entry { name: name.clone(), line: 1, source, table, trusted: true });
    }
    Ok(Config::combine(vec![file], Vec::new()))
}
