//! Context that one event could not deliver to the model, and that a later one carries.

use tenter_core::decision::{Receiver, TEXT_BUDGET};
use tenter_core::event::{Event, EventName};
use tenter_core::text;

use super::host_state::HostState;
use super::judgement::Judgement;

const SEPARATOR: &str = "\n\n";

pub struct Carried(Option<String>);

impl Carried {
    pub fn take(host_state: &mut HostState, event: &Event, receiver: &Receiver) -> Self {
        Self(if receiver.takes_context { host_state.take_carried(event) } else { None })
    }

    /// How much room is left for this event's own context.
    pub fn budget_left(&self, event: &Event) -> usize {
        if event.name == EventName::Command {
            return usize::MAX / 2;
        }
        TEXT_BUDGET.saturating_sub(self.0.as_ref().map_or(0, |carried| carried.len() + SEPARATOR.len()))
    }

    pub fn deliver(self, judgement: &mut Judgement, event: &Event, receiver: &Receiver) {
        let budget = self.budget_left(event);
        let Some(mut carried) = self.0 else { return };
        let Judgement { decision, round, host_state, .. } = judgement;
        // What was carried may be a lower layer's, so it gives way to the managed guests.
        let claimed = round.managed_context();
        if claimed > budget {
            carried = text::clip(carried.trim_end(), TEXT_BUDGET.saturating_sub(claimed + SEPARATOR.len()));
            decision.context = round.merge(claimed).context;
            decision.notice("Context from an earlier event was cut to fit the budget.");
        }
        // The model never sees a dropped prompt, nor the context that goes with it.
        if event.name == EventName::Prompt && decision.ruling.refuses() && receiver.can_block {
            host_state.carry(event, carried.trim_end(), TEXT_BUDGET);
        } else {
            decision.context = (carried + SEPARATOR + &decision.context).trim_end().to_owned();
        }
    }
}

/// Keeps the decision's context for a later event, if the receiver takes none.
pub fn keep_for_later(judgement: &mut Judgement, event: &Event, receiver: &Receiver) {
    let Judgement { decision, host_state, .. } = judgement;
    if receiver.takes_context || decision.context.is_empty() {
        return;
    }
    let context = std::mem::take(&mut decision.context);
    if !host_state.carry(event, &context, TEXT_BUDGET) {
        decision.notice("Context that waits for the next event was cut to fit the budget.");
    }
}
