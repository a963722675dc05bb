//! Actions that a guest names. They join those that the event calls for, and the guest is asked again with the result.

use std::sync::Arc;
use std::time::Instant;

use tenter_core::config::{Action, Layer};
use tenter_core::decision::Decision;

use super::host_state::HostState;
use super::{Judgement, Pipeline, Round, acting};
use crate::actions::{self, Due};
use crate::event_context::{ActionResult, ActionRun, EventContext};

enum Reply {
    Known(ActionResult),
    MustRun(Due),
    /// A case has given no result for it.
    Unknown,
}

impl Pipeline {
    /// Asks the guests again for as long as they name an action whose result is known without running it, such as one
    /// that does not exist. Their grants bound that. Also returns the actions that they still wait for.
    pub(super) fn consult_with_results(
        &mut self,
        event_context: &Arc<EventContext>,
        host_state: &mut HostState,
        budget: usize,
        latest: Instant,
    ) -> (Round, Decision, Vec<Due>) {
        self.settle(event_context, host_state);
        loop {
            let (round, decision) = self.consult(event_context, budget, latest);
            let (has_news, waiting) = self.settle(event_context, host_state);
            if !has_news {
                return (round, decision, waiting);
            }
        }
    }

    /// Returns whether a wish got its result, and the actions that must run for the others.
    fn settle(&self, event_context: &EventContext, host_state: &mut HostState) -> (bool, Vec<Due>) {
        let (mut has_news, mut waiting) = (false, Vec::new());
        for wish in event_context.wishes.all().iter_mut().filter(|wish| wish.result.is_none()) {
            match self.reply(&wish.name, wish.layer, event_context, host_state) {
                Reply::Known(result) => (wish.result, has_news) = (Some(result), true),
                Reply::MustRun(due) => waiting.push(due),
                Reply::Unknown => {}
            }
        }
        (has_news, waiting)
    }

    fn reply(&self, name: &str, layer: Layer, event_context: &EventContext, host_state: &mut HostState) -> Reply {
        if let Some(supplied) = &self.supplied_actions {
            return supplied.get(name).cloned().map_or(Reply::Unknown, Reply::Known);
        }
        let Some((index, action)) = actions::named(name, layer, &self.workspace.config.actions) else {
            return Reply::Known(Err(format!("there is no action `{name}`, or it is switched off or forbidden")));
        };
        if let Some(run) = self.runs.iter().find(|run| run.due.index == index) {
            return Reply::Known(
                run.result.clone().map(|succeeded| ActionRun { succeeded, output: run.output.clone() }),
            );
        }
        if let Some(hindrance) = self.hindrance(action, event_context) {
            return Reply::Known(Err(format!("the action `{name}` {hindrance}")));
        }
        match actions::due_by_name(index, event_context, || acting::written_earlier(host_state)) {
            Some(due) => Reply::MustRun(due),
            // With no files, there is nothing for it to object to.
            None => Reply::Known(Ok(ActionRun { succeeded: true, output: String::new() })),
        }
    }

    fn hindrance(&self, action: &Action, event_context: &EventContext) -> Option<&'static str> {
        let workspace = &*self.workspace;
        if !workspace.lets_run(action) {
            Some("needs `tenter trust`")
        } else if action.table.background {
            Some("runs in the background, and so has no result")
        } else if workspace.is_paused(&action.name, action.layer, event_context.event.time) {
            Some("is paused")
        } else if self.hook.is_some() && actions::is_nested(workspace) {
            Some("does not run for an agent that an action has started")
        } else {
            None
        }
    }
}

impl Judgement {
    pub(super) fn add_wished(&mut self, wished: Vec<Due>) {
        for due in wished {
            if self.due.iter().all(|known| known.index != due.index) {
                self.due.push(due);
            }
        }
    }
}
