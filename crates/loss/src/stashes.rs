//! The stashes that a call drops, and whether anything else holds what they do.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::copies::Item;
use crate::listings::Difference;
use crate::repository::{Answer, Repository};
use crate::steps::{Deed, GitDeed, Step};
use crate::survey::{Survey, Told, cause};
use crate::targets::Targets;
use crate::{Kind, Part};

#[derive(Clone)]
pub struct Stash {
    pub id: String,
    /// The commit that it was made on, then its index, then its untracked files if it has any.
    parents: Vec<String>,
    /// In seconds since 1970.
    time: u64,
    message: String,
}

pub struct DroppedStash {
    repository: Rc<Repository>,
    number: usize,
    stash: Stash,
    pub command: Option<u32>,
}

impl Stash {
    pub fn item(&self, repository: &Repository) -> Item {
        let bases = Vec::from_iter(self.parents.first().cloned());
        Item::Stash { top: repository.top().to_owned(), tip: self.id.clone(), message: self.message.clone(), bases }
    }
}

impl Survey<'_> {
    pub fn doom_stashes(&mut self, steps: &[Step<'_>]) -> Vec<DroppedStash> {
        // Each drop renumbers those that are left.
        let mut left: BTreeMap<PathBuf, Vec<(usize, Stash)>> = BTreeMap::new();
        let mut dropped = Vec::new();
        for Step { command, deed } in steps {
            let Deed::Git(folder, GitDeed::DropStash(which)) = deed else { continue };
            let told = self.repository_at(folder).and_then(|repository| {
                self.check_commit(&repository, *command)?;
                let main = repository.checkout.main();
                if self.ground.is_fleeting(&main) {
                    return Ok(());
                }
                let all = repository.stashes().map_err(cause)?;
                let left = left.entry(main).or_insert_with(|| all.iter().cloned().enumerate().collect());
                let taken = match *which {
                    Some(usize::MAX) => return Err("it does not name the stash by its number".into()),
                    Some(number) => number.min(left.len())..(number + 1).min(left.len()),
                    None => 0..left.len(),
                };
                // The oldest comes first, so that they are put back in their order.
                for (number, stash) in left.drain(taken).rev() {
                    self.doomed_stashes.insert(stash.id.clone());
                    dropped.push(DroppedStash { repository: repository.clone(), number, stash, command: *command });
                }
                Ok(())
            });
            self.loss.note(*command, told.err());
        }
        dropped
    }

    pub fn lose_stash(&mut self, dropped: &DroppedStash, targets: &Targets) -> Told<()> {
        let DroppedStash { repository, number, stash, command } = dropped;
        let mut files = repository.stashed_files(stash).map_err(cause)?;
        let stays = |file: &Difference| !self.stakes.contains_key(&file.path) && !targets.cover(&file.path);
        files.retain(|file| file.id.is_some() && !(stays(file) && repository.hash.of_file(&file.path) == file.id));
        let is_older = |file: &Difference| self.ages.is_older_content(repository, &file.path, file.id.as_deref());
        let older = self.ages.is_older_commit(repository, &stash.id, stash.time) || files.iter().any(is_older);
        if older && !files.is_empty() {
            let history = self.history(repository).map_err(cause)?;
            files.retain(|file| file.id.as_ref().is_some_and(|id| !history.contains_key(id)));
        }
        files.sort_by(|one, next| one.path.cmp(&next.path));
        files.dedup_by(|one, next| one.path == next.path);
        if !files.is_empty() {
            self.loss.parts.push(Part {
                kind: Kind::Stash,
                name: format!("stash@{{{number}}} ({})", stash.message),
                path: None,
                count: files.len() as u32,
                older,
                overwritten: false,
                command: *command,
                items: vec![stash.item(repository)],
            });
        }
        Ok(())
    }
}

impl Repository {
    /// Newest first.
    pub fn stashes(&self) -> Answer<&[Stash]> {
        if let Some(known) = self.known_stashes.get() {
            return Ok(known);
        }
        let question =
            ["log", "--walk-reflogs", "--ignore-missing", "--format=%H%x00%P%x00%at%x00%gs", "refs/stash", "--"];
        let listed = if self.checkout.may_have_stash() { self.ask_text(question)? } else { String::new() };
        let stash = |line: &str| {
            let [id, parents, time, message] = Vec::from_iter(line.splitn(4, '\0'))[..] else { return None };
            let parents = parents.split_whitespace().map(str::to_owned).collect();
            Some(Stash { id: id.into(), parents, time: time.parse().ok()?, message: message.into() })
        };
        Ok(self.known_stashes.get_or_init(|| listed.lines().filter_map(stash).collect()))
    }

    fn stashed_files(&self, Stash { id, parents, .. }: &Stash) -> Answer<Vec<Difference>> {
        let base = parents.first().map_or("", String::as_str);
        let mut pairs = format!("{id} {base}\n");
        pairs.extend(parents.iter().skip(1).map(|parent| format!("{parent}\n")));
        let question = ["diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-renames", "--no-commit-id"];
        Ok(self.differences(&self.feed(question, pairs.into())?).0)
    }
}
