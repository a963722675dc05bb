//! Removing old sessions' state, old copies and old cache entries, which would otherwise grow for ever. Project state,
//! trust, the log and fetched guests are never removed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::state::{self, Store};
use tenter_core::cache::Cache;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::event::{Event, EventName};
use tenter_core::places::Places;
use tenter_loss::copies::Shelf;
use tenter_loss::session;

const DAY: Duration = Duration::from_secs(24 * 3600);
/// Three times as long as Claude Code keeps a session to resume, unless told otherwise.
const KEPT_FOR: Duration = DAY.saturating_mul(90);
/// A smaller cache is left alone: where the system records no reads, code that is in use looks old too.
const SMALL_CACHE: u64 = 256 * MEGABYTE;
/// What is left then waits for another day.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// Acts at the start of a session, once a day. What cannot be removed stays.
pub fn prune(event: &Event, places: &Places) {
    if event.name != EventName::SessionStart || !claim_today(&places.state.join("pruned")) {
        return;
    }
    let deadline = Instant::now() + TIME_LIMIT;
    Shelf::new(&places.state).prune();
    let records = session::folder(&places.state).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    remove_unused(records.filter(|file| session::is_record(file)), deadline);
    let starting = state::session_file(event.session.as_deref().unwrap_or_default());
    for store in Store::all(&places.state).into_iter().take_while(|_| Instant::now() < deadline) {
        // A hook that is saving has the lock, and may be saving an old session.
        if let Ok(_lock) = store.lock_within(Duration::ZERO) {
            remove_unused(store.session_files().filter(|file| !file.ends_with(&starting)), deadline);
        }
    }
    // Last, since measuring a large cache could use up the time on every day.
    prune_cache(&places.cache, deadline);
}

/// False if it has been done within a day, or if that cannot be noted.
fn claim_today(marker: &Path) -> bool {
    let since = fs::metadata(marker).and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
    since.is_none_or(|since| since >= DAY) && disk::write_private(marker, b"").is_ok()
}

fn prune_cache(folder: &Path, deadline: Instant) {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let files: Vec<_> = entries.filter(|file| Cache::is_entry(file)).collect();
    let size: u64 = files.iter().filter_map(|file| file.symlink_metadata().ok()).map(|it| it.len()).sum();
    if size > SMALL_CACHE {
        remove_unused(files, deadline);
    }
}

/// Files with the same stem are one session's or one cache entry's, and stay or go together.
fn remove_unused(files: impl IntoIterator<Item = PathBuf>, deadline: Instant) {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files {
        groups.entry(file.file_stem().map(ToOwned::to_owned)).or_default().push(file);
    }
    for group in groups.into_values().take_while(|_| Instant::now() < deadline) {
        if group.iter().all(|file| is_unused(file)) {
            group.iter().for_each(|file| drop(fs::remove_file(file)));
        }
    }
}

fn is_unused(file: &Path) -> bool {
    let is_old = |time: SystemTime| time.elapsed().is_ok_and(|age| age > KEPT_FOR);
    let Ok(metadata) = file.symlink_metadata() else { return false };
    metadata.is_file() && metadata.modified().is_ok_and(is_old) && metadata.accessed().ok().is_none_or(is_old)
}
