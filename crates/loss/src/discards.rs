//! What git's own commands throw away of the working files and the index.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::{ByteSlice, ByteVec};
use tenter_core::paths;
use tenter_disposable::{self as disposable, Sign};
use tenter_facts::Facts;

use crate::content;
use crate::copies::Item;
use crate::listings::{Changed, State};
use crate::repository::Repository;
use crate::steps::{Discard, Revision};
use crate::survey::{Stake, Survey, Told, cause};
use crate::targets::{Target, Targets};
use crate::{Kind, Part};

/// A discard whose revision is known.
struct Resolved<'a> {
    repository: &'a Rc<Repository>,
    command: Option<u32>,
    working_files: bool,
    index: bool,
}

impl Survey<'_> {
    pub fn discard(&mut self, folder: &Path, discard: &Discard, command: Option<u32>, targets: &Targets) -> Told<()> {
        let repository = self.repository_at(folder)?;
        self.check_commit(&repository, command)?;
        let first_word = discard.pathspecs.first().filter(|_| discard.from == Revision::FirstWord);
        let is_commit = |word: &&String| repository.id_of(&format!("{word}^{{commit}}")).is_ok_and(|id| id.is_some());
        let (from, pathspecs) = match (&discard.from, first_word.filter(is_commit)) {
            // It only changes the branch, and git refuses to where that would lose an edit.
            (_, Some(_)) if discard.pathspecs.len() == 1 && discard.overlays => return Ok(()),
            (_, Some(word)) => (Some(word), &discard.pathspecs[1..]),
            (Revision::Named(name), _) => (Some(name), &discard.pathspecs[..]),
            _ => (None, &discard.pathspecs[..]),
        };
        let index = discard.index && (from.is_some() || discard.from != Revision::FirstWord);
        let resolved = Resolved { repository: &repository, command, working_files: discard.working_files, index };

        // Another revision may have a file that is untracked now.
        let pathspecs = Vec::from_iter(pathspecs.iter().map(OsString::from));
        let mut changed = repository.status(folder, &pathspecs, from.is_some()).map_err(cause)?;
        changed.retain(|file| !self.is_by_product(file));
        let in_revision =
            |from: &String, file: &Changed| [from.as_bytes(), b":", &repository.name_of(&file.path)].concat();
        let names =
            Vec::from_iter(from.into_iter().flat_map(|from| changed.iter().map(|file| in_revision(from, file))));
        let mut coming = repository.ids_of(&names).map_err(cause)?.into_iter();
        for file in changed {
            let coming = coming.next().flatten();
            let is_untracked = matches!(file.state, State::Untracked | State::Ignored);
            let is_left_alone = from.is_some() && coming.is_none() && (discard.overlays || is_untracked);
            if !is_left_alone {
                self.discard_file(file, coming, &resolved, targets);
            }
        }
        Ok(())
    }

    fn discard_file(&mut self, file: Changed, coming: Option<String>, how: &Resolved<'_>, targets: &Targets) {
        let Changed { path, state, committed, indexed, index_mode } = file;
        let (kind, is_staged, is_edited) = match state {
            State::Tracked { is_staged, is_edited } => (Kind::Edits, is_staged, is_edited),
            State::Conflicted => (Kind::Edits, false, true),
            State::Untracked => (Kind::Untracked, false, true),
            State::Ignored => (Kind::Ignored, false, true),
        };
        let mut held =
            Vec::from_iter([indexed.clone().filter(|_| !how.index), committed, coming].into_iter().flatten());
        let top = how.repository.top().to_owned();
        let entry = indexed.filter(|id| how.index && is_staged && !held.contains(id));
        let mut staged = entry.map(|id| Item::Staged { top, path: path.clone(), mode: index_mode, id });
        if let Some(item) = staged.take_if(|_| is_edited) {
            self.lose_staged(item, how);
        }
        // Once the index no longer holds a file, a plain delete in the same call loses it.
        let is_gone = how.working_files || (staged.is_some() && targets.cover(&path));
        if is_gone && (is_edited || staged.is_some()) && path.symlink_metadata().is_ok_and(|it| content::has_any(&it)) {
            held.dedup();
            let stake = Stake { held, staged, ..Stake::new(kind, how.command, Some(how.repository.clone())) };
            self.stakes.entry(path).or_insert(stake);
        }
    }

    fn lose_staged(&mut self, item: Item, how: &Resolved<'_>) {
        let Item::Staged { path, id, .. } = &item else { return };
        let older = self.ages.is_older_content(how.repository, path, Some(id));
        if older && self.history(how.repository).is_ok_and(|held| held.contains_key(id)) {
            return;
        }
        let (name, path) = (self.ground.shown(path), Some(path.clone()));
        let (command, items) = (how.command, vec![item]);
        self.loss.parts.push(Part {
            kind: Kind::Staged,
            name,
            path,
            count: 1,
            older,
            overwritten: false,
            command,
            items,
        });
    }

    /// A name does not make a tracked file a by-product, unless a tool is known to write it.
    fn is_by_product(&self, Changed { path, state, .. }: &Changed) -> bool {
        match state {
            State::Ignored => self.ground.sign(path).is_some() || path.is_dir(),
            State::Untracked => self.ground.sign(path) == Some(Sign::Sure),
            _ => {
                path.file_name().is_some_and(|name| disposable::is_lock_file(&name.to_string_lossy()))
                    || path.parent().and_then(|folder| self.ground.folder_sign(folder)) == Some(Sign::Sure)
            }
        }
    }

    /// Git itself lists what it would take, which may be more than its operands name.
    pub fn clean(&mut self, folder: &Path, words: &[String], command: Option<u32>, targets: &mut Targets) -> Told<()> {
        let repository = self.repository_at(folder)?;
        self.check_commit(&repository, command)?;
        let listed = repository.ask_in(folder, words).map_err(cause)?;
        for name in listed.lines().filter_map(|line| line.strip_prefix(b"Would remove ")) {
            targets.add(Target::deleted(paths::tidy(&folder.join(unquoted(name))), command));
        }
        Ok(())
    }

    /// Where an earlier command may bring anything within a git command's reach, all uncommitted work is worth a copy.
    pub fn take_precautions(&mut self, folder: &Path, facts: &Facts) -> Told<()> {
        if !self.loss.precautions.is_empty() || self.ground.is_fleeting(folder) {
            return Ok(());
        }
        let repository = self.repository_at(folder)?;
        if facts.invocations.iter().any(|call| call.program == "git" && call.subcommand() == "pop") {
            let stashes = repository.stashes().map_err(cause)?;
            self.loss.precautions.extend(stashes.iter().rev().map(|stash| stash.item(&repository)));
        }
        let mut changed = repository.status(repository.top(), &[], true).map_err(cause)?;
        changed.retain(|file| file.state != State::Ignored && !self.is_by_product(file) && file.path.is_file());
        self.loss.precautions.extend(changed.into_iter().map(|file| Item::File { path: file.path }));
        Ok(())
    }
}

/// Git quotes a name that has a control character, a quote or a backslash in it, as C does.
fn unquoted(name: &[u8]) -> PathBuf {
    let Some(inside) = name.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")) else {
        return name.to_path_lossy().into_owned();
    };
    let (mut plain, mut rest) = (Vec::new(), inside);
    while let Some((byte, after)) = rest.split_first() {
        let (byte, after) = match (byte, after) {
            (b'\\', [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..]) => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            (b'\\', [letter, after @ ..]) => (b"abtnvfr".find_byte(*letter).map_or(*letter, |at| 7 + at as u8), after),
            _ => (*byte, after),
        };
        plain.push(byte);
        rest = after;
    }
    plain.into_path_buf_lossy()
}
