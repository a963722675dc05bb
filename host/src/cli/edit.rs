//! What `init`, `add`, `remove` and `override` share: one configuration file, changed safely and with its trust.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::output::{self, say};
use tenter_core::config::{ConfigFile, Draft, Entry, Instance, Layer, Location, lines};
use tenter_core::digest::Digest;
use tenter_core::guest::{Manifest, standard};
use tenter_core::project::{CONFIG, LOCAL_CONFIG};
use tenter_core::trust::Content;
use tenter_core::{disk, paths, places};
use tenter_runtime::managed;
use tenter_runtime::pipeline::{Pipeline, Prepared};
use tenter_runtime::workspace::Workspace;

/// The file to change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Scope {
    /// .tenter/config.toml, shared with the team
    Project,
    /// .tenter/config.local.toml, not committed
    Local,
    /// Your own, for every project
    User,
    /// The administrator's, for every account; with --managed-config, that file
    Managed,
}

impl Scope {
    /// The one chosen; else the lowest file that has a table for this guest; else the project's, for a default guard.
    pub fn for_guest(guest: &str, chosen: Option<Self>, workspace: &Workspace) -> Result<Self> {
        let config = &workspace.config;
        if chosen == Some(Self::Managed) {
            ensure_in_managed_file(guest, workspace)?;
        }
        let holder = config.files.iter().rfind(|file| file.entry(guest).is_some());
        let own = holder.and_then(|file| Self::of(file.layer));
        match (chosen.or(own), holder) {
            (Some(scope), _) => Ok(scope),
            (None, Some(managed)) => {
                bail!("`{guest}` is set by {}, which only its owner may change", managed.path.display())
            }
            (None, None) if standard::is_default(guest) => Ok(Self::Project),
            (None, None) => Err(config.unknown_guest(guest)),
        }
    }

    /// `None` for a layer that is not the person's to change.
    pub fn of(layer: Layer) -> Option<Self> {
        [Self::Project, Self::Local, Self::User].into_iter().find(|scope| scope.layer() == layer)
    }

    pub fn path(self, workspace: &Workspace) -> PathBuf {
        match self {
            Self::Project => workspace.project.config_file(CONFIG),
            Self::Local => workspace.project.config_file(LOCAL_CONFIG),
            Self::User => workspace.places.user_config(),
            Self::Managed => workspace.places.chosen_managed().to_owned(),
        }
    }

    pub fn layer(self) -> Layer {
        match self {
            Self::Project => Layer::Project,
            Self::Local => Layer::Local,
            Self::User => Layer::User,
            Self::Managed => Layer::Managed,
        }
    }
}

pub struct Edit {
    pub path: PathBuf,
    pub draft: Draft,
    layer: Layer,
    before: Option<ConfigFile>,
    _lock: File,
}

impl Edit {
    pub fn open(scope: Scope, workspace: &Workspace) -> Result<Self> {
        let lock = disk::lock(&workspace.places.state.join("edit.lock"), Duration::from_secs(60))?;
        let path = scope.path(workspace);
        let before = workspace.read_layer(scope.layer(), &path).context("correct the configuration first")?;
        if scope.layer().needs_trust() && before.is_none() {
            ensure_in_project(&path, workspace)?;
        }
        let draft = Draft::new(before.as_ref().map_or("", |file| &file.text))?;
        Ok(Self { path, draft, layer: scope.layer(), before, _lock: lock })
    }

    /// Whether what is saved will be trusted as a whole.
    pub fn is_trusted(&self) -> bool {
        self.before.as_ref().is_none_or(|before| before.trusted)
    }

    pub fn existing(&self, guest: &str) -> Option<&Entry> {
        self.before.as_ref()?.entry(guest)
    }

    /// Has the guest look at its table as it now stands.
    pub fn try_out(&self, guest: &str, pipeline: &mut Pipeline) -> Result<(Instance, Prepared)> {
        let file = self.parsed()?;
        let instance = match file.entry(guest) {
            Some(entry) => Instance::on_trial(entry, &file).under(&pipeline.workspace.config.ceiling),
            None => Instance::default_guard(standard::default_named(guest).context("the guest has no table")?),
        };
        let prepared = pipeline.prepare(&instance).map_err(anyhow::Error::msg).context(guest.to_owned())?;
        Ok((instance, prepared))
    }

    /// Fails if a grant, a setting or an exception in the guest's table can have no effect.
    pub fn refuse_flaws(&self, instance: &Instance, manifest: &Manifest, pipeline: &mut Pipeline) -> Result<()> {
        let (file, name) = (self.parsed()?, &instance.name);
        if let Some(cut) = instance.over_ceiling(manifest) {
            bail!("{name} {cut}; nothing was changed");
        }
        let at = |key: Option<String>| Location {
            file: self.path.clone(),
            line: key.and_then(|key| lines::line_of_key(&file.text, name, &key)),
        };
        let settings = manifest.details.flaws.iter();
        let mut flaws = Vec::from_iter(settings.map(|flaw| format!("{}: {flaw}", at(lines::key_of_message(flaw)))));
        let mut guests = pipeline.workspace.config.guests.clone();
        guests.retain(|other| other.name == *name && other.layer != instance.layer);
        guests.push(instance.clone());
        for exception in file.exceptions.iter().filter(|exception| exception.guest == *name) {
            let place = at(Some(format!("except[{}]", exception.index)));
            let flaw = pipeline.flaw_of(exception, &guests);
            flaws.extend(flaw.map(|flaw| format!("{place}: this exception has no effect: {flaw}")));
        }
        ensure!(flaws.is_empty(), "{}\nNothing was changed.", flaws.join("\n"));
        Ok(())
    }

    /// A table with nothing but exceptions runs no guest, so one that is to run must say so.
    pub fn enable_if_needed(&mut self, guest: &str) -> Result<()> {
        if standard::is_default(guest) || self.parsed()?.entry(guest).is_some() {
            return Ok(());
        }
        self.draft.set(guest, &["enabled"], true)
    }

    /// Likewise, if the file ran the guest before this edit.
    pub fn keep_running(&mut self, guest: &str) -> Result<()> {
        if self.existing(guest).is_some() { self.enable_if_needed(guest) } else { Ok(()) }
    }

    pub fn show_change(&self) {
        output::diff(&self.path, self.before.as_ref().map(|before| before.text.as_str()), Some(&self.draft.text()));
    }

    /// What the person wrote is trusted. Whatever else an untrusted file holds stays as it was.
    pub fn save(self, guests: &[&str], pipeline: &mut Pipeline) -> Result<()> {
        let (file, workspace) = (self.parsed()?, pipeline.workspace.clone());
        let was_harmless =
            |entry: &Entry| entry.trusted || self.before.as_ref().is_some_and(|it| !loosens(entry, it, pipeline));
        let mut exceptions = self.before.iter().flat_map(|before| &before.exceptions);
        let has_strangers_exception = exceptions.any(|exception| {
            guests.contains(&exception.guest.as_str()) && !self.existing(&exception.guest).is_some_and(|it| it.trusted)
        });
        let are_own_tables =
            !has_strangers_exception && guests.iter().filter_map(|guest| self.existing(guest)).all(was_harmless);
        self.write(&self.path, file.text.as_bytes())?;
        let tables = if guests.is_empty() { String::new() } else { format!(" for {}", guests.join(", ")) };
        workspace.note_loosening(
            "edit",
            &format!("Changed {}{tables}, now sha256 {}.", self.path.display(), Digest::of(&file.text)),
        );
        if self.layer == Layer::Managed {
            return super::fetch::stock_store(&workspace);
        }
        if !self.layer.needs_trust() {
            return Ok(());
        }
        if self.before.is_none() {
            ignore_local_file(&self.path)?;
        }
        let has_new_action = file.actions.len() > self.before.as_ref().map_or(0, |before| before.actions.len());
        if self.is_trusted() {
            // Whoever adds an action to a project means it to run there.
            if has_new_action {
                workspace.trust().accept_code()?;
            }
            return workspace.trust().accept(&file, Content::of(&file, &workspace.cache));
        }
        if has_new_action {
            say!("None of the actions in this file runs until you trust it.");
        }
        if are_own_tables {
            for guest in guests {
                workspace.trust().accept_table(&file, guest, &workspace.cache)?;
            }
        }
        let rest = if are_own_tables { "The rest of this file" } else { "This table" };
        say!("{rest} is not trusted, so it can only add restrictions. `tenter trust` reviews it.");
        Ok(())
    }

    /// Writes this file, or one that belongs to it. Every account must be able to read a new managed one.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let is_for_all = self.layer == Layer::Managed && path.symlink_metadata().is_err();
        let written = if is_for_all { disk::write_shared(path, bytes) } else { disk::write_users(path, bytes) };
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn parsed(&self) -> Result<ConfigFile> {
        let parsed = ConfigFile::parse(self.layer, &self.path, self.draft.text());
        parsed.map_err(|fault| anyhow::anyhow!("{}; nothing was changed", fault.message))
    }
}

/// A second table in the managed file would run beside the first, and change nothing of it.
fn ensure_in_managed_file(guest: &str, workspace: &Workspace) -> Result<()> {
    let head = workspace.places.chosen_managed();
    let belongs = |file: &&ConfigFile| {
        file.path == head || file.path.starts_with(places::drop_ins(head)) || managed::is_included(file)
    };
    match workspace.config.files.iter().filter(belongs).find(|file| file.entry(guest).is_some()) {
        Some(file) if managed::is_included(file) => {
            bail!("`{guest}` is set by a published policy; change that, and push it again")
        }
        Some(file) if file.path != head => bail!("`{guest}` is set by {}; change it in that file", file.path.display()),
        _ => Ok(()),
    }
}

/// A repository can hold a link to any folder, and must not choose where tenter creates a file.
pub fn ensure_in_project(path: &Path, workspace: &Workspace) -> Result<()> {
    let real = paths::resolve(path);
    ensure!(
        workspace.project.encloses(&real),
        "{} leads out of the project, to {}, so it was not created; remove the link, or create the file yourself",
        path.display(),
        real.display()
    );
    Ok(())
}

/// Whether trusting this table would give it anything.
fn loosens(entry: &Entry, file: &ConfigFile, pipeline: &mut Pipeline) -> bool {
    let instance = Instance::of_entry(entry, file);
    entry.may_loosen_a_default() || pipeline.prepare(&instance).map_or(true, |it| instance.is_held_back(&it.manifest))
}

fn ignore_local_file(config: &Path) -> Result<()> {
    let file = config.with_file_name(".gitignore");
    if file.symlink_metadata().is_err() {
        let local = Path::new(LOCAL_CONFIG).file_name().unwrap_or_default().display();
        disk::write_users(&file, format!("{local}\n").as_bytes())?;
    }
    Ok(())
}
