//! Everything that is known before an event is judged: the project, tenter's folders and the configuration.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::audit::{Log, Record};
use crate::managed::{self, Family, Managed};
use crate::pause::{self, Pause};
use crate::sandbox::Caller;
use crate::state::Store;
use crate::view::Secrets;
use tenter_core::cache::Cache;
use tenter_core::config::{Action, Config, ConfigFile, Fault, Layer, Power};
use tenter_core::digest::Digest;
use tenter_core::guest::standard;
use tenter_core::places::{Folders, Places};
use tenter_core::project::{CONFIG, LOCAL_CONFIG, Project};
use tenter_core::trust::Trust;
use tenter_core::{disk, event, paths};
use tenter_facts::{Facts, Scene, ThisMachine};
use tenter_harness::wiring::Locations;
use tenter_loss::Ground;
use tenter_loss::copies::Shelf;

/// `None` if the layer has no file.
type Reading = Result<Option<ConfigFile>, Fault>;

#[derive(Debug)]
pub struct Workspace {
    pub project: Project,
    pub places: Places,
    pub cache: Cache,
    pub store: Store,
    pub config: Config,
    pub managed: Managed,
    /// Those that hold in this project, including any that have run out.
    pub pauses: Vec<Pause>,
}

impl Workspace {
    /// For a command that a person types.
    pub fn here(folders: &Folders) -> Result<Self> {
        let cwd = std::env::current_dir().context("cannot tell the working directory")?;
        Self::find(Project::find(None, &cwd), folders, Caller::Person)
    }

    pub fn open(project_dir: Option<&Path>, cwd: &Path, folders: &Folders) -> Result<Self> {
        Self::find(Project::find(project_dir, cwd), folders, Caller::Hook)
    }

    fn find(project: Project, folders: &Folders, caller: Caller) -> Result<Self> {
        let places = Places::find(folders, &project)?;
        Ok(Self::read(project, Cache::new(places.cache.clone()), places, caller))
    }

    /// One that reads no file: it has this configuration, and nothing is paused.
    pub fn configured(project: Project, places: Places, cache: Cache, config: Config) -> Self {
        let store = Store::new(&places.state, &project.root);
        Self { project, places, cache, store, config, managed: Managed::default(), pauses: Vec::new() }
    }

    pub fn with_config(&self, config: Config) -> Self {
        Self::configured(self.project.clone(), self.places.clone(), self.cache.clone(), config)
    }

    /// The same files read again, with the store for a cache if this account may write it. The system's store is made
    /// only for the system's policy, so that trying a file out leaves nothing behind.
    pub fn for_administrator(&self) -> Self {
        let (places, folder) = (self.places.clone(), self.places.store());
        if places.named_store.is_some() || places.named_managed().is_none() {
            let _ = disk::create_shared_dir(folder);
        }
        let store = Cache::shared(folder).filter(|_| tempfile::tempfile_in(folder).is_ok());
        let cache = store.unwrap_or_else(|| Cache::new(places.cache.clone()));
        Self::read(self.project.clone(), cache, places, Caller::Person)
    }

    fn read(project: Project, cache: Cache, places: Places, caller: Caller) -> Self {
        let mut workspace = Self::configured(project, places, cache, Config::default());
        workspace.read_config(caller);
        if !workspace.config.ceiling.forbids(Power::Pause) {
            workspace.pauses = pause::read(&workspace.places.state);
            workspace.pauses.retain(|pause| pause.holds_in(&workspace.project.anchor));
        }
        workspace
    }

    pub fn locations(&self) -> Locations<'_> {
        Locations { project: &self.project, places: &self.places }
    }

    pub fn trust(&self) -> Trust {
        Trust::new(&self.places.state, &self.project)
    }

    /// Whether the action's file is trusted, and also the project if the action needs that.
    pub fn lets_run(&self, action: &Action) -> bool {
        action.trusted && (!action.needs_trusted_project() || self.trusts_code_for(action))
    }

    /// An action of the project's own does not wait for the project's other file.
    pub fn trusts_code_for(&self, action: &Action) -> bool {
        let has_fault = self.config.faults.iter().any(|fault| fault.layer.needs_trust());
        let is_unchanged = !has_fault && self.config.files.iter().all(|file| file.trusted);
        (action.layer.needs_trust() || is_unchanged) && self.trust().covers_code()
    }

    pub fn log(&self) -> Log {
        Log::new(&self.places.state, &self.config)
    }

    /// Puts on record what a person's command did.
    pub fn note_loosening(&self, command: &str, what: &str) {
        self.log().note(&Record::of_person(command, &self.project.root, what));
    }

    pub fn is_paused(&self, guest: &str, layer: Layer, now: u64) -> bool {
        self.pauses.iter().any(|pause| pause.covers(guest, layer, now))
    }

    /// In words, for each pause that holds now.
    pub fn current_pauses(&self) -> Vec<String> {
        let now = event::now();
        self.pauses.iter().filter(|pause| pause.holds_at(now)).map(ToString::to_string).collect()
    }

    /// The files below the managed layer, highest first.
    pub fn config_paths(&self) -> [(Layer, PathBuf); 3] {
        [
            (Layer::User, self.places.user_config()),
            (Layer::Project, self.project.config_file(CONFIG)),
            (Layer::Local, self.project.config_file(LOCAL_CONFIG)),
        ]
    }

    fn read_config(&mut self, caller: Caller) {
        let families = Vec::from_iter(self.places.managed.iter().map(|head| Family::read(head)));
        if !self.cache.is_shared() && families.iter().any(|family| !family.texts.is_empty()) {
            self.cache.draw_on(Cache::shared(self.places.store()));
        }
        let paths = self.config_paths();
        let texts = Vec::from_iter(paths.iter().map(|(layer, path)| ConfigFile::read_text(*layer, path)));
        let managed_texts = families.iter().flat_map(|family| &family.texts).flat_map(|(_, text)| text);
        self.cache.open_bundle(self.bundle_key(managed_texts.chain(texts.iter().flatten().flatten())));
        let (managed, mut files, mut faults) = managed::choose(families, self, caller);
        for ((layer, path), text) in paths.iter().zip(texts) {
            let parse = |text| ConfigFile::parse_with_cache(*layer, path, text, &self.cache);
            let read = text.and_then(|text| text.map(parse).transpose());
            match self.apply_trust(*layer, path, read) {
                Ok(file) => files.extend(file),
                Err(fault) => faults.push(fault),
            }
        }
        (self.managed, self.config) = (managed, Config::combine(files, faults));
    }

    /// It changes with the configuration and with the standard guests, so that no event loads the records of old ones.
    fn bundle_key<'a>(&'a self, texts: impl Iterator<Item = &'a String>) -> Digest {
        let mut parts = vec![self.project.root.as_os_str().as_encoded_bytes()];
        parts.extend(texts.map(String::as_bytes));
        parts.extend(standard::all().iter().map(|guest| guest.digest.0.as_slice()));
        Digest::of_parts(parts)
    }

    pub fn read_layer(&self, layer: Layer, path: &Path) -> Reading {
        self.apply_trust(layer, path, ConfigFile::read(layer, path))
    }

    fn apply_trust(&self, layer: Layer, path: &Path, mut read: Reading) -> Reading {
        if !layer.needs_trust() || matches!(read, Ok(None)) {
            return read;
        }
        if let Ok(Some(file)) = &mut read {
            self.trust().apply(file, &self.cache);
            if file.trusted {
                return read;
            }
        }
        // Even the error would quote from a file that the repository has no business reading.
        if !self.project.holds(&paths::resolve(path)) {
            return Err(Fault::of_file(layer, path, "it is a link out of the project, which needs `tenter trust`"));
        }
        read
    }

    /// `cwd` is resolved.
    pub fn facts_of(&self, action: &tenter_facts::Action, cwd: &Path) -> Result<Facts, String> {
        let Self { project, places, config, .. } = self;
        let (home, temp, roots, wrappers) = (&places.home, &places.temp, &project.roots, &config.wrappers);
        tenter_facts::of(action, Scene { cwd, home, temp, roots, wrappers, machine: &ThisMachine })
    }

    pub fn with_ground<T>(&self, work: impl FnOnce(Ground<'_>) -> T) -> T {
        let Self { project, places, config, .. } = self;
        let is_secret = |path: &Path| {
            Secrets::new(&project.root, places, config, None).hides_file(&project.root, &paths::text(path))
        };
        work(Ground { project, places, agent_notes: &|| self.place("agent-notes"), is_secret: &is_secret })
    }

    pub fn shelf(&self) -> Shelf {
        Shelf::new(&self.places.state)
    }
}
