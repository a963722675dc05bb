//! Asking where the harness cannot: the call is denied with an id, and `tenter approve ID` lets it through once.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::host_state::{self, HostState};
use crate::state::{Scope, Store};
use tenter_core::decision::{Decision, Ruling};
use tenter_core::digest::Digest;
use tenter_core::event::{Event, ToolCall};
use tenter_core::{paths, text};

const PREFIX: &str = "approval/";
/// The harness's id for the last call that an approval let through.
const APPROVED_CALL: &str = "approved-call";
/// Long enough that nobody can find a harmless call with the id of a harmful one.
pub const ID_LENGTH: usize = 16;
const DAY_MS: u64 = 24 * 3600 * 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    digest: Digest,
    /// When it was last asked about or approved.
    pub time: u64,
    /// Ends it if the clock that gave `time` turns out to have been far ahead. Earlier versions left this out.
    #[serde(default)]
    not_before: u64,
    pub call: String,
    pub dir: String,
    pub reason: String,
    pub approved: bool,
}

impl Request {
    fn is_live(&self, now: u64) -> bool {
        (self.not_before..self.time.saturating_add(DAY_MS)).contains(&now)
    }
}

pub enum Settled {
    /// The call has used up an approval.
    Spent,
    /// It needs none of its own.
    Covered,
    /// It waits for one, under this id.
    Waits(String),
}

/// Turns an ask into a pass, if the person has approved this very call, or else into a deny.
pub fn settle(host_state: &mut HostState, event: &Event, decision: &mut Decision) -> Settled {
    let Some(tool) = &event.tool else { return Settled::Covered };
    let reason = std::mem::take(&mut decision.reason);
    // A patch that is sent through the shell comes a second time, as a part of the call that was approved.
    if let Some(parent) = event.detail("parent-call-id")
        && host_state.get(Scope::Session, APPROVED_CALL).as_deref() == Some(parent)
    {
        decision.ruling = Ruling::Pass;
        return Settled::Covered;
    }
    // A shell call's other fields are a description and a timeout, which a model words anew each time.
    let call = event.shell().map_or_else(|| in_words(tool), str::to_owned);
    let dir = paths::text(&paths::tidy(&event.cwd.join(tool.dir.as_deref().unwrap_or(Path::new("")))));
    let digest = Digest::of_parts([&tool.name, &call, &dir]);
    let id = &digest.short()[..ID_LENGTH];

    let mut is_approved = false;
    for (known, request) in requests(host_state) {
        is_approved |= request.digest == digest && request.approved && request.is_live(event.time);
        if known == id || !request.is_live(event.time) {
            host_state.set(Scope::Project, &format!("{PREFIX}{known}"), None);
        }
    }
    if is_approved {
        host_state.set(Scope::Session, APPROVED_CALL, event.detail("call-id").map(str::to_owned));
        decision.ruling = Ruling::Pass;
        return Settled::Spent;
    }
    (decision.ruling, decision.rewrite) = (Ruling::Deny, None);
    decision.reason = format!(
        "{reason}\n[tenter] This needs the user's consent. Ask them to run `tenter approve {id}` in their own \
         terminal, then repeat the call exactly. You cannot run that for them."
    );
    let (time, call) = (event.time, text::clip(&call, 4000));
    let request = Request { digest, time, not_before: time.saturating_sub(DAY_MS), call, dir, reason, approved: false };
    host_state.set_json(Scope::Project, &format!("{PREFIX}{id}"), &request);
    Settled::Waits(id.to_owned())
}

/// With sorted keys, since a model that repeats a call need not keep their order.
fn in_words(tool: &ToolCall) -> String {
    let mut input = tool.input.clone();
    input.sort_all_objects();
    format!("{} {input}", tool.name)
}

/// The calls in one worktree that wait for approval or hold it, by id.
pub fn waiting(store: &Store, now: u64) -> Vec<(String, Request)> {
    let mut all = requests(&mut HostState::open(store, None));
    all.retain(|(_, request)| request.is_live(now));
    all
}

pub fn approve(store: &Store, id: &str, request: Request, now: u64) -> Result<()> {
    let approved = Request { approved: true, time: now, not_before: now.saturating_sub(DAY_MS), ..request };
    host_state::amend(store, |host_state| host_state.set_json(Scope::Project, &format!("{PREFIX}{id}"), &approved))
}

fn requests(host_state: &mut HostState) -> Vec<(String, Request)> {
    let keys = host_state.transaction.keys(Scope::Project, PREFIX).unwrap_or_default();
    keys.iter()
        .filter_map(|key| Some((key[PREFIX.len()..].to_owned(), host_state.get_json(Scope::Project, key)?)))
        .collect()
}
