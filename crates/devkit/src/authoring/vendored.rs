//! The files of a project that are tenter's work and not the author's, so that a project need not keep them.
//!
//! The copies of the interface and of the helpers work only with others of the same release, so they are one set.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::template::{self, Files};
use super::{Folder, Language};
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::text;
use tenter_runtime::sandbox::WIT;

pub const INTERFACE: &str = "wit/hook.wit";
/// Where the set is. A vendored file elsewhere, such as `package.json`, is the author's once it is written.
const FOLDERS: [&str; 3] = ["wit", "tenter", "vendor"];
const RELEASED: &str = include_str!("../../released/digests.txt");
const EARLIER_WIT: &str = include_str!("../../released/hook-0.1.0.wit");

#[derive(PartialEq)]
enum Origin {
    Current,
    Earlier,
    /// The author's change, or a later tenter's file.
    Unknown,
}

/// Writes what is missing, and replaces an earlier tenter's set unless that would lose a change.
pub fn restore(folder: &Folder, language: Language) -> Result<()> {
    let mut files = (language.vendored)()?;
    files.insert(INTERFACE.into(), WIT.into());
    files.extend(template::layer(language.name, "vendored")?);
    let (set, others): (Files, Files) =
        files.into_iter().partition(|(name, _)| FOLDERS.iter().any(|top| name.starts_with(top)));
    template::write_missing(folder, &others)?;

    let names = BTreeSet::from_iter(set.keys().map(|name| &**name).chain(released().map(|(_, name)| name)));
    let with = |wanted: Origin| {
        Vec::from_iter(names.iter().copied().filter(|name| origin(folder, name, &set).is_some_and(|it| it == wanted)))
    };
    let (earlier, unknown) = (with(Origin::Earlier), with(Origin::Unknown));
    if earlier.is_empty() && !has_other_interface(folder) {
        return template::write_missing(folder, &set);
    }
    if !unknown.is_empty() {
        eprintln!(
            "The copies of tenter's interface and helpers are another release's. They stay as they are, since \
             these may be your work: {}. Move those files away to get this release's copies.",
            text::joined(unknown.iter().map(|name| name.display()), ", ")
        );
        // Only earlier helpers get here without an interface, and the Rust SDK names the version that it needs.
        return template::write_missing(folder, &Files::from([(INTERFACE.into(), EARLIER_WIT.into())]));
    }
    eprintln!("Replacing an earlier release's copies of tenter's interface and helpers.");
    for name in earlier {
        let path = folder.path.join(name);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    template::write_missing(folder, &set)
}

/// The short digest and the path of each file that an earlier release vendored, in any language.
fn released<'a>() -> impl Iterator<Item = (&'a str, &'a Path)> {
    let rows = RELEASED.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    rows.map(|(digest, name)| (digest, Path::new(name)))
}

/// None if the project has no such file.
fn origin(folder: &Folder, name: &Path, set: &Files) -> Option<Origin> {
    let metadata = folder.path.join(name).symlink_metadata().ok()?;
    let Some(text) = read(folder, name) else { return Some(Origin::Unknown) };
    if set.get(name) == Some(&text) {
        return Some(Origin::Current);
    }
    // A link is the author's arrangement, and what it leads to may serve other projects.
    let is_linked = metadata.is_symlink() || is_in_linked_folder(folder, name);
    let digest = Digest::of(&text).short();
    let is_released = released().any(|row| row == (digest.as_str(), name));
    Some(if is_released && !is_linked { Origin::Earlier } else { Origin::Unknown })
}

fn is_in_linked_folder(folder: &Folder, name: &Path) -> bool {
    let mut parents = name.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty());
    parents.any(|parent| folder.path.join(parent).is_symlink())
}

fn has_other_interface(folder: &Folder) -> bool {
    let package = |wit: &str| wit.lines().find(|line| line.starts_with("package ")).map(str::to_owned);
    read(folder, Path::new(INTERFACE)).is_some_and(|own| package(&own) != package(WIT))
}

/// A checkout on Windows may have other line endings, which are no change.
fn read(folder: &Folder, name: &Path) -> Option<String> {
    Some(disk::read_text(&folder.path.join(name), MEGABYTE).ok()??.replace("\r\n", "\n"))
}
