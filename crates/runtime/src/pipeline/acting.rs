//! The actions' place in an event: after the guards, never for a refused call, and once however often tenter is wired.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use tenter_core::config::{Action, OnFailure};
use tenter_core::decision::{self, Decision, Receiver};
use tenter_core::digest::Digest;
use tenter_core::event::EventName;
use tenter_core::text;

use super::host_state::HostState;
use super::{GUESTS_TIME, Judgement, Pipeline, duplicates};
use crate::actions::{self, Due, Launcher};
use crate::event_context::EventContext;
use crate::state::Scope;
use crate::workspace::Workspace;

const WRITTEN: &str = "written";
const WRITTEN_LIMIT: usize = 10_000;
const NAMES_LIMIT: usize = 500;
const MENTIONED: &str = "mentioned-actions";

impl Pipeline {
    /// Runs the actions that the agent waits for, and judges the event again with their results. That may call for
    /// further actions, as after a rewrite. No lock is held meanwhile.
    pub(super) fn act(&mut self, judgement: &mut Judgement, event_context: &Arc<EventContext>, receiver: &Receiver) {
        let mut launcher = None;
        while let Some(hook) = self.hook.clone().filter(|_| !self.unrun(judgement).is_empty()) {
            if launcher.is_none() && actions::is_nested(&self.workspace) {
                return self.hook = None;
            }
            if launcher.is_some() || self.claim(event_context) {
                let launcher = launcher.get_or_insert_with(|| Launcher::new(hook, &self.workspace));
                self.run_in_order(launcher, judgement);
            } else {
                self.hook = None;
            }
            *judgement = self.judge(event_context, receiver, Instant::now() + GUESTS_TIME);
        }
    }

    fn unrun(&self, judgement: &Judgement) -> Vec<Due> {
        let is_new = |due: &&Due| self.runs.iter().all(|run| run.due.index != due.index);
        let is_awaited = |due: &&Due| !due.action(&self.workspace.config.actions).table.background;
        judgement.runnable().filter(is_new).filter(is_awaited).cloned().collect()
    }

    fn run_in_order(&mut self, launcher: &Launcher, judgement: &Judgement) {
        let event_context = &judgement.round.event_context;
        let event = event_context.event.name;
        for due in self.unrun(judgement) {
            // A hook that runs out of time must still give the refusal that it has.
            self.runner.keep_interim.inspect(|keep| keep(judgement.decision.clone()));
            let run = launcher.run(&due, event_context);
            let alone = decision::alone(event, &run.report);
            self.runs.push(run);
            // The later ones must not hear of a call that is refused or replaced.
            if is_refused(event, &alone) || alone.rewrite.is_some() {
                break;
            }
        }
    }

    /// False if a hook from another wiring has taken this event.
    fn claim(&self, event_context: &EventContext) -> bool {
        let (Some(wiring), store) = (&self.wiring, &self.workspace.store) else { return true };
        let _lock = store.lock();
        let mut host_state = HostState::open(store, event_context.event.session.as_deref());
        if duplicates::earlier_answer(&mut host_state, event_context, wiring).is_some() {
            return false;
        }
        duplicates::remember(&mut host_state, event_context, wiring, &Decision::pass());
        // If this cannot be saved, running twice is better than not at all.
        let _ = host_state.transaction.save();
        true
    }

    /// A stop that is sent back is not the end of the work, so nobody is told of it.
    pub(super) fn start_background(&self, judgement: &mut Judgement) {
        let (event_context, all) = (judgement.round.event_context.clone(), &self.workspace.config.actions);
        let is_sent_back = event_context.event.name.judges_work() && judgement.decision.ruling.refuses();
        let background = Vec::from_iter(judgement.runnable().filter(|due| due.action(all).table.background).cloned());
        let Some(hook) = &self.hook else { return };
        if background.is_empty() || is_sent_back || actions::is_nested(&self.workspace) {
            return;
        }
        for due in background {
            if let Err(error) = Launcher::start(&due, &event_context, hook) {
                judgement.decision.notice(format!("{} could not be started: {error:#}", due.action(all).label()));
            }
        }
    }
}

impl Judgement {
    /// The actions that a hook would run, if the project were trusted.
    pub fn called_for(&self) -> impl Iterator<Item = &Due> {
        let is_refused = is_refused(self.round.event_context.event.name, &self.decision);
        self.due.iter().filter(move |_| !is_refused)
    }

    fn runnable(&self) -> impl Iterator<Item = &Due> {
        self.called_for().filter(|due| !due.waits_for_trust)
    }

    /// Finds the actions that the event calls for, and notes what later ones will need.
    pub(super) fn find_actions(&mut self, receiver: &Receiver) {
        let Self { round, host_state, decision, .. } = self;
        let EventContext { event, workspace, .. } = &*round.event_context;
        let all = &workspace.config.actions;
        if all.is_empty() {
            return;
        }
        if all.iter().any(wants_session_files) {
            round.wants_session_record = true;
            note_written(host_state, &round.event_context);
        }
        self.due = actions::due(&round.event_context, || written_earlier(host_state));
        let waiting = self.due.iter().filter(|due| due.waits_for_trust).map(|due| due.action(all));
        let untrusted = all.iter().filter(|action| !action.trusted && action.listens_to(event.name));
        let mut tell = |about: &str, actions: Vec<&Action>, cause: &str| {
            let names = text::clip(&text::joined(actions.iter().map(|action| action.label()), ", "), NAMES_LIMIT);
            if !actions.is_empty() && !event.name.only_informs() && is_news(about, workspace, host_state) {
                decision.alert(receiver, &format!("tenter does not run {names}, because {cause}"));
            }
        };
        let cause = "this project or its configuration is not trusted. Run `tenter trust` to review it.";
        tell("trust", waiting.chain(untrusted).collect(), cause);
        let is_gate =
            |action: &&Action| action.table.on_failure == Some(OnFailure::Block) && action.table.protocol.is_none();
        let put_off = all.iter().filter(|action| event.waiting && action.trusted && action.listens_to(event.name));
        tell("waiting", put_off.filter(is_gate).collect(), "work is still running in the background.");
    }
}

/// Whether the call or the prompt will not happen.
fn is_refused(event: EventName, decision: &Decision) -> bool {
    matches!(event, EventName::PreTool | EventName::Prompt | EventName::TaskCreated) && decision.ruling.refuses()
}

fn wants_session_files(action: &Action) -> bool {
    let events = action.table.when.as_ref().map_or(&[][..], |when| when.events());
    let only_for_calls = !events.is_empty() && events.iter().all(|event| event.is_about_tool());
    action.trusted && !only_for_calls && action.needs_files()
}

pub(super) fn written_earlier(host_state: &mut HostState) -> Vec<PathBuf> {
    host_state.get_json(Scope::Session, WRITTEN).unwrap_or_default()
}

fn note_written(host_state: &mut HostState, event_context: &EventContext) {
    let is_over = event_context.event.name == EventName::PostTool;
    let written = if is_over { actions::written_by_call(event_context) } else { Vec::new() };
    if written.is_empty() {
        return;
    }
    let mut all: BTreeSet<PathBuf> = host_state.get_json(Scope::Session, WRITTEN).unwrap_or_default();
    all.extend(
        written.into_iter().filter(|file| file.to_str().is_some()).take(WRITTEN_LIMIT.saturating_sub(all.len())),
    );
    host_state.set_json(Scope::Session, WRITTEN, &all);
}

/// True once in a session, and again when the configuration has changed.
fn is_news(about: &str, workspace: &Workspace, host_state: &mut HostState) -> bool {
    let content = Digest::of_parts(workspace.config.files.iter().map(|file| &file.text));
    host_state.is_news(Scope::Session, &format!("{MENTIONED}/{about}"), content)
}
