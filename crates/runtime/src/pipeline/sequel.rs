//! Whether a call that was asked about, or approved, then ran. No harness reports the person's answer, but a call that
//! runs comes back at post-tool. The calls that are awaited lie in the session's state, which that event reads anyway.

use serde::{Deserialize, Serialize};

use super::approvals;
use super::host_state::HostState;
use super::judgement::Judgement;
use crate::audit::Record;
use crate::state::Scope;
use tenter_core::decision::Ruling;
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName};

const KEY: &str = "awaited";
/// A call that the person declines never comes back, so the oldest are forgotten.
const REMEMBERED: usize = 64;

#[derive(Serialize, Deserialize)]
struct Awaited {
    id: Option<String>,
    digest: Digest,
    is_approved: bool,
}

impl Awaited {
    fn is(&self, event: &Event, digest: Digest) -> bool {
        match (&self.id, id_of(event)) {
            (Some(awaited), Some(id)) => *awaited == id,
            _ => self.digest == digest,
        }
    }
}

/// What the event's line says of that.
#[derive(Default)]
pub struct Sequel {
    digest: Option<Digest>,
    is_approved: bool,
    ran_after: Option<&'static str>,
}

impl Sequel {
    /// `is_approved` says that the call passes only because of `tenter approve`.
    pub fn follow(judgement: &mut Judgement, event: &Event, is_approved: bool) -> Self {
        match event.name {
            EventName::PreTool => Self::before_call(judgement, event, is_approved),
            EventName::PostTool => Self::after_call(&mut judgement.host_state, event),
            _ => Self::default(),
        }
    }

    fn before_call(judgement: &mut Judgement, event: &Event, is_approved: bool) -> Self {
        let Judgement { decision, host_state, approvable, .. } = judgement;
        let is_awaited = is_approved || decision.ruling == Ruling::Ask;
        // Without an id, an ask that was declined must not be taken for the cause of a later run of the same call.
        let may_replace = event.detail("call-id").is_none() && !awaited(host_state).is_empty();
        if !is_awaited && !may_replace && approvable.is_none() {
            return Self::default();
        }
        let (mut calls, digest) = (awaited(host_state), digest_of(event, decision.rewrite.as_deref()));
        calls.retain(|call| !call.is(event, digest));
        if is_awaited {
            calls.truncate(REMEMBERED - 1);
            calls.insert(0, Awaited { id: id_of(event), digest, is_approved });
        }
        store(host_state, &calls);
        Self { digest: (is_awaited || approvable.is_some()).then_some(digest), is_approved, ran_after: None }
    }

    fn after_call(host_state: &mut HostState, event: &Event) -> Self {
        let mut calls = awaited(host_state);
        if calls.is_empty() {
            return Self::default();
        }
        let digest = digest_of(event, None);
        let Some(place) = calls.iter().position(|call| call.is(event, digest)) else { return Self::default() };
        let call = calls.remove(place);
        store(host_state, &calls);
        let ran_after = Some(if call.is_approved { "approval" } else { "ask" });
        Self { digest: Some(call.digest), is_approved: false, ran_after }
    }

    pub fn has_run(&self) -> bool {
        self.ran_after.is_some()
    }

    pub fn add_to(&self, record: Record) -> Record {
        let ran_after = self.ran_after.map(str::to_owned);
        Record { call_digest: self.digest, approved: self.is_approved, ran_after, ..record }
    }
}

fn awaited(host_state: &mut HostState) -> Vec<Awaited> {
    host_state.get_json(Scope::Session, KEY).unwrap_or_default()
}

fn store(host_state: &mut HostState, calls: &[Awaited]) {
    host_state.set(Scope::Session, KEY, serde_json::to_string(calls).ok().filter(|_| !calls.is_empty()));
}

/// A digest, so that an id of any length takes the same room.
fn id_of(event: &Event) -> Option<String> {
    event.detail("call-id").map(|id| Digest::of(id).short())
}

/// Of the call as it runs. The directory is left out, since the call may have moved the shell by post-tool.
fn digest_of(event: &Event, rewrite: Option<&str>) -> Digest {
    match rewrite.or(event.shell()) {
        Some(command) => Digest::of(command),
        None => Digest::of(event.tool.as_ref().map(approvals::in_words).unwrap_or_default()),
    }
}
