//! The kept copies. Each is two files: its contents, and a manifest that is put in place last and lists their digests.

mod keeping;
mod restoring;
mod shelf;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tenter_core::digest::Digest;
use tenter_core::disk::MEGABYTE;
use tenter_core::text;

pub use keeping::{Occasion, Plan};
pub use restoring::{Restored, restore};
pub use shelf::Shelf;

const FORMAT: u32 = 1;
/// For one copy.
pub const SIZE_LIMIT: u64 = 200 * MEGABYTE;
pub const FILE_LIMIT: usize = 10_000;
/// For all of them together.
const SHELF_SIZE: u64 = 1000 * MEGABYTE;
const SHELF_COUNT: usize = 2_000;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// One thing in a copy. `top` is the checkout in which git is run for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Item {
    /// Or a link, or a folder without what is in it.
    File {
        path: PathBuf,
    },
    Staged {
        top: PathBuf,
        path: PathBuf,
        mode: String,
        id: String,
    },
    /// Its contents are a pack of the commits that `bases` do not lead to.
    Ref {
        top: PathBuf,
        name: String,
        tip: String,
        bases: Vec<String>,
    },
    Stash {
        top: PathBuf,
        tip: String,
        message: String,
        bases: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Shape {
    #[default]
    Plain,
    Link,
    Folder,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    item: Item,
    shape: Shape,
    /// Its Unix permissions.
    mode: u32,
    /// It was not lost, so it comes back only where nothing has taken its place.
    is_companion: bool,
    size: u64,
    sha256: Digest,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub id: String,
    /// Milliseconds since 1970.
    pub time: u64,
    pub session: Option<String>,
    /// The project's root in its main checkout.
    pub project: PathBuf,
    /// What it was kept from.
    pub call: String,
    /// Their contents lie in this order, with nothing between them.
    entries: Vec<Entry>,
}

impl Manifest {
    pub fn size(&self) -> u64 {
        self.entries.iter().map(|entry| entry.size).sum()
    }

    /// What it holds, but for companions.
    pub fn names(&self) -> Vec<String> {
        let lost = self.entries.iter().filter(|entry| !entry.is_companion && entry.shape != Shape::Folder);
        text::distinct(lost.map(|entry| entry.item.name(&self.project)))
    }
}

impl Item {
    fn name(&self, project: &std::path::Path) -> String {
        let shown = |path: &PathBuf| tenter_core::paths::text(path.strip_prefix(project).unwrap_or(path));
        match self {
            Self::File { path } => shown(path),
            Self::Staged { path, .. } => format!("{} as it was staged", shown(path)),
            Self::Ref { name, .. } => {
                name.strip_prefix("refs/heads/").map_or(name.clone(), |it| format!("branch {it}"))
            }
            Self::Stash { message, .. } => format!("stash \"{message}\""),
        }
    }
}
