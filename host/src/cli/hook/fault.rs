//! The log's line for a hook that crashed or ran out of time. What went wrong once may go wrong again here, so it is
//! written after the answer, and each step has a thread of its own and little time.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tenter_core::decision::Decision;
use tenter_core::places::{Folders, Places};
use tenter_core::project::Project;
use tenter_harness::{self as harness, Decoded, Hints, ReplyTo};
use tenter_runtime::audit::{self, Log, Record};
use tenter_runtime::workspace::Workspace;

/// For each of three steps. Together they stay within the time that is left before a harness gives up.
const PATIENCE: Duration = Duration::from_millis(700);

/// What the hook had found out. Both are shared and not copied, so an event that goes well pays nothing.
pub static PAYLOAD: OnceLock<Arc<str>> = OnceLock::new();
pub static WORKSPACE: OnceLock<Arc<Workspace>> = OnceLock::new();

/// `fault` is `crash`, `deadline` or `error`.
pub fn log(fault: &str, reply_to: &ReplyTo, decision: &Decision, folders: &Folders) {
    let workspace = WORKSPACE.get().cloned().or_else(|| {
        let folders = folders.clone();
        audit::within(PATIENCE, move || Workspace::here(&folders).ok().map(Arc::new))?
    });
    let hints = Hints { harness: Some(reply_to.harness), event: Some(reply_to.event) };
    let call = workspace.clone().and_then(|workspace| audit::within(PATIENCE, move || call(&workspace, hints))?);

    let (event, harness, fault) = (reply_to.event, Some(reply_to.harness.to_string()), Some(fault.to_owned()));
    let (decision, folders) = (decision.clone(), folders.clone());
    audit::within(PATIENCE, move || {
        let root = workspace.as_ref().map_or(Path::new(""), |workspace| &workspace.project.root);
        let answer = Record::of_decision(event, root, &decision);
        let record = match call {
            Some(call) => Record { decision: answer.decision, reason: answer.reason, ..call },
            None => answer,
        };
        let log = workspace.map(|workspace| workspace.log()).or_else(|| log_without_config(&folders));
        log.inspect(|log| log.note_at_once(&Record { harness, fault, ..record }));
    });
}

fn call(workspace: &Workspace, hints: Hints) -> Option<Record> {
    let Decoded::Event(_, event) = harness::decode(PAYLOAD.get()?.as_bytes(), hints) else { return None };
    Some(Record::of_event(&event, workspace, &Decision::pass(), &[]))
}

fn log_without_config(folders: &Folders) -> Option<Log> {
    let project = Project::find(None, &std::env::current_dir().ok()?);
    Some(Log::without_config(&Places::find(folders, &project).ok()?.state))
}
