//! The way of an event: which guests, their answers, one decision, and what is saved afterwards.

mod acting;
mod admission;
pub mod approvals;
mod carried;
mod continuity;
mod duplicates;
mod exceptions;
mod failure;
mod host_state;
mod interests;
mod judgement;
mod keeping;
pub mod proposals;
mod round;
mod runner;
mod sequel;
mod syntax;
mod unheard;
mod wished;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::actions::{Hook, Run};
use crate::audit::Record;
use crate::event_context::{ActionResults, EventContext};
use crate::sandbox::Caller;
use crate::state::Transaction;
use crate::workspace::Workspace;
use approvals::Consent;
use carried::Carried;
use host_state::HostState;
pub use judgement::Judgement;
pub use round::Round;
use runner::Runner;
pub use runner::{Inspection, Prepared};
use sequel::Sequel;
use tenter_core::config::{Instance, Layer};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::digest::Digest;
use tenter_core::event::{APPROVAL_WAITS, Event, EventName};

/// For all the guests of one event together. Higher layers run first, so a lower one cannot starve them.
const GUESTS_TIME: Duration = Duration::from_secs(12);

pub struct Pipeline {
    pub workspace: Arc<Workspace>,
    runner: Runner,
    /// The name of the one guest to ask, for `tenter run`.
    pub only: Option<String>,
    /// Which of the harness's settings started this hook.
    pub wiring: Option<String>,
    /// Actions run only for a hook. Whatever else judges an event finds them, and no more.
    pub hook: Option<Hook>,
    /// The actions that have run for this event.
    runs: Vec<Run>,
    /// What a test case gives the guests in place of running actions.
    pub supplied_actions: Option<ActionResults>,
    is_rehearsal: bool,
    /// For the log. None if another wiring has answered the event, and so has logged it.
    sequel: Option<Sequel>,
}

impl Pipeline {
    pub fn new(workspace: Workspace) -> Self {
        Self::sharing(Arc::new(workspace))
    }

    pub fn sharing(workspace: Arc<Workspace>) -> Self {
        let runner = Runner::new(workspace.clone());
        Self {
            runner,
            workspace,
            only: None,
            wiring: None,
            hook: None,
            runs: Vec::new(),
            supplied_actions: None,
            is_rehearsal: true,
            sequel: None,
        }
    }

    /// One that does not wait long for a guest to be compiled. `keep_interim` is given what the higher layers have
    /// decided, before each lower one runs.
    pub fn for_hook(workspace: Workspace, keep_interim: fn(Decision)) -> Self {
        let mut pipeline = Self::new(workspace);
        pipeline.runner.caller = Caller::Hook;
        pipeline.runner.keep_interim = Some(keep_interim);
        pipeline
    }

    /// One that finds and describes each guest only once.
    pub fn for_many_events(workspace: Arc<Workspace>) -> Self {
        let mut pipeline = Self::sharing(workspace);
        pipeline.runner.remembered = Some(Vec::new());
        pipeline
    }

    /// Calls the guests whatever their interests say.
    pub fn wake_all(&mut self) {
        self.runner.heeds_interests = false;
    }

    /// Compiles the guest if need be, however long that takes. The error says why it is of no use.
    pub fn prepare(&mut self, instance: &Instance) -> Result<Prepared, String> {
        let no_hurry = Instant::now() + Duration::from_secs(3600);
        let prepared = self.runner.prepare(instance, no_hurry).map_err(|error| error.cause(instance))?;
        self.runner.load(instance, &prepared.artifact, no_hurry).map_err(|error| format!("{error:#}"))?;
        Ok(prepared)
    }

    /// Whether it is the managed ceiling that keeps this guest from running.
    pub fn is_forbidden(&self, instance: &Instance) -> bool {
        matches!(self.runner.admitted(instance), Err(failure::GuestError::Forbidden { .. }))
    }

    /// The managed guests that cannot be loaded or reject their settings, each with the cause. It waits as `caller` would.
    pub(crate) fn unfit_guests(workspace: Workspace, caller: Caller) -> Vec<(Instance, String)> {
        let Self { workspace, mut runner, .. } = Self::new(workspace);
        runner.caller = caller;
        let managed = workspace.config.guests.iter().filter(|guest| guest.layer == Layer::Managed);
        let latest = Instant::now() + GUESTS_TIME / 2;
        managed.filter_map(|it| Some((it.clone(), runner.prepare(it, latest).err()?.cause(it)))).collect()
    }

    /// Like [`Self::prepare`], but a guest that rejects its settings is no error.
    pub fn inspect(&mut self, instance: &Instance) -> Result<Inspection> {
        self.runner.inspect(instance, Instant::now() + GUESTS_TIME)
    }

    /// Decides, and changes nothing.
    pub fn rehearse(&mut self, event: Event, receiver: &Receiver) -> Judgement {
        self.is_rehearsal = true;
        self.runs.clear();
        self.judge(&self.event_context(event), receiver, Instant::now() + GUESTS_TIME)
    }

    /// Decides and runs the actions, then saves state, creates files and writes the log.
    pub fn perform(&mut self, event: Event, receiver: &Receiver) -> Judgement {
        self.is_rehearsal = false;
        self.runs.clear();
        let (event_context, mut latest) = (self.event_context(event), Instant::now() + GUESTS_TIME);
        let mut judgement = self.judge(&event_context, receiver, latest);
        // If this fails, a later fault in the managed policy denies, which is the safe side.
        let _ = self.workspace.managed.remember();
        self.act(&mut judgement, &event_context, receiver);
        if !self.runs.is_empty() {
            latest = Instant::now() + GUESTS_TIME;
        }
        let saved = self.save_state(&mut judgement, &event_context, receiver, latest);
        if let Some(trouble) = self.runner.cache_trouble() {
            judgement.decision.notice(format!(
                "The cache cannot be written, so every event compiles its guests again; run `tenter doctor`. {trouble}"
            ));
        }
        judgement.account_for_saving(saved, &event_context.event);
        judgement.create_files();
        judgement.note_in_session();
        self.start_background(&mut judgement);
        self.log(&judgement, &event_context.event);
        if event_context.event.name == EventName::SessionStart && self.runner.caller == Caller::Hook {
            self.runner.compile_ahead();
        }
        self.workspace.cache.save_bundle();
        judgement
    }

    /// Sends the event `notification`, for a call that waits for the person's consent. Nobody hears its answer.
    pub fn notify_of_approval(&mut self, call: &Event, message: String) {
        let mut event = Event::new(EventName::Notification, call.harness, call.cwd.clone());
        (event.session, event.agent, event.text) = (call.session.clone(), call.agent.clone(), Some(message));
        event.details.push(("source", APPROVAL_WAITS.to_owned()));
        // It tells this notification from the next, and so lets a second wiring know it for the same.
        event.payload = serde_json::json!({ "call": Digest::of(&*call.payload) }).to_string().into();
        self.runner.keep_interim = None;
        self.perform(event, &Receiver { takes_context: false, shows_notices: false, ..Receiver::PERSON });
    }

    fn event_context(&self, mut event: Event) -> Arc<EventContext> {
        continuity::recall(&self.workspace.store, &mut event);
        EventContext::new(event, self.workspace.clone())
    }

    fn judge(&mut self, event_context: &Arc<EventContext>, receiver: &Receiver, latest: Instant) -> Judgement {
        let event = &event_context.event;
        let mut host_state = HostState::open(&self.workspace.store, event.session.as_deref());
        if let Some(wiring) = &self.wiring
            && let Some(decision) = duplicates::earlier_answer(&mut host_state, event_context, wiring)
        {
            self.sequel = None;
            return Judgement::new(decision, Round::empty(event_context.clone()), host_state);
        }
        let carried = Carried::take(&mut host_state, event, receiver);
        self.runner.from_actions =
            unheard::reports(&self.runs, &self.workspace.config.actions, &mut host_state, event, receiver);
        let (mut round, mut decision, wished) =
            self.consult_with_results(event_context, &mut host_state, carried.budget_left(event), latest);
        syntax::send_back(&mut host_state, &round, &mut decision);
        let consent = Consent::look_up(&mut host_state, event, &round.reports, &mut decision);
        let copy = keeping::keep(&mut round, &mut decision, carried.budget_left(event), self.is_rehearsal);
        // The want of a copy may be the first objection.
        let consent = consent.or_else(|| Consent::look_up(&mut host_state, event, &round.reports, &mut decision));

        let mut judgement = Judgement::new(decision, round, host_state);
        carried.deliver(&mut judgement, event, receiver);
        judgement.limit_blocks(event, receiver);
        judgement.adapt_to_receiver(event, receiver);
        let needs_consent = judgement.decision.ruling == Ruling::Ask;
        if let Some(consent) = &consent {
            judgement.settle(consent, event, receiver, self.runner.caller == Caller::Hook);
        }
        let is_approved = needs_consent && judgement.decision.ruling == Ruling::Pass;
        self.sequel = Some(Sequel::follow(&mut judgement, event, is_approved));
        judgement.report_damaged_state(receiver);
        judgement.drop_changes_if_denied(copy);
        judgement.find_actions(receiver);
        judgement.add_wished(wished);
        carried::keep_for_later(&mut judgement, event, receiver);
        judgement.add_notices(event, receiver);
        continuity::note(&mut judgement.host_state, event_context, &judgement.decision);
        if let Some(wiring) = &self.wiring
            && judgement.would_show_if_repeated()
        {
            duplicates::remember(&mut judgement.host_state, event_context, wiring, &judgement.decision);
        }
        judgement
    }

    fn consult(&mut self, event_context: &Arc<EventContext>, budget: usize, latest: Instant) -> (Round, Decision) {
        let round = Round::run(&mut self.runner, event_context.clone(), self.only.as_deref(), latest);
        let decision = round.merge(budget);
        match decision.rewrite.as_ref().map(|command| event_context.event.with_shell(command)) {
            None => (round, decision),
            Some(None) => {
                let cause = "A guard asked to rewrite a call that is no shell command.";
                (round, Decision::host_fault(event_context.event.name, cause))
            }
            Some(Some(rewritten)) => {
                let round = round.replay_rewritten(&mut self.runner, rewritten, latest);
                let decision = round.merge(budget);
                (round, decision)
            }
        }
    }

    /// If another hook has changed what the guests read, the event is judged again under the lock.
    fn save_state(
        &mut self,
        judgement: &mut Judgement,
        event_context: &Arc<EventContext>,
        receiver: &Receiver,
        latest: Instant,
    ) -> Result<()> {
        if !judgement.transactions().any(Transaction::has_changes) {
            return Ok(());
        }
        let _lock = self.workspace.store.lock()?;
        if !judgement.transactions().all(Transaction::is_current) {
            *judgement = self.judge(event_context, receiver, latest);
        }
        judgement.transactions().try_for_each(Transaction::save)
    }

    fn log(&self, judgement: &Judgement, event: &Event) {
        let Judgement { decision, round, .. } = judgement;
        let Some(sequel) = &self.sequel else { return };
        let went_unguarded = !round.paused.is_empty() && event.name == EventName::PreTool;
        let is_decision = !round.reports.is_empty() || went_unguarded;
        if !is_decision && !event.name.bounds_session() && !sequel.has_run() {
            return;
        }
        let mut record = sequel.add_to(Record::of_event(event, &self.workspace, decision, &round.reports));
        (record.paused, record.approval) = (round.paused.clone(), judgement.approvable);
        // An approval that could not be marked as used has let nothing through.
        record.approved &= !decision.ruling.refuses();
        if !is_decision {
            (record.decision, record.reason) = (None, String::new());
        }
        self.workspace.log().note(&record);
    }
}
