//! One event in its workspace, shared by every guest that judges it.

mod wishes;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::reading::{self, Doubt};
use crate::targets::{self, TargetKind};
use crate::view::credentials;
use crate::workspace::Workspace;
use tenter_core::event::{Event, EventName};
use tenter_facts::Facts;
use tenter_facts::targets::Target;
use tenter_loss::session::Session;
use tenter_loss::{Call, Loss};
use wishes::Wishes;
pub use wishes::{ActionResult, ActionResults, ActionRun};

const SHORT_PAYLOAD: usize = 4 << 10;
/// Half of an event's time, so that a slow git leaves the guests room to go by the words.
const LOSS_TIME: Duration = Duration::from_secs(6);

#[derive(Debug)]
pub struct EventContext {
    pub event: Event,
    pub workspace: Arc<Workspace>,
    pub wishes: Arc<Wishes>,
    facts: OnceLock<Result<Facts, String>>,
    loss: OnceLock<Loss>,
    branch: OnceLock<Option<String>>,
    credentials: OnceLock<Vec<Vec<&'static str>>>,
    targets: [OnceLock<Vec<Target>>; TargetKind::ALL.len()],
    doubts: OnceLock<Vec<Doubt>>,
}

impl EventContext {
    pub fn new(event: Event, workspace: Arc<Workspace>) -> Arc<Self> {
        Self::sharing(event, workspace, Arc::default())
    }

    /// For the same call with another command, for which no action runs a second time.
    pub fn rewritten(&self, event: Event) -> Arc<Self> {
        Self::sharing(event, self.workspace.clone(), self.wishes.clone())
    }

    /// For the same call as if it did only this.
    pub fn with_facts(&self, facts: Facts) -> Arc<Self> {
        let other = self.rewritten(self.event.clone());
        other.facts.get_or_init(|| Ok(facts));
        other
    }

    fn sharing(event: Event, workspace: Arc<Workspace>, wishes: Arc<Wishes>) -> Arc<Self> {
        Arc::new(Self {
            event,
            workspace,
            wishes,
            facts: OnceLock::new(),
            loss: OnceLock::new(),
            branch: OnceLock::new(),
            credentials: OnceLock::new(),
            targets: Default::default(),
            doubts: OnceLock::new(),
        })
    }

    /// Git is asked once, and only if a guest wants to know.
    pub fn branch(&self, deadline: Instant) -> Option<&str> {
        self.branch.get_or_init(|| self.workspace.project.branch(deadline)).as_deref()
    }

    /// The kinds of credentials in the file that the touch at this index reads.
    pub fn credentials(&self, touch: usize) -> &[&'static str] {
        let search = || self.facts().as_ref().map(|facts| credentials::in_files_read(&facts.touches));
        self.credentials.get_or_init(|| search().unwrap_or_default()).get(touch).map_or(&[], Vec::as_slice)
    }

    /// Worked out once, when first asked for.
    pub fn facts(&self) -> &Result<Facts, String> {
        self.facts.get_or_init(|| {
            let Some(tool) = &self.event.tool else {
                return Ok(Facts { complete: true, ..Facts::default() });
            };
            // Short text can only take a moment, and starting the thread would cost more than its facts.
            if self.event.payload.len() > SHORT_PAYLOAD {
                tenter_core::watchdog::wake();
            }
            self.workspace.facts_of(&tool.action, &self.folder())
        })
    }

    /// Where the tool runs, resolved.
    pub fn folder(&self) -> PathBuf {
        let (places, cwd) = (&self.workspace.places, &self.event.cwd);
        let dir = self.event.tool.as_ref().and_then(|tool| tool.dir.as_ref());
        self.workspace.project.resolve(&dir.map_or_else(|| cwd.clone(), |dir| places.expand(cwd, dir)))
    }

    pub fn targets(&self, kind: TargetKind) -> &[Target] {
        self.targets[kind as usize].get_or_init(|| targets::of(kind, self))
    }

    /// Why the call is not proven to only read the project.
    pub fn doubts(&self) -> &[Doubt] {
        self.doubts.get_or_init(|| reading::doubts(self))
    }

    /// Worked out once, when a guest first asks for it.
    pub fn loss(&self, latest: Instant) -> &Loss {
        self.loss.get_or_init(|| {
            let (Ok(facts), Some(tool)) = (self.facts(), &self.event.tool) else { return Loss::default() };
            if self.event.name != EventName::PreTool || self.event.is_replayed {
                return Loss::default();
            }
            let other_folder = self.workspace.project.root.join("any/other/folder");
            let elsewhere =
                tool.hides_dir.then(|| self.workspace.facts_of(&tool.action, &other_folder).unwrap_or_default());
            let (call, session) = (Call { facts, elsewhere: elsewhere.as_ref() }, self.session());
            let deadline = latest.min(Instant::now() + LOSS_TIME);
            self.workspace.with_ground(|ground| tenter_loss::assess(call, ground, session.as_ref(), deadline))
        })
    }

    /// The loss, if a guest has asked for it.
    pub fn known_loss(&self) -> Option<&Loss> {
        self.loss.get()
    }

    pub fn session(&self) -> Option<Session> {
        self.event.session.as_ref().map(|id| Session::new(&self.workspace.places.state, id))
    }
}
