//! A decision with all that led to it, and the stages that make it one that the receiver can honour.

use anyhow::Result;
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName};
use tenter_core::text;

use super::approvals::{Consent, Settled};
use super::host_state::{self, HostState};
use super::round::Round;
use crate::actions::Due;
use crate::state::Transaction;

pub struct Judgement {
    pub decision: Decision,
    pub round: Round,
    /// The actions that the event calls for.
    pub due: Vec<Due>,
    /// The id under which the call waits for `tenter approve`.
    pub approval: Option<String>,
    /// What `tenter approve` knows the call by, if it is refused and the person can lift that.
    pub(super) approvable: Option<Digest>,
    /// False if state could not be saved, or a file could not be created.
    pub saved: bool,
    pub(super) host_state: HostState,
    spends_approval: bool,
}

impl Judgement {
    pub(super) fn new(decision: Decision, round: Round, host_state: HostState) -> Self {
        Self {
            decision,
            round,
            due: Vec::new(),
            approval: None,
            approvable: None,
            saved: true,
            host_state,
            spends_approval: false,
        }
    }

    pub(super) fn limit_blocks(&mut self, event: &Event, receiver: &Receiver) {
        if receiver.can_block || !event.name.is_stop() {
            self.host_state.limit_blocks(event, &self.round.reports, &mut self.decision);
        }
    }

    pub(super) fn adapt_to_receiver(&mut self, event: &Event, receiver: &Receiver) {
        // Where a rewrite becomes "run this instead", one that changes nothing would refuse the call for good.
        self.decision.rewrite.take_if(|command| event.shell() == Some(command));
        receiver.adapt(&mut self.decision);
    }

    /// Only a hook offers a remedy, since only a call that was really made is on record.
    pub(super) fn settle(&mut self, consent: &Consent, event: &Event, receiver: &Receiver, is_hook: bool) {
        match consent.settle(&mut self.host_state, event, receiver.can_ask, &mut self.decision) {
            Settled::Spent => self.spends_approval = true,
            Settled::Waits(id) => self.approval = Some(id),
            Settled::Refused if is_hook => {
                let remedy = consent.remedy(self.decision.ruling);
                self.decision.reason += &format!("\n{remedy}");
            }
            Settled::Refused | Settled::Covered => {}
        }
        self.approvable = (self.decision.ruling >= Ruling::Ask).then(|| consent.digest());
    }

    pub(super) fn report_damaged_state(&mut self, receiver: &Receiver) {
        let guests = self.round.pending.iter().map(|pending| (pending.guest.as_str(), &pending.transaction));
        for (owner, transaction) in guests.chain([("tenter", &self.host_state.transaction)]) {
            for file in transaction.damaged_files() {
                let message = format!(
                    "The state in {} is damaged, so {owner} has forgotten it and starts afresh. \
                     `tenter state` shows what is remembered now.",
                    file.display()
                );
                self.decision.alert(receiver, &message);
            }
        }
    }

    /// `copy` is the id of one that was made for this call.
    pub(super) fn drop_changes_if_denied(&mut self, copy: Option<String>) {
        if self.decision.ruling == Ruling::Deny {
            self.round.pending.clear();
            copy.inspect(|id| self.round.event_context.workspace.shelf().remove(id));
        }
    }

    pub(super) fn note_in_session(&self) {
        let event_context = &self.round.event_context;
        let Some(session) = event_context.session().filter(|_| self.round.wants_session_record) else { return };
        let (event, is_denied) = (&event_context.event, self.decision.ruling == Ruling::Deny);
        let may_run = event.name == EventName::PreTool && !is_denied;
        let call = if may_run { event_context.facts().as_ref().ok() } else { None };
        event_context.workspace.with_ground(|ground| session.note(event, is_denied, call, ground));
    }

    /// Tells the person of pauses, of folders that were refused, and of what is forbidden or waits for trust.
    pub(super) fn add_notices(&mut self, event: &Event, receiver: &Receiver) {
        let Self { decision, round, host_state, .. } = self;
        let workspace = &round.event_context.workspace;
        if event.name == EventName::SessionStart {
            if !round.paused.is_empty() {
                let paused = text::joined(text::distinct(&round.paused), ", ");
                decision.notice(format!("Paused: {paused}. `tenter resume` ends that."));
            }
            if cfg!(windows) && workspace.config.audit.syslog {
                decision.notice("`[audit]` has `syslog = true`, but Windows has no syslog, so nothing is sent.");
            }
            for warning in workspace.places.warnings.iter().chain(&workspace.config.capped_actions).chain(&round.capped)
            {
                decision.notice(warning);
            }
        }
        if round.held_back && receiver.shows_notices && host_state.should_mention_trust(workspace) {
            decision.notice(
                "This project's configuration is not trusted, so it can only add restrictions. Run `tenter trust` to review \
                 and accept the rest.",
            );
        }
    }

    /// Takes back whatever would be unsafe without the state that could not be saved.
    pub(super) fn account_for_saving(&mut self, saved: Result<()>, event: &Event) {
        self.saved = saved.is_ok();
        if let Err(error) = saved {
            // An approval that is not marked as used would serve any number of calls.
            if self.spends_approval {
                let cause = format!(
                    "The approval cannot be marked as used, so the call is not run; run `tenter doctor`. {error:#}"
                );
                self.decision = Decision::host_fault(EventName::PreTool, &cause);
                self.round.pending.clear();
            }
            self.decision.notice(format!("State was not saved: {error:#}"));
        }
        if (!self.saved || self.host_state.has_lost_track) && event.repeated && self.decision.ruling.refuses() {
            host_state::let_stop(&mut self.decision, "tenter cannot count blocked stops");
        }
    }

    pub(super) fn create_files(&mut self) {
        for scaffold in self.round.pending.iter().filter_map(|pending| pending.scaffold.as_ref()) {
            if let Err(error) = scaffold.create() {
                self.decision.notice(format!("{error:#}"));
                self.saved = false;
            }
        }
    }

    pub(super) fn would_show_if_repeated(&self) -> bool {
        let Decision { ruling, context, notices, .. } = &self.decision;
        let changes_state = self.transactions().any(Transaction::has_changes);
        *ruling == Ruling::Block || !context.is_empty() || !notices.is_empty() || changes_state || !self.due.is_empty()
    }

    pub(super) fn transactions(&self) -> impl Iterator<Item = &Transaction> {
        self.round.pending.iter().map(|pending| &pending.transaction).chain([&self.host_state.transaction])
    }
}
