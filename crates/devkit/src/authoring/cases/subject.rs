//! What is under test: one guest alone, or a project's configuration.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::file::{Case, CaseFile};
use tenter_core::config::{Config, ConfigFile, Entry, Grant, Instance, Table};
use tenter_core::guest::{Source, standard};
use tenter_runtime::pipeline::{Pipeline, Prepared};
use tenter_runtime::workspace::Workspace;

pub enum Subject {
    Guest(Source),
    Project {
        /// Marked as trusted. Empty if the project has no configuration.
        own: Box<ConfigFile>,
        /// The one that `--managed-config` names, and those that belong to it.
        managed: Vec<ConfigFile>,
    },
}

impl Subject {
    /// Where `copy` counts from.
    pub fn folder<'a>(&self, file: &'a CaseFile, real: &'a Workspace) -> &'a Path {
        match self {
            Self::Guest(_) => file.folder(),
            Self::Project { .. } => &real.project.root,
        }
    }

    /// Replaces settings one by one. A project's are grouped by guest.
    pub fn lay_over(&self, settings: &mut toml::Table, further: &toml::Table) {
        for (key, value) in further.clone() {
            match (self, settings.get_mut(&key), value) {
                (Self::Project { .. }, Some(toml::Value::Table(own)), toml::Value::Table(more)) => own.extend(more),
                (_, _, value) => drop(settings.insert(key, value)),
            }
        }
    }

    pub fn config(&self, settings: &toml::Table, pipeline: &mut Pipeline) -> Result<Config> {
        match self {
            Self::Guest(source) => alone(source, settings, pipeline),
            Self::Project { own, managed } => with_settings(ConfigFile::clone(own), managed.clone(), settings),
        }
    }

    /// The one guest that a command event is for.
    pub fn addressee(&self, step: &Case, config: &Config) -> Result<Option<String>> {
        if let Some(name) = step.guest.as_ref().filter(|name| config.guests.iter().all(|it| it.name != **name)) {
            return Err(config.unknown_guest(name));
        }
        let is_unaddressed = step.args.is_some() && step.guest.is_none() && matches!(self, Self::Project { .. });
        ensure!(!is_unaddressed, "`args` needs `guest`, the name of the guest that they are for");
        Ok(step.guest.clone())
    }
}

fn alone(source: &Source, settings: &toml::Table, pipeline: &mut Pipeline) -> Result<Config> {
    let mut table = Table { settings: settings.clone().into(), ..Table::default() };
    // If it cannot describe itself, the case reports that.
    if let Ok(Prepared { manifest, .. }) = pipeline.prepare(&Instance::alone(source, table.clone())) {
        table.grant = Grant::asked_by(&manifest);
        table.limits.time_ms = manifest.details.time_ms.unwrap_or(table.limits.time_ms);
        table.limits.memory_mb = manifest.details.memory_mb.unwrap_or(table.limits.memory_mb);
    }
    Ok(Config { guests: vec![Instance::alone(source, table)], ..Config::default() })
}

fn with_settings(mut file: ConfigFile, mut managed: Vec<ConfigFile>, settings: &toml::Table) -> Result<Config> {
    for (name, own) in settings {
        let own = own.as_table().with_context(|| format!("a project's settings go by guest: settings.GUEST.{name}"))?;
        let mut entries = file.entries.iter_mut().chain(managed.iter_mut().flat_map(|managed| &mut managed.entries));
        if let Some(entry) = entries.find(|entry| entry.name == *name) {
            entry.table.settings.extend(own.clone());
            continue;
        }
        let default = standard::default_named(name);
        let source = Source::Standard(default.with_context(|| format!("`settings` names no guest `{name}`"))?);
        let table = Table { settings: own.clone().into(), ..Table::default() };
        file.entries.push(Entry {
            name: name.clone(),
            line: 1,
            source,
            table: Box::new(table),
            trusted: true,
            trusted_digest: None,
        });
    }
    Ok(Config::combine(managed.into_iter().chain([file]).collect(), Vec::new()))
}
