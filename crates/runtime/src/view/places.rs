//! What a guest is told of where things are: its project's paths, and the places that guards protect or leave free.

use std::path::{Path, PathBuf};

use crate::signing::Signature;
use crate::workspace::Workspace;
use tenter_core::guest::Source;
use tenter_core::paths;
use tenter_core::places::{self, Places};
use tenter_core::project::{CONFIG, LOCAL_CONFIG};
use tenter_harness as harness;

impl Workspace {
    /// What `project.resolve` gives a guest.
    pub fn resolve(&self, path: &str) -> String {
        if cfg!(unix) && paths::windows::has_drive(path) {
            return paths::windows::plain(path);
        }
        paths::text(&self.project.resolve(&self.places.expand(&self.project.root, Path::new(path))))
    }

    /// The paths that `project.place` gives a guest.
    pub fn place(&self, name: &str) -> Vec<PathBuf> {
        // Every guest asks this, so it costs no system call.
        if name == "any-case" {
            return if paths::IGNORES_CASE { self.project.roots.clone() } else { Vec::new() };
        }
        let places = match name {
            "home" => vec![self.places.home.clone()],
            "temp" => vec![self.places.temp.clone(), "/tmp".into(), "/var/tmp".into()],
            "tenter" => self.own_files(),
            "wiring" => harness::settings_files(&self.places.home, self.project.config_roots()),
            "agent-notes" => self.agent_notes(),
            "worktrees" => self.project.roots.clone(),
            _ => Vec::new(),
        };
        // A file that is a link is changed by replacing the link, as well as by writing through it.
        let mut resolver = paths::Resolver::default();
        let mut both = Vec::from_iter(places.iter().flat_map(|it| [resolver.resolve_folder(it), resolver.resolve(it)]));
        both.dedup_by(|one, next| one.as_os_str() == next.as_os_str());
        both
    }

    /// Guards leave these free, so a link must not make one stand for the project's own files.
    fn agent_notes(&self) -> Vec<PathBuf> {
        let roots = &self.project.roots;
        let mut places = harness::note_places(&self.places.home, roots);
        places.retain(|place| {
            let real = paths::resolve(place);
            real == *place || !roots.iter().any(|root| real.starts_with(root) || root.starts_with(&real))
        });
        places
    }

    fn own_files(&self) -> Vec<PathBuf> {
        let Places { config, cache, state, managed, .. } = &self.places;
        let mut files = vec![config.clone(), self.places.user_config(), cache.clone(), state.clone()];
        files.extend_from_slice(managed);
        files.extend(managed.first().and_then(|system| system.parent()).map(Path::to_owned));
        if !self.managed.files.is_empty() {
            files.extend(managed.iter().map(|head| places::drop_ins(head)).chain([self.places.store().to_owned()]));
            files.extend(self.config.ceiling.signers.iter().flatten().cloned());
        }
        for root in self.project.config_roots() {
            files.extend([CONFIG, LOCAL_CONFIG, ".tenter/guests"].map(|name| root.join(name)));
        }
        for guest in &self.config.guests {
            let Source::File(path) = &guest.source else { continue };
            files.push(path.clone());
            if self.config.ceiling.needs_signature(&guest.source, guest.layer) {
                files.extend(Signature::places_beside(path));
            }
        }
        files.extend(std::env::current_exe());
        files
    }
}
