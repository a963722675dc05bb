//! The way of an event: which guests, their answers, one decision, and what is saved afterwards.

pub mod approvals;
mod continuity;
mod failure;
mod ledger;
mod round;
mod runner;
mod twins;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::audit::Record;
use crate::sandbox::{Caller, Occasion};
use crate::state::Slate;
use crate::view::Secrets;
use crate::workspace::Workspace;
use ledger::Ledger;
pub use round::Round;
use runner::Runner;
pub use runner::{Inspection, Prepared};
use tenter_core::config::Instance;
use tenter_core::decision::{Decision, Receiver, Ruling, TEXT_BUDGET};
use tenter_core::event::{Event, EventName};
use tenter_core::text;

/// For all the guests of one event together. Higher layers run first, so a lower one cannot starve them.
const GUESTS_TIME: Duration = Duration::from_secs(12);

pub struct Judgement {
    pub decision: Decision,
    pub round: Round,
    /// False if state could not be saved.
    pub saved: bool,
    ledger: Ledger,
    spends_approval: bool,
}

pub struct Pipeline {
    pub workspace: Arc<Workspace>,
    runner: Runner,
    /// The name of the one guest to ask, for `tenter run`.
    pub only: Option<String>,
    /// Which of the harness's settings started this hook.
    pub wiring: Option<String>,
}

impl Pipeline {
    pub fn new(workspace: Workspace) -> Self {
        Self::sharing(Arc::new(workspace))
    }

    pub fn sharing(workspace: Arc<Workspace>) -> Self {
        Self { runner: Runner::new(workspace.clone()), workspace, only: None, wiring: None }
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

    /// Compiles the guest if need be, however long that takes. The error says why it is of no use.
    pub fn prepare(&mut self, instance: &Instance) -> Result<Prepared, String> {
        let no_hurry = Instant::now() + Duration::from_secs(3600);
        let prepared = self.runner.prepare(instance, no_hurry).map_err(|mishap| mishap.cause(instance))?;
        self.runner.load(instance, &prepared.artifact, no_hurry).map_err(|error| format!("{error:#}"))?;
        Ok(prepared)
    }

    /// Like [`Self::prepare`], but a guest that rejects its settings is no error.
    pub fn inspect(&mut self, instance: &Instance) -> Result<Inspection> {
        self.runner.inspect(instance, Instant::now() + GUESTS_TIME)
    }

    /// Decides, and changes nothing.
    pub fn rehearse(&mut self, event: Event, receiver: &Receiver) -> Judgement {
        self.judge(&self.occasion(event), receiver, Instant::now() + GUESTS_TIME)
    }

    /// Decides, then saves state and creates files.
    pub fn perform(&mut self, event: Event, receiver: &Receiver) -> Judgement {
        let (occasion, latest) = (self.occasion(event), Instant::now() + GUESTS_TIME);
        let mut judgement = self.judge(&occasion, receiver, latest);
        let mut saved = Ok(());
        if judgement.slates().any(Slate::has_changes) {
            saved = self.workspace.store.lock().and_then(|_lock| {
                if !judgement.slates().all(Slate::is_current) {
                    judgement = self.judge(&occasion, receiver, latest);
                }
                judgement.slates().try_for_each(Slate::save)
            });
        }
        judgement.saved = saved.is_ok();
        let Judgement { decision, round, ledger, spends_approval, .. } = &mut judgement;
        if let Some(trouble) = self.runner.cache_trouble() {
            decision.notice(format!(
                "The cache cannot be written, so every event compiles its guests again; run `tenter doctor`. {trouble}"
            ));
        }
        if let Err(error) = &saved {
            // An approval that is not struck off would serve any number of calls.
            if *spends_approval {
                let cause = format!(
                    "The approval cannot be marked as used, so the call is not run; run `tenter doctor`. {error:#}"
                );
                *decision = Decision::host_fault(EventName::PreTool, &cause);
                round.pending.clear();
            }
            decision.notice(format!("State was not saved: {error:#}"));
        }
        if (saved.is_err() || ledger.has_lost_track) && occasion.event.repeated && decision.ruling.refuses() {
            ledger::let_stop(decision, "tenter cannot count blocked stops");
        }
        for scaffold in round.pending.iter().filter_map(|pending| pending.scaffold.as_ref()) {
            if let Err(error) = scaffold.create() {
                decision.notice(format!("{error:#}"));
            }
        }
        if !round.reports.is_empty() || (!round.paused.is_empty() && occasion.event.name == EventName::PreTool) {
            let Workspace { project, places, config, .. } = &*self.workspace;
            let secrets = Secrets::new(&project.root, places, config, None);
            let record = Record::of_event(&occasion.event, &project.root, &secrets, decision, &round.reports);
            self.workspace.log().note(&Record { paused: round.paused.clone(), ..record });
        }
        judgement
    }

    fn occasion(&self, mut event: Event) -> Arc<Occasion> {
        continuity::recall(&self.workspace.store, &mut event);
        Occasion::new(event, self.workspace.clone())
    }

    fn judge(&mut self, occasion: &Arc<Occasion>, receiver: &Receiver, latest: Instant) -> Judgement {
        let event = &occasion.event;
        let mut ledger = Ledger::open(&self.workspace.store, event.session.as_deref());
        if let Some(decision) = self.wiring.as_ref().and_then(|wiring| twins::echo(&mut ledger, occasion, wiring)) {
            let round = Round::empty(occasion.clone());
            return Judgement { decision, round, saved: true, ledger, spends_approval: false };
        }
        let mut carried =
            receiver.takes_context.then(|| ledger.take_carried(event)).flatten().map(|text| text + "\n\n");
        let budget = match event.name {
            EventName::Command => usize::MAX / 2,
            _ => TEXT_BUDGET.saturating_sub(carried.as_ref().map_or(0, String::len)),
        };
        let (round, mut decision) = self.consult(occasion, budget, latest);
        // What was carried may be a lower layer's, so it gives way.
        if let Some(carried) = &mut carried
            && let claimed = round.managed_context()
            && claimed > budget
        {
            *carried = text::clip(carried.trim_end(), TEXT_BUDGET.saturating_sub(claimed + 2)) + "\n\n";
            decision.context = round.merge(claimed).context;
            decision.notice("Context from an earlier event was cut to fit the budget.");
        }
        let drops_prompt = event.name == EventName::Prompt && decision.ruling.refuses() && receiver.can_block;
        match carried {
            // The model never sees a dropped prompt, nor what rides on it.
            Some(carried) if drops_prompt => _ = ledger.carry(event, carried.trim_end(), TEXT_BUDGET),
            Some(carried) => decision.context = (carried + &decision.context).trim_end().to_owned(),
            None => {}
        }

        let mut judgement = Judgement { decision, round, saved: true, ledger, spends_approval: false };
        judgement.fit(event, receiver);
        continuity::note(&mut judgement.ledger, occasion, &judgement.decision);
        if let Some(wiring) = self.wiring.as_ref().filter(|_| judgement.would_show_if_repeated()) {
            twins::remember(&mut judgement.ledger, occasion, wiring, &judgement.decision);
        }
        judgement
    }

    fn consult(&mut self, occasion: &Arc<Occasion>, budget: usize, latest: Instant) -> (Round, Decision) {
        let round = Round::play(&mut self.runner, occasion.clone(), self.only.as_deref(), latest);
        let decision = round.merge(budget);
        match decision.rewrite.as_ref().map(|command| occasion.event.with_shell(command)) {
            None => (round, decision),
            Some(None) => {
                let cause = "A guard asked to rewrite a call that is no shell command.";
                (round, Decision::host_fault(occasion.event.name, cause))
            }
            Some(Some(rewritten)) => {
                let round = round.replay_rewritten(&mut self.runner, rewritten, latest);
                let decision = round.merge(budget);
                (round, decision)
            }
        }
    }
}

impl Judgement {
    /// Makes the decision one that the receiver can honour.
    fn fit(&mut self, event: &Event, receiver: &Receiver) {
        let Self { decision, round, ledger, spends_approval, .. } = self;
        if receiver.can_block || !event.name.is_stop() {
            ledger.limit_blocks(event, &round.reports, decision);
        }
        // Where a rewrite becomes "run this instead", one that changes nothing would refuse the call for good.
        decision.rewrite.take_if(|command| event.shell() == Some(command));
        receiver.adapt(decision);
        if decision.ruling == Ruling::Ask && !receiver.can_ask {
            *spends_approval = approvals::settle(ledger, event, decision);
        }
        let guests = round.pending.iter().map(|pending| (pending.guest.as_str(), &pending.slate));
        for (owner, slate) in guests.chain([("tenter", &ledger.slate)]) {
            for file in slate.damaged_files() {
                let message = format!(
                    "The state in {} is damaged, so {owner} has forgotten it and starts afresh. \
                     `tenter state` shows what is remembered now.",
                    file.display()
                );
                decision.alert(receiver, &message);
            }
        }
        if decision.ruling == Ruling::Deny {
            round.pending.clear();
        }
        if !receiver.takes_context && !decision.context.is_empty() {
            let context = std::mem::take(&mut decision.context);
            if !ledger.carry(event, &context, TEXT_BUDGET) {
                decision.notice("Context that waits for the next event was cut to fit the budget.");
            }
        }
        if event.name == EventName::SessionStart && !round.paused.is_empty() {
            let paused = text::joined(text::distinct(&round.paused), ", ");
            decision.notice(format!("Paused: {paused}. `tenter resume` ends that."));
        }
        if event.name == EventName::SessionStart {
            round.occasion.workspace.places.warnings.iter().for_each(|warning| decision.notice(warning));
        }
        if round.held_back && receiver.shows_notices && ledger.should_mention_trust(&round.occasion.workspace) {
            decision.notice(
                "This project's configuration is not trusted, so it can only tighten. Run `tenter trust` to review \
                 and accept the rest.",
            );
        }
    }

    fn would_show_if_repeated(&self) -> bool {
        let Decision { ruling, context, notices, .. } = &self.decision;
        *ruling == Ruling::Block || !context.is_empty() || !notices.is_empty() || self.slates().any(Slate::has_changes)
    }

    fn slates(&self) -> impl Iterator<Item = &Slate> {
        self.round.pending.iter().map(|pending| &pending.slate).chain([&self.ledger.slate])
    }
}
