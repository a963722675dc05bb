//! Choosing, for each managed file, between what it holds now and its last good version.

use std::path::PathBuf;

use super::files::{Family, with_included};
use super::last_good::{Shelf, Version, Versions};
use super::{Managed, Setback};
use crate::pipeline::Pipeline;
use crate::sandbox::Caller;
use crate::signing::Signers;
use crate::workspace::Workspace;
use tenter_core::config::{Ceiling, Config, ConfigFile, Fault, Layer};
use tenter_core::paths;

/// One file on its way into force.
struct Candidate {
    family: usize,
    path: PathBuf,
    /// With the policies that it includes.
    in_force: Vec<ConfigFile>,
    state: State,
}

enum State {
    Unchanged,
    Changed(Version),
    Broken,
}

/// The last good policy of each family, and what has become of the files.
struct Choice<'a> {
    workspace: &'a Workspace,
    earlier: Vec<(Shelf, Versions)>,
    candidates: Vec<Candidate>,
    managed: Managed,
    faults: Vec<Fault>,
}

/// Gives the files that are in force too, and the faults for which nothing stands in.
pub fn choose(families: Vec<Family>, workspace: &Workspace, caller: Caller) -> (Managed, Vec<ConfigFile>, Vec<Fault>) {
    let (earlier, candidates, managed, faults) = Default::default();
    let mut choice = Choice { workspace, earlier, candidates, managed, faults };
    families.into_iter().for_each(|family| choice.take_in(family));
    while let Some((index, cause)) = choice.first_unfit(caller) {
        // With nothing to fall back on, the file's other guests still run, and the unfit one fails by itself.
        choice.fall_back(index, cause);
    }
    choice.keep_renamed();
    choice.finish()
}

impl Choice<'_> {
    fn take_in(&mut self, Family { head, texts, absence }: Family) {
        let Workspace { cache, places, .. } = self.workspace;
        self.faults.extend(absence);
        let (shared, own) = (Shelf::new(places.store(), true, &head), Shelf::new(&places.state, false, &head));
        if texts.is_empty() {
            return self.managed.deserted.extend([shared, own]);
        }
        let stored = if cache.is_shared() || cache.store().is_some() { shared.versions() } else { Versions::new() };
        let (shelf, versions) = match cache.is_shared() || !stored.is_empty() {
            true => (shared, stored),
            false => {
                let versions = own.versions();
                (own, versions)
            }
        };
        self.managed.vouched.extend(versions.values().flat_map(|version| &version.pins));
        self.earlier.push((shelf, versions));
        for (path, text) in texts {
            let parsed = text.and_then(|text| ConfigFile::parse_with_cache(Layer::Managed, &path, text, cache));
            self.add(path, parsed.and_then(|file| with_included(file, cache)));
        }
    }

    fn add(&mut self, path: PathBuf, read: Result<Vec<ConfigFile>, Fault>) {
        let (family, index) = (self.earlier.len() - 1, self.candidates.len());
        self.managed.files.push(path.clone());
        match read {
            Ok(in_force) => {
                let version = Version::of(&in_force, &self.workspace.cache);
                let is_known = self.earlier[family].1.get(&paths::text(&path)) == Some(&version);
                let state = if is_known { State::Unchanged } else { State::Changed(version) };
                self.candidates.push(Candidate { family, path, in_force, state });
            }
            Err(fault) => {
                self.candidates.push(Candidate { family, path, in_force: Vec::new(), state: State::Unchanged });
                if !self.fall_back(index, fault.to_string()) {
                    self.faults.push(fault);
                }
            }
        }
    }

    /// A changed file that cannot take effect beside the others, and why.
    fn first_unfit(&self, caller: Caller) -> Option<(usize, String)> {
        let changed = || self.candidates.iter().enumerate().filter(|(_, it)| matches!(it.state, State::Changed(_)));
        changed().next()?;
        for (index, candidate) in changed() {
            if let Err(error) = Signers::check(&Ceiling::of(&candidate.in_force)) {
                return Some((index, format!("{}: {error:#}", candidate.path.display())));
            }
        }
        let files = self.candidates.iter().flat_map(|candidate| candidate.in_force.clone()).collect();
        let mut trial = self.workspace.with_config(Config::combine(files, Vec::new()));
        trial.managed.vouched.clone_from(&self.managed.vouched);
        Pipeline::unfit_guests(trial, caller).into_iter().find_map(|(guest, cause)| {
            let table = guest.location?.file;
            let (index, _) = changed().find(|(_, it)| it.in_force.iter().any(|file| file.path == table))?;
            Some((index, format!("{}: {cause}", guest.name)))
        })
    }

    /// Whether the last good policy stands in for the file.
    fn fall_back(&mut self, index: usize, cause: String) -> bool {
        let Candidate { family, path, in_force, state } = &mut self.candidates[index];
        let (shelf, versions) = &self.earlier[*family];
        *state = State::Broken;
        let earlier = versions.get(&paths::text(path));
        let restored = match earlier {
            Some(version) => shelf.restore(path, version, &self.workspace.cache).ok(),
            // The last good policy did without this file.
            None => (!versions.is_empty()).then(Vec::new),
        };
        let Some(restored) = restored else { return false };
        *in_force = restored;
        self.managed.setbacks.push(Setback { file: path.clone(), cause, has_earlier_version: earlier.is_some() });
        true
    }

    /// A file that is left out may be an old one under a new name, or a folder that hides the old ones. So while there is
    /// such a file, those that have gone stay in force.
    fn keep_renamed(&mut self) {
        for (family, (shelf, versions)) in self.earlier.iter().enumerate() {
            let is_left_out =
                |it: &Candidate| matches!(it.state, State::Broken) && !versions.contains_key(&paths::text(&it.path));
            if !self.candidates.iter().any(|it| it.family == family && is_left_out(it)) {
                continue;
            }
            for (name, version) in versions {
                let path = PathBuf::from(name);
                if self.candidates.iter().all(|candidate| paths::text(&candidate.path) != *name)
                    && let Ok(in_force) = shelf.restore(&path, version, &self.workspace.cache)
                {
                    self.candidates.push(Candidate { family, path, in_force, state: State::Unchanged });
                }
            }
        }
    }

    fn finish(mut self) -> (Managed, Vec<ConfigFile>, Vec<Fault>) {
        for (family, (shelf, earlier)) in self.earlier.into_iter().enumerate() {
            let (mut versions, mut is_whole) = (Versions::new(), true);
            for Candidate { path, state, .. } in self.candidates.iter().filter(|it| it.family == family) {
                let name = paths::text(path);
                let version = match state {
                    // A copy that has only just begun, or has failed, leaves an empty file.
                    State::Changed(version) if !version.is_empty() => Some(version),
                    _ => earlier.get(&name),
                };
                versions.extend(version.map(|version| (name, version.clone())));
                is_whole &= !matches!(state, State::Broken) || self.managed.setbacks.iter().any(|it| it.file == *path);
            }
            if !is_whole || versions == earlier {
                continue;
            }
            // What the store holds is the administrator's choice.
            if shelf.is_shared() && !self.workspace.cache.is_shared() {
                self.managed.is_ahead_of_store = true;
            } else {
                self.managed.updates.push((shelf, versions));
            }
        }
        (self.managed, self.candidates.into_iter().flat_map(|candidate| candidate.in_force).collect(), self.faults)
    }
}
