//! The commits that no ref holds once one is deleted or moved.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::rc::Rc;

use bstr::ByteSlice;

use crate::copies::Item;
use crate::listings::{Difference, SEARCHED_COMMITS};
use crate::repository::{Answer, Repository};
use crate::steps::{Deed, GitDeed, Step};
use crate::survey::{Survey, Told, cause};
use crate::{Kind, Part};

/// These make both sides of a comparison alike, and keep git from starting a program for it.
const PATCH_OPTIONS: [&str; 11] = [
    "--patch",
    "--unified=0",
    "--full-index",
    "--no-renames",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=all",
    "--diff-algorithm=myers",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

pub struct MovedRef {
    pub repository: Rc<Repository>,
    /// Its full name, or `HEAD` if no branch is checked out.
    pub name: String,
    pub command: Option<u32>,
}

#[derive(Default)]
pub struct Unique {
    /// Each with the second in which it was first written, newest first.
    pub commits: Vec<(String, u64)>,
    /// The commits that these build on, newest first.
    pub bases: Vec<String>,
}

impl Survey<'_> {
    pub fn doom_refs(&mut self, steps: &[Step<'_>]) -> Vec<MovedRef> {
        let mut moved = Vec::new();
        for Step { command, deed } in steps {
            let Deed::Git(folder, GitDeed::MoveRef { name, to }) = deed else { continue };
            let told = self.repository_at(folder).and_then(|repository| {
                self.check_commit(&repository, *command)?;
                let branch = if name == "HEAD" { repository.branch().map_err(cause)? } else { None };
                let name = branch.unwrap_or_else(|| name.clone());
                let is_remote = name.starts_with("refs/remotes/");
                if is_remote && repository.id_of(&name).map_err(cause)?.is_none() {
                    return Err("this clone has no record of that branch".into());
                }
                // A scratch clone's own refs do not matter, but a worktree shares those of its repository.
                if is_remote || !self.ground.is_fleeting(&repository.checkout.main()) {
                    self.new_tips.extend(to.clone());
                    let is_known = |it: &MovedRef| it.name == name && it.repository.top() == repository.top();
                    if self.doomed_refs.insert(name.clone()) || !moved.iter().any(is_known) {
                        moved.push(MovedRef { repository, name, command: *command });
                    }
                }
                Ok(())
            });
            let is_scratch = self.ground.is_fleeting(folder) && name == "HEAD";
            self.loss.note(*command, told.err().filter(|_| !is_scratch));
        }
        moved
    }

    pub fn lose_commits(&mut self, MovedRef { repository, name, command }: &MovedRef) -> Told<()> {
        let holders = self.holders();
        let Unique { commits, bases } = repository.unique_commits(name, &holders).map_err(cause)?;
        let Some((tip, _)) = commits.first().cloned() else { return Ok(()) };
        let mut files = Vec::new();
        if let Some(base) = bases.first() {
            let is_elsewhere;
            (files, is_elsewhere) = repository.changes(base, &tip, &holders).map_err(cause)?;
            if is_elsewhere {
                return Ok(());
            }
        }
        let is_older = |file: &Difference| self.ages.is_older_content(repository, &file.path, file.id.as_deref());
        // What a remote has may be anyone's.
        let older = name.starts_with("refs/remotes/")
            || commits.iter().any(|(id, written)| self.ages.is_older_commit(repository, id, *written))
            || files.iter().any(is_older);
        let shown = ["refs/heads/", "refs/remotes/", "refs/tags/"].iter().find_map(|folder| name.strip_prefix(folder));
        let (top, full_name) = match name.as_str() {
            // The worktree may be gone by the time that they are wanted.
            "HEAD" => (repository.checkout.main(), format!("refs/heads/recovered-{}", &tip[..7])),
            _ => (repository.top().to_owned(), name.clone()),
        };
        self.loss.parts.push(Part {
            kind: Kind::Commits,
            name: shown.unwrap_or(name).to_owned(),
            path: None,
            count: commits.len() as u32,
            older,
            overwritten: false,
            command: *command,
            items: vec![Item::Ref { top, name: full_name, tip, bases }],
        });
        Ok(())
    }
}

impl Repository {
    /// The commits of a ref that none of these revisions leads to.
    pub fn unique_commits(&self, name: &str, holders: &[String]) -> Answer<Unique> {
        let words =
            ["rev-list", "--ignore-missing", "--boundary", "--topo-order", "--format=%m %H %at %ct", name, "--not"];
        let listed = self.ask_text(words.into_iter().chain(holders.iter().map(String::as_str)).chain(["--"]))?;
        let (mut unique, mut bases) = (Unique::default(), Vec::new());
        for line in listed.lines() {
            match Vec::from_iter(line.split(' '))[..] {
                ["-", id, _, committed] => bases.push((committed.parse().unwrap_or(0_u64), id.to_owned())),
                [_, id, written, _] => unique.commits.push((id.to_owned(), written.parse().unwrap_or(0))),
                _ => {}
            }
        }
        bases.sort_by_key(|(committed, _)| std::cmp::Reverse(*committed));
        unique.bases = bases.into_iter().map(|(_, id)| id).collect();
        Ok(unique)
    }

    /// The files that differ between two commits, and whether the holders' commits make the same changes, as they do
    /// after a squash or a rebase.
    fn changes(&self, base: &str, tip: &str, holders: &[String]) -> Answer<(Vec<Difference>, bool)> {
        let printed =
            self.ask(["diff-tree", "-r", "-z", "--raw"].into_iter().chain(PATCH_OPTIONS).chain([base, tip]))?;
        let (files, patch) = self.differences(&printed);
        let own = changed_lines(patch.strip_prefix(b"\0").unwrap_or(patch));
        if own.is_empty() {
            return Ok((files, false));
        }
        let left_out = format!("^{tip}");
        let words = ["log", "--ignore-missing", "--format=", "--full-history", SEARCHED_COMMITS, &left_out].into_iter();
        let words = words.chain(PATCH_OPTIONS).chain(holders.iter().map(String::as_str)).chain(["--"]);
        let paths = Vec::from_iter(files.iter().map(|file| file.path.as_path()));
        let others = self.ask(words.map(OsString::from).chain(self.pathspecs(&paths)))?;
        let is_elsewhere = own.is_subset(&changed_lines(&others));
        Ok((files, is_elsewhere))
    }
}

/// Each line that a patch adds or removes, with the heading of its file. A binary file's new id stands for its lines.
fn changed_lines(patch: &[u8]) -> BTreeSet<(&[u8], &[u8])> {
    let mut changed = BTreeSet::new();
    let (mut file, mut id, mut in_hunk): (&[u8], &[u8], _) = (b"", b"", false);
    for line in patch.lines() {
        if line.starts_with(b"diff --git ") {
            (file, in_hunk) = (line, false);
            changed.insert((file, &b""[..]));
        } else if line.starts_with(b"@@") {
            in_hunk = true;
        } else if in_hunk && (line.starts_with(b"+") || line.starts_with(b"-")) {
            changed.insert((file, line));
        } else if let Some((_, new)) = line.strip_prefix(b"index ").and_then(|ids| ids.split_once_str("..")) {
            id = new.split_str(" ").next().unwrap_or(new);
        } else if line.starts_with(b"Binary files ") {
            changed.insert((file, id));
        }
    }
    changed
}
