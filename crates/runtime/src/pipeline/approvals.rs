//! The person's consent to one refused call, given with `tenter approve`. Where the harness cannot ask, an ask becomes a
//! deny until then.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::host_state::{self, HostState};
use crate::audit::GuestRecord;
use crate::state::{Scope, Store};
use tenter_core::decision::{Decision, NO_COPY, Report, Ruling, UNPARSED};
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName, ToolCall};
use tenter_core::{paths, text};

const PREFIX: &str = "approval/";
/// The harness's id for the last call that an approval let through.
const APPROVED_CALL: &str = "approved-call";
/// Long enough that nobody can find a harmless call with the id of a harmful one.
const ID_LENGTH: usize = 16;
pub(super) const DAY_MS: u64 = 24 * 3600 * 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The key under which it is stored has this.
    #[serde(skip)]
    id: String,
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
    /// The guests and rules whose deny it lifts too, since the person has seen them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denials: Vec<String>,
}

impl Request {
    pub fn new(digest: Digest, time: u64, call: String, dir: String, reason: String) -> Self {
        let not_before = time.saturating_sub(DAY_MS);
        Self { id: id_of(digest), digest, time, not_before, call, dir, reason, approved: false, denials: Vec::new() }
    }

    pub fn id(&self) -> String {
        self.id.clone()
    }

    pub fn is_live(&self, now: u64) -> bool {
        (self.not_before..self.time.saturating_add(DAY_MS)).contains(&now)
    }
}

pub fn id_of(digest: Digest) -> String {
    digest.short()[..ID_LENGTH].to_owned()
}

/// What the person can do about a refusal.
pub struct Remedies {
    /// None if a deny is not theirs to lift: a managed guest's, a failure's, or one that the model must mend.
    pub denials: Option<Vec<String>>,
    pub can_except: bool,
}

impl Remedies {
    pub fn of(guests: &[GuestRecord]) -> Self {
        let mut remedies = Self { denials: Some(Vec::new()), can_except: true };
        for guest in guests.iter().filter(|guest| !guest.observed && (guest.objects() || guest.error.is_some())) {
            let is_about_whole_call = guest.rules.iter().any(|rule| [UNPARSED, NO_COPY].contains(&rule.as_str()));
            let is_fixed = guest.is_managed() || guest.error.is_some();
            remedies.can_except &= !(is_fixed || is_about_whole_call || guest.action);
            if guest.verdict == Ruling::Deny.name() || guest.error.is_some() {
                remedies.denials.take_if(|_| is_fixed || guest.rules.is_empty());
                remedies.denials.iter_mut().for_each(|denials| denials.extend(guest.deciding_rules()));
            }
        }
        remedies
    }

    fn of_reports(reports: &[Report]) -> Self {
        Self::of(&Vec::from_iter(reports.iter().map(|report| GuestRecord::of(EventName::PreTool, report))))
    }
}

/// A refused call, and the consent that it has.
pub struct Consent {
    /// As it would wait for approval.
    request: Request,
    /// The scope of the approval that holds.
    given: Option<Scope>,
    can_except: bool,
}

pub enum Settled {
    /// The call has used up an approval.
    Spent,
    /// It needs none of its own.
    Covered,
    /// It waits for one, under this id.
    Waits(String),
    /// The harness asks, or the call is denied.
    Refused,
}

impl Consent {
    /// None unless the call is refused, and in a way that the person can lift. An approved deny becomes an ask, so that
    /// the call still gets its copy.
    pub fn look_up(
        host_state: &mut HostState,
        event: &Event,
        reports: &[Report],
        decision: &mut Decision,
    ) -> Option<Self> {
        let tool = event.tool.as_ref().filter(|_| matches!(decision.ruling, Ruling::Ask | Ruling::Deny))?;
        let Remedies { denials, can_except } = Remedies::of_reports(reports);
        // A deny that no guest gave is the host's own, as for a syntax error.
        let denials =
            if decision.ruling == Ruling::Ask { Vec::new() } else { denials.filter(|all| !all.is_empty())? };
        // A shell call's other fields are a description and a timeout, which a model words anew each time.
        let call = event.shell().map_or_else(|| in_words(tool), str::to_owned);
        let dir = paths::text(&paths::tidy(&event.cwd.join(tool.dir.as_deref().unwrap_or(Path::new("")))));
        let digest = Digest::of_parts([&tool.name, &call, &dir]);
        let request = Request::new(digest, event.time, text::clip(&call, 4000), dir, String::new());

        let holds = |scope: &Scope| {
            host_state.get_json::<Request>(*scope, &key(&request)).is_some_and(|stored| {
                let has_seen_all = denials.iter().all(|denial| stored.denials.contains(denial));
                let is_live = *scope == Scope::Session || stored.is_live(event.time);
                stored.digest == digest && stored.approved && is_live && has_seen_all
            })
        };
        let given = [Scope::Session, Scope::Project].into_iter().find(holds);
        if given.is_some() {
            decision.ruling = Ruling::Ask;
        }
        Some(Self { request, given, can_except })
    }

    pub fn digest(&self) -> Digest {
        self.request.digest
    }

    /// Turns an ask into a pass if the person has approved this very call, or into a deny if nobody can be asked.
    pub fn settle(&self, host_state: &mut HostState, event: &Event, can_ask: bool, decision: &mut Decision) -> Settled {
        if decision.ruling != Ruling::Ask || (can_ask && self.given.is_none()) {
            return Settled::Refused;
        }
        let reason = std::mem::take(&mut decision.reason);
        // A patch that is sent through the shell comes a second time, as a part of the call that was approved.
        if let Some(parent) = event.detail("parent-call-id")
            && host_state.get(Scope::Session, APPROVED_CALL).as_deref() == Some(parent)
        {
            decision.ruling = Ruling::Pass;
            return Settled::Covered;
        }
        for request in requests(host_state) {
            if request.digest == self.request.digest || !request.is_live(event.time) {
                host_state.set(Scope::Project, &key(&request), None);
            }
        }
        if self.given.is_some() {
            host_state.set(Scope::Session, APPROVED_CALL, event.detail("call-id").map(str::to_owned));
            decision.ruling = Ruling::Pass;
            return Settled::Spent;
        }
        let id = self.request.id();
        (decision.ruling, decision.rewrite) = (Ruling::Deny, None);
        decision.reason = format!(
            "{reason}\n[tenter] This needs the user's consent. Ask them to run `tenter approve {id}` in their own \
             terminal, then repeat the call exactly. You cannot run that for them. {}",
            self.lasting()
        );
        host_state.set_json(Scope::Project, &key(&self.request), &Request { reason, ..self.request.clone() });
        Settled::Waits(id)
    }

    /// For a call that is denied, or that the harness asks about.
    pub fn remedy(&self, ruling: Ruling) -> String {
        let (id, widest) = (self.request.id(), if self.can_except { "--always" } else { "--session" });
        match ruling {
            Ruling::Ask => format!("[tenter] To be asked about this no more, run `tenter approve {id} {widest}`."),
            _ => format!(
                "[tenter] If this is a false alarm, the user can let it through once with `tenter approve {id}`. {}",
                self.lasting()
            ),
        }
    }

    fn lasting(&self) -> &'static str {
        if self.can_except { "With `--session` or `--always`, that lasts." } else { "With `--session`, that lasts." }
    }
}

fn key(request: &Request) -> String {
    format!("{PREFIX}{}", request.id())
}

/// With sorted keys, since a model that repeats a call need not keep their order.
pub(super) fn in_words(tool: &ToolCall) -> String {
    let mut input = tool.input.clone();
    input.sort_all_objects();
    format!("{} {input}", tool.name)
}

/// The calls in one worktree that wait for approval or hold it.
pub fn waiting(store: &Store, now: u64) -> Vec<Request> {
    let mut all = requests(&mut HostState::open(store, None));
    all.retain(|request| request.is_live(now));
    all
}

/// For one use within a day, or for all of this session.
pub fn approve(store: &Store, request: Request, session: Option<&str>, now: u64) -> Result<()> {
    let approved = Request { approved: true, time: now, not_before: now.saturating_sub(DAY_MS), ..request };
    host_state::amend(store, session, |host_state| {
        host_state.set(Scope::Project, &key(&approved), None);
        host_state.set_json(
            if session.is_some() { Scope::Session } else { Scope::Project },
            &key(&approved),
            &approved,
        );
    })
}

/// For a call that needs approval no more.
pub fn forget(store: &Store, request: &Request) -> Result<()> {
    host_state::amend(store, None, |host_state| host_state.set(Scope::Project, &key(request), None))
}

fn requests(host_state: &mut HostState) -> Vec<Request> {
    let keys = host_state.transaction.keys(Scope::Project, PREFIX).unwrap_or_default();
    let read = |key: &String| {
        let id = key.strip_prefix(PREFIX)?.to_owned();
        Some(Request { id, ..host_state.get_json(Scope::Project, key)? })
    };
    keys.iter().filter_map(read).collect()
}
