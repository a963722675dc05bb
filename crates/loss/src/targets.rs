//! The paths that a call deletes or overwrites, and whether a file's contents get away first.

use std::path::{Path, PathBuf};

use tenter_facts::{Facts, Touch, Word};

use crate::Ground;
use crate::expand::Expansion;
use crate::replacing::{self, Replacement};
use crate::steps::{self, Deed, Step};
use crate::survey::{Survey, Told};
use crate::transfers::{self, Transfer};

/// A call with more targets and transfers than this gets no credit for its copies.
const FOLLOWED_EVENTS: usize = 2_000;
const FOLLOWED_NAMES: usize = 64;
const SLOW: &str = "looking at all of its files takes too long";

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub command: Option<u32>,
    pub recursive: bool,
    pub replacement: Option<Replacement>,
    /// The command refuses to take anything that git would list as changed or untracked.
    pub only_ignored: bool,
}

pub struct Targets {
    pub all: Vec<Target>,
    transfers: Vec<Transfer>,
}

impl Target {
    pub fn deleted(path: PathBuf, command: Option<u32>) -> Self {
        Self { path, command, recursive: true, replacement: None, only_ignored: false }
    }

    pub fn covers(&self, path: &Path) -> bool {
        if self.recursive { path.starts_with(&self.path) } else { path == self.path }
    }
}

impl Targets {
    pub fn of(steps: &[Step<'_>], facts: &Facts, survey: &mut Survey<'_>) -> Self {
        let shells = Expansion { ground: survey.ground, sees_hidden: false, deadline: survey.deadline };
        let transfers = facts.touches.iter().flat_map(|touch| transfers::of_touch(touch, &shells));
        let transfers = Vec::from_iter(transfers.take(FOLLOWED_EVENTS));
        let mut targets = Self { all: Vec::new(), transfers };
        targets.transfers.retain(|transfer| transfer.can_succeed(facts));
        for step in steps {
            let found = match step.deed {
                Deed::Delete(_, touch) => targets.deleted(touch, facts, &shells),
                Deed::Replace(_, touch) => targets.replaced(touch, facts, &shells),
                _ => continue,
            };
            match found {
                Ok(found) => found.into_iter().for_each(|target| targets.add(target)),
                Err(cause) => survey.loss.note(step.command, Some(cause)),
            }
        }
        targets
    }

    /// What an earlier command moves there is a target too, at the place where it lies now.
    pub fn add(&mut self, target: Target) {
        let first = self.all.len();
        let moves = self.transfers.iter().rev().filter(|it| it.is_moved && it.command < target.command);
        self.all.push(target.clone());
        for transfer in moves {
            let origin = |later: &Target| match transfer.backward(&later.path) {
                Some(path) => Some(Target { path, ..later.clone() }),
                None => later.covers(&transfer.to).then(|| Target::deleted(transfer.from.clone(), later.command)),
            };
            let origins = Vec::from_iter(self.all[first..].iter().take(FOLLOWED_NAMES).filter_map(origin));
            self.all.extend(origins);
        }
    }

    pub fn cover(&self, path: &Path) -> bool {
        self.all.iter().any(|target| target.covers(path))
    }

    /// Whether the call copies or moves the file, before this command destroys it, to a place that lasts.
    pub fn saves(&self, file: &Path, destroyer: Option<u32>, ground: Ground<'_>) -> bool {
        let is_source = |transfer: &Transfer| file.starts_with(&transfer.from);
        if self.all.len() > FOLLOWED_EVENTS || !self.transfers.iter().any(is_source) {
            return false;
        }
        let mut names = vec![file.to_owned()];
        let mut done = None;
        // A transfer comes after its own command has overwritten the target.
        let mut destroy_until = |names: &mut Vec<PathBuf>, until: Option<u32>| {
            let is_due = |command: Option<u32>| done.is_none_or(|done| command > done) && command <= until;
            let due = Vec::from_iter(self.all.iter().filter(|target| is_due(target.command)));
            let is_gone = |name: &Path| (name == file && is_due(destroyer)) || due.iter().any(|it| it.covers(name));
            names.retain(|name| !is_gone(name));
            done = Some(until);
        };
        for transfer in &self.transfers {
            destroy_until(&mut names, transfer.command);
            let further = Vec::from_iter(names.iter().filter_map(|name| transfer.forward(name)).take(FOLLOWED_NAMES));
            names.retain(|name| !(transfer.is_moved && name.starts_with(&transfer.from)));
            names.extend(further);
        }
        destroy_until(&mut names, Some(u32::MAX));
        names.iter().any(|name| !ground.is_fleeting(name))
    }

    fn deleted(&self, touch: &Touch, facts: &Facts, shells: &Expansion<'_>) -> Told<Vec<Target>> {
        let call = steps::invocation(facts, touch.command);
        let wrappers = touch.command.map_or(&[][..], |index| &facts.commands[index as usize].wrappers);
        let is_found = |name: &String| matches!(name.as_str(), "find" | "xargs");
        let sees_hidden = call.is_none_or(|call| is_found(&call.program)) || wrappers.iter().any(is_found);
        let paths = self.paths(touch, &Expansion { sees_hidden, ..*shells })?;
        let of_worktree = call.filter(|call| call.program == "git");
        if of_worktree.is_some() && !paths.iter().all(|path| path.exists()) {
            return Err("git finds that worktree by its name".into());
        }
        let only_ignored = of_worktree.is_some_and(|call| !call.has("--force"));
        let target = |path| Target { recursive: touch.recursive, only_ignored, ..Target::deleted(path, touch.command) };
        Ok(paths.into_iter().map(target).collect())
    }

    fn replaced(&self, touch: &Touch, facts: &Facts, shells: &Expansion<'_>) -> Told<Vec<Target>> {
        if replacing::is_made_from_itself(touch, facts) {
            return Ok(Vec::new());
        }
        let target = |path, replacement| Target {
            recursive: false,
            replacement: Some(replacement),
            ..Target::deleted(path, touch.command)
        };
        let transfers = transfers::of_touch(touch, shells);
        if transfers.is_empty() {
            let replacement = Replacement::of(touch, facts);
            return Ok(self.paths(touch, shells)?.into_iter().map(|path| target(path, replacement.clone())).collect());
        }
        let mut targets = Vec::new();
        let mut pending = Vec::from_iter(transfers.into_iter().map(|it| (it.from, it.to)));
        while let Some((from, to)) = pending.pop() {
            if std::time::Instant::now() > shells.deadline {
                return Err(SLOW.into());
            }
            if from.is_dir() && to.is_dir() && !from.is_symlink() {
                let names = from.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
                pending.extend(names.map(|name| (from.join(&name), to.join(name))));
            } else if from.symlink_metadata().is_ok() || touch.command > Some(0) {
                // An earlier command may still change the source.
                let is_written =
                    facts.touches.iter().any(|it| it.command < touch.command && replacing::writes(it, &from));
                targets.push(target(to, if is_written { Replacement::Unknown } else { Replacement::File(from) }));
            }
        }
        Ok(targets)
    }

    fn paths(&self, touch: &Touch, expansion: &Expansion<'_>) -> Told<Vec<PathBuf>> {
        if !touch.literal || !Path::new(&touch.path).has_root() {
            return Err("its path is known only when the command runs".into());
        }
        let mut paths =
            expansion.of(&Word { text: touch.path.clone(), literal: true, glob: touch.glob }).ok_or(SLOW)?;
        // The shell passes on a pattern that matches nothing, and its folder still decides what can be told.
        if paths.is_empty() {
            paths.push(touch.path.clone().into());
        }
        let arrivals = self.transfers.iter().filter(|it| touch.glob && it.command < touch.command).map(|it| &it.to);
        paths.extend(arrivals.filter(|to| fast_glob::glob_match(&touch.path, tenter_core::paths::text(to))).cloned());
        Ok(paths)
    }
}
