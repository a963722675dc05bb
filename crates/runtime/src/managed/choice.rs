//! Choosing, for each managed file, between what it holds now and its last good version.

use std::path::{Path, PathBuf};

use super::files::{Family, with_included};
use super::last_good::{Shelf, Version, Versions};
use super::{Managed, Setback};
use crate::pipeline::Pipeline;
use crate::sandbox::Caller;
use crate::signing::Signers;
use crate::workspace::Workspace;
use tenter_core::config::{Ceiling, Config, ConfigFile, Fault, Layer};
use tenter_core::{paths, places};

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
    choice.finish()
}

impl Choice<'_> {
    fn take_in(&mut self, Family { head, mut texts, absence }: Family) {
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
        // A folder that cannot be listed hides the files that were in it.
        let hidden = Vec::from_iter(versions.keys().map(PathBuf::from).filter(|file| places::is_drop_in(file)));
        if let Some((_, fault)) = texts.pop_if(|(path, _)| *path == places::drop_ins(&head) && !hidden.is_empty()) {
            texts.extend(hidden.into_iter().map(|file| (file, fault.clone())));
        }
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
                let version = Version::of(&in_force[0], &self.workspace.cache);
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
            if let Err(error) = Signers::of(&Ceiling::of(&candidate.in_force)) {
                return Some((index, format!("{}: {error:#}", candidate.path.display())));
            }
        }
        let files = self.candidates.iter().flat_map(|candidate| candidate.in_force.clone()).collect();
        let unfit = Pipeline::unfit_guests(self.workspace.with_config(Config::combine(files, Vec::new())), caller);
        unfit.into_iter().find_map(|(guest, cause)| {
            let table = guest.location?.file;
            let own = changed().find(|(_, it)| it.in_force.iter().any(|file| file.path == table));
            // New signers can rule out a guest of a file that has not changed.
            let signers = changed().find(|(_, it)| !Ceiling::of(&it.in_force).signers.is_empty());
            Some((own.or(signers)?.0, format!("{}: {cause}", guest.name)))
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
            // A new file beside good ones is left out.
            None => versions.keys().any(|file| Path::new(file).exists()).then(Vec::new),
        };
        let Some(restored) = restored else { return false };
        *in_force = restored;
        self.managed.setbacks.push(Setback { file: path.clone(), cause, has_earlier_version: earlier.is_some() });
        true
    }

    fn finish(mut self) -> (Managed, Vec<ConfigFile>, Vec<Fault>) {
        for (family, (shelf, earlier)) in self.earlier.into_iter().enumerate() {
            let (mut versions, mut is_whole) = (Versions::new(), true);
            for Candidate { path, state, .. } in self.candidates.iter().filter(|it| it.family == family) {
                let name = paths::text(path);
                let version = if let State::Changed(version) = state { Some(version) } else { earlier.get(&name) };
                versions.extend(version.map(|version| (name, version.clone())));
                is_whole &= !matches!(state, State::Broken) || self.managed.setbacks.iter().any(|it| it.file == *path);
            }
            // What the store holds is the administrator's choice.
            let may_write = !shelf.is_shared() || self.workspace.cache.is_shared();
            if is_whole && may_write && versions != earlier {
                self.managed.updates.push((shelf, versions));
            }
        }
        (self.managed, self.candidates.into_iter().flat_map(|candidate| candidate.in_force).collect(), self.faults)
    }
}
