//! One event in its workspace, shared by every guest that judges it.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::view::credentials;
use crate::workspace::Workspace;
use tenter_core::event::Event;
use tenter_facts::{self as facts, Facts, Scene};

const SHORT_PAYLOAD: usize = 4 << 10;

#[derive(Debug)]
pub struct EventContext {
    pub event: Event,
    pub workspace: Arc<Workspace>,
    facts: OnceLock<Result<Facts, String>>,
    branch: OnceLock<Option<String>>,
    credentials: OnceLock<Vec<Vec<&'static str>>>,
}

impl EventContext {
    pub fn new(event: Event, workspace: Arc<Workspace>) -> Arc<Self> {
        Arc::new(Self {
            event,
            workspace,
            facts: OnceLock::new(),
            branch: OnceLock::new(),
            credentials: OnceLock::new(),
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
            let Workspace { project, places, config, .. } = &*self.workspace;
            let cwd =
                tool.dir.as_ref().map_or_else(|| self.event.cwd.clone(), |dir| places.expand(&self.event.cwd, dir));
            let (home, temp, roots, wrappers) = (&places.home, &places.temp, &project.roots, &config.wrappers);
            facts::of(
                &tool.action,
                Scene { cwd: &project.resolve(&cwd), home, temp, roots, wrappers, machine: &facts::ThisMachine },
            )
        })
    }
}
