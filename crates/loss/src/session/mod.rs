//! What the host notes of a session, so as to tell its work from older work.

mod baseline;
mod journal;

use std::cell::LazyCell;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tenter_catalogue::Effect;
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName};
use tenter_core::project::Checkout;
use tenter_facts::{Access, Facts};

use crate::Ground;
use crate::expand::Expansion;
use crate::repository::Repository;
use crate::transfers;
pub(crate) use baseline::Baseline;
pub(crate) use journal::History;
use journal::Line;

/// What is not noted by then counts as older work, which is safe.
const TIME_LIMIT: Duration = Duration::from_secs(3);
const MAX_TRANSFERS: usize = 200;

#[derive(Debug)]
pub struct Session {
    /// Its files start with this.
    stem: PathBuf,
}

/// The folder of all sessions' records.
pub fn folder(state: &Path) -> PathBuf {
    state.join("sessions")
}

/// Whether tenter gave a file in that folder its name.
pub fn is_record(file: &Path) -> bool {
    let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.split(['-', '.']).next().is_some_and(Digest::is_short)
}

impl Session {
    pub fn new(state: &Path, id: &str) -> Self {
        Self { stem: folder(state).join(Digest::of(id).short()) }
    }

    /// `call` is the facts of a tool call that may now run, if they are known. A record that cannot be written makes
    /// more of the session's work count as older, and does no other harm.
    pub fn note(&self, event: &Event, is_denied: bool, call: Option<&Facts>, ground: Ground<'_>) {
        let mut lines = Vec::from_iter(Line::of(event).filter(|_| !is_denied));
        let deadline = Instant::now() + TIME_LIMIT;
        let expansion = Expansion { ground, sees_hidden: false, deadline };
        let touches = call.iter().flat_map(|facts| &facts.touches);
        let transfers = touches.flat_map(|touch| transfers::of_touch(touch, &expansion));
        lines.extend(transfers.take(MAX_TRANSFERS).map(Line::Transfer));
        let Ok(mut journal) = journal::open(&self.journal()) else { return };
        let history = LazyCell::new(|| self.history());
        if let Some(checkout) = self.stale_checkout(event, call, ground, |file| history.wrote(file)) {
            tenter_core::watchdog::wake();
            if let Ok(repository) = Repository::open(checkout, &ground.project.repositories, deadline) {
                let _ = Baseline::update(&self.baseline_file(repository.top()), &repository, &history, ground);
            }
        }
        let _ = journal::append(&mut journal, &lines);
    }

    /// The project's checkout, if git has to say what is in it before the agent goes on.
    fn stale_checkout(
        &self,
        event: &Event,
        call: Option<&Facts>,
        ground: Ground<'_>,
        wrote: impl Fn(&Metadata) -> bool,
    ) -> Option<Checkout> {
        let changes = call.iter().flat_map(|facts| &facts.touches).filter(|touch| touch.access != Access::Read);
        let changed = Vec::from_iter(changes.filter(|touch| touch.relative.is_some()).map(|it| Path::new(&it.path)));
        let uses_git = call.is_some_and(|facts| facts.invocations.iter().any(|it| it.effects.has(Effect::Repository)));
        if !matches!(event.name, EventName::SessionStart | EventName::Prompt) && changed.is_empty() && !uses_git {
            return None;
        }
        let checkout = Checkout::holding(&ground.project.root)?;
        let Ok(taken) = self.baseline_file(&checkout.top).metadata().and_then(|it| it.modified()) else {
            return Some(checkout);
        };
        // Once the agent has written to a file, nothing shows that the person wrote to it before.
        let written = changed.iter().filter_map(|path| path.symlink_metadata().ok()).filter(|it| it.is_file());
        let is_persons = written.filter(|it| it.modified().is_ok_and(|time| time > taken)).any(|it| !wrote(&it));
        (is_persons || event.name == EventName::SessionStart).then_some(checkout)
    }

    pub(crate) fn history(&self) -> History {
        History::read(&self.journal())
    }

    pub(crate) fn baseline(&self, top: &Path) -> Option<Baseline> {
        Baseline::read(&self.baseline_file(top))
    }

    fn journal(&self) -> PathBuf {
        self.stem.with_extension("jsonl")
    }

    fn baseline_file(&self, top: &Path) -> PathBuf {
        self.stem.with_extension(format!("{}.json", Digest::of_path(top).short()))
    }
}
