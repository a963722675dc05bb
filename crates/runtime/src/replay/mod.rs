//! Judging past events again, to see what a configuration would change. Nothing is saved or logged.

mod comparison;
mod sources;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow};

use crate::audit::Record;
use crate::managed::Family;
use crate::pipeline::Pipeline;
use crate::workspace::Workspace;
use comparison::Judges;
pub use comparison::{Apart, Change, Comparison, event_of};
pub use sources::History;
use tenter_core::cache::Cache;
use tenter_core::config::{Config, ConfigFile, Layer};
use tenter_core::places::Folders;

/// Each thread loads every guest for itself, which a short history does not repay.
const EVENTS_FOR_A_THREAD: usize = 200;
const THREAD_LIMIT: usize = 4;
/// As much as a hook has on its main thread.
const STACK_SIZE: usize = 8 << 20;

pub struct Replay {
    pub tried: Arc<Workspace>,
    current: Option<Arc<Workspace>>,
}

impl Replay {
    /// Fails if what is to be tried is broken, since then every decision would seem to change.
    pub fn new(candidate: Option<(Layer, &Path)>, folders: &Folders) -> Result<Self> {
        // Today's pauses would cover every moment of the past.
        let open = |folders| Workspace::here(folders).map(|workspace| Workspace { pauses: Vec::new(), ..workspace });
        let mut tried = open(folders)?;
        if let Some((layer, path)) = candidate {
            tried.config = with_candidate(tried.config, layer, &std::path::absolute(path)?, &tried.cache)?;
        }
        if candidate.is_none_or(|(layer, _)| layer != Layer::Managed) {
            tried.managed.ensure_current()?;
        }
        tried.managed.setbacks.clear();
        // A further managed file is a candidate too, unless it is what the other candidate is tried under.
        let without_further = Folders { managed_config: None, ..folders.clone() };
        let current = match candidate {
            Some(_) => Some(Arc::new(open(folders)?)),
            None if folders.managed_config.is_some() => Some(Arc::new(open(&without_further)?)),
            None => None,
        };
        if let Some(fault) = tried.config.faults.first() {
            return Err(fault.clone().into());
        }
        let tried = Arc::new(tried);
        let mut pipeline = Pipeline::for_many_events(tried.clone());
        for guest in &tried.config.guests {
            pipeline.prepare(guest).map_err(|cause| anyhow!("{}: {cause}", guest.name))?;
        }
        Ok(Self { tried, current })
    }

    /// One comparison for each record, in order. `progress` is told how many are done.
    pub fn run(&self, records: &[Record], progress: impl Fn(usize) + Sync) -> Result<Vec<Comparison>> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(THREAD_LIMIT);
        let done = AtomicUsize::new(0);
        let work = |share: &[Record]| {
            let current = self.current.clone().map(Pipeline::for_many_events);
            let mut judges = Judges { tried: Pipeline::for_many_events(self.tried.clone()), current };
            let compare = |record| {
                let comparison = judges.compare(record);
                progress(done.fetch_add(1, Ordering::Relaxed) + 1);
                comparison
            };
            share.iter().map(compare).collect::<Vec<_>>()
        };
        std::thread::scope(|scope| {
            let start =
                |share| std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || work(share));
            let shares = records.chunks(records.len().div_ceil(threads).max(EVENTS_FOR_A_THREAD));
            let mut comparisons = Vec::new();
            for worker in shares.map(start).collect::<Result<Vec<_>, _>>()? {
                comparisons.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            Ok(comparisons)
        })
    }
}

/// The candidate takes the place of its layer's files, as if it were trusted.
fn with_candidate(
    Config { mut files, mut faults, .. }: Config,
    layer: Layer,
    path: &Path,
    cache: &Cache,
) -> Result<Config> {
    let mut candidate = ConfigFile::read(layer, path)?.with_context(|| format!("{} is missing", path.display()))?;
    candidate.assume_trusted();
    faults.retain(|fault| fault.layer != layer);
    files.retain(|file| file.layer != layer);
    files.extend(if layer == Layer::Managed { Family::exactly(path, cache)? } else { vec![candidate] });
    files.sort_by_key(|file| file.layer);
    Ok(Config::combine(files, faults))
}
