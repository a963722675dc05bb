//! Files that an earlier call of the case's session has written.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::file::Files;
use super::scratch::Scratch;
use tenter_core::event::{Event, EventName};
use tenter_runtime::event_context::EventContext;
use tenter_runtime::workspace::Workspace;

/// Longer than a tick of the clock that dates files, so that these are later than the start of the session.
const TICK: Duration = Duration::from_millis(20);

/// Writes them between the start and the end of a call in the record of this event's session. No guest sees that call.
pub fn write(files: &Files, scratch: &Scratch, event: &Event, workspace: &Arc<Workspace>) -> Result<()> {
    let session = EventContext::new(event.clone(), workspace.clone()).session();
    let session = session.context("`session-files` needs an event that belongs to a session")?;
    let note = |name| {
        let event = Event { name, ..event.clone() };
        workspace.with_ground(|ground| session.note(&event, false, None, ground));
    };
    note(EventName::SessionStart);
    note(EventName::PreTool);
    thread::sleep(TICK);
    scratch.write(files)?;
    note(EventName::PostTool);
    Ok(())
}
