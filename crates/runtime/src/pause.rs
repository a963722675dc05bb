//! Guests that the person has suspended for a while.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use tenter_core::config::Layer;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::guest::standard;
use tenter_core::stored::{self, Unusable};
use tenter_core::{event, paths, text};

const FORMAT: u32 = 1;
/// A clock that is merely being kept right steps back by less than this.
const CLOCK_SLACK_MS: u64 = 60_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pause {
    /// The project's root in its main checkout; `None` for every project.
    pub project: Option<String>,
    /// `None` for all guests.
    pub guest: Option<String>,
    /// Milliseconds since 1970.
    pub until: u64,
    /// When it was set, so that one set under a wrong clock ends once the clock is put right. Earlier versions left
    /// this out.
    #[serde(default)]
    pub since: u64,
}

#[derive(Debug, Serialize, Deserialize)]
struct Document {
    format: u32,
    pauses: Vec<Pause>,
}

impl Pause {
    pub fn covers(&self, guest: &str, layer: Layer, now: u64) -> bool {
        let is_named = match &self.guest {
            Some(name) => name == guest,
            None => !standard::named(guest).is_some_and(|guest| guest.stays_awake),
        };
        is_named && layer != Layer::Managed && self.holds_at(now)
    }

    pub fn holds_at(&self, now: u64) -> bool {
        (self.since.saturating_sub(CLOCK_SLACK_MS)..self.until).contains(&now)
    }

    /// In RFC 3339.
    pub fn end(&self) -> String {
        event::timestamp(self.until)
    }

    pub fn holds_in(&self, anchor: &Path) -> bool {
        self.project.as_ref().is_none_or(|project| *project == paths::text(anchor))
    }
}

impl fmt::Display for Pause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.end();
        match &self.guest {
            Some(guest) => write!(formatter, "{guest} is paused until {end}."),
            None => write!(formatter, "All guests but {} and the managed ones are paused until {end}.", kept_awake()),
        }
    }
}

/// The guests that pause only when they are named, for a message.
pub fn kept_awake() -> String {
    text::joined(standard::all().iter().filter(|guest| guest.stays_awake).map(|guest| guest.name), ", ")
}

/// A file that cannot be read pauses nothing.
pub fn read(state_dir: &Path) -> Vec<Pause> {
    load(&file(state_dir)).unwrap_or_default()
}

fn load(path: &Path) -> Result<Vec<Pause>> {
    match disk::read(path, MEGABYTE)?.map(|bytes| stored::parse::<Document>(&bytes, FORMAT)) {
        Some(Ok(document)) => Ok(document.pauses),
        // No pause lasts more than a day, so a damaged file is not worth keeping.
        None | Some(Err(Unusable::Damaged)) => Ok(Vec::new()),
        Some(Err(later)) => Err(later.into()),
    }
}

/// Also forgets the pauses that have ended.
pub fn update<T>(state_dir: &Path, now: u64, change: impl FnOnce(&mut Vec<Pause>) -> T) -> Result<T> {
    let path = file(state_dir);
    let attempt = || {
        let _lock = disk::lock(&path.with_extension("lock"), Duration::from_secs(10))?;
        let mut pauses = load(&path)?;
        pauses.retain(|pause| pause.holds_at(now));
        let result = change(&mut pauses);
        disk::write_private(&path, &serde_json::to_vec_pretty(&Document { format: FORMAT, pauses })?)?;
        anyhow::Ok(result)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

fn file(state_dir: &Path) -> PathBuf {
    state_dir.join("pause.json")
}
