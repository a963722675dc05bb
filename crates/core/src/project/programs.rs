//! Whether a repository could have git start a program while git only reads. Git itself is not asked, which would take
//! longer than all the rest of an event.

use std::fs;

use super::Checkout;
use crate::disk::{self, MEGABYTE};

/// None of their keys names a program or a file.
const HARMLESS_SECTIONS: &str = "advice branch color commit fetch gc init pull push rebase rerere tag user";
const HARMLESS_KEYS: &str = "core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.symlinks \
    core.ignorecase core.precomposeunicode core.autocrlf core.eol core.safecrlf core.longpaths core.quotepath \
    core.sparsecheckout core.sparsecheckoutcone core.untrackedcache core.hookspath extensions.worktreeconfig \
    extensions.objectformat extensions.refstorage extensions.relativeworktrees remote.url remote.pushurl remote.fetch \
    remote.push remote.prune remote.tagopt remote.pushdefault remote.gh-resolved submodule.url submodule.active \
    lfs.repositoryformatversion lfs.access lfs.locksverify merge.ff merge.conflictstyle diff.algorithm diff.renames \
    index.sparse index.version maintenance.auto maintenance.strategy";
/// Git runs it when a look at the files has refreshed the index.
const READERS_HOOK: &str = "post-index-change";
/// The mode of a submodule's entry in the index. These bytes can occur by chance, which only adds a doubt.
const SUBMODULE_MODE: [u8; 4] = 0o160_000_u32.to_be_bytes();

impl Checkout {
    /// The error says what may start a program, or show a credential.
    pub fn check_starts_no_program(&self) -> Result<(), String> {
        let unread = || "the repository's configuration cannot be read".to_owned();
        let configuration = self.configuration().ok_or_else(unread)?;
        if self.git_dir == self.common_dir && self.git_dir.join("commondir").exists() {
            return Err(unread());
        }
        let mut hooks = vec![self.common_dir.join("hooks")];
        for (section, key, value) in settings(&configuration).ok_or_else(unread)? {
            let name = format!("{section}.{key}");
            let is_listed = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
            let has_login = value.starts_with("http") && value.contains('@');
            let is_odd_folder = key == "hookspath" && value.contains(['"', '\\', '~', '%', '#', ';']);
            if !(is_listed(HARMLESS_SECTIONS, &section) || is_listed(HARMLESS_KEYS, &name))
                || has_login
                || is_odd_folder
            {
                return Err(format!("the repository's configuration sets `{name}`"));
            }
            hooks.extend((key == "hookspath").then(|| self.top.join(value)));
        }
        if self.common_dir.join("objects/info/alternates").exists() {
            return Err("the repository takes its objects from another one".into());
        }
        if hooks.iter().any(|folder| folder.join(READERS_HOOK).symlink_metadata().is_ok()) {
            return Err(format!("the repository has a `{READERS_HOOK}` hook"));
        }
        Ok(())
    }

    /// Git starts itself in each submodule, under that one's configuration.
    pub fn may_have_submodule(&self) -> bool {
        let Ok(index) = disk::read(&self.git_dir.join("index"), 256 * MEGABYTE) else { return true };
        let is_part_of_index = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("sharedindex");
        memchr::memmem::find(&index.unwrap_or_default(), &SUBMODULE_MODE).is_some()
            || fs::read_dir(&self.git_dir).map_or(true, |entries| entries.flatten().any(is_part_of_index))
    }
}

/// Each section and key in lower case, with the value. None unless every line is as git itself writes them.
fn settings(text: &str) -> Option<Vec<(String, String, &str)>> {
    let (mut settings, mut section) = (Vec::new(), String::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';'])) {
        if let Some(header) = line.strip_prefix('[') {
            let header = header.strip_suffix(']').filter(|header| !header.contains(['[', ']', '\\']))?;
            section = header.split(' ').next()?.to_ascii_lowercase();
            continue;
        }
        if line.ends_with('\\') {
            return None;
        }
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        settings.push((section.clone(), key.trim().to_ascii_lowercase(), value.trim()));
    }
    Some(settings)
}
