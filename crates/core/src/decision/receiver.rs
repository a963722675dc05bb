//! What the receiver of a decision can do with it, and the nearest safe answer where it cannot.

use super::{Decision, Ruling, TEXT_BUDGET, line};
use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Receiver {
    /// Context reaches the model at this event.
    pub takes_context: bool,
    /// A message reaches the user at this event.
    pub shows_notices: bool,
    /// An ask stops the call until the person answers.
    pub can_ask: bool,
    pub can_rewrite: bool,
    /// A block has its effect at this event, and no other.
    pub can_block: bool,
}

impl Receiver {
    pub const PERSON: Self =
        Self { takes_context: true, shows_notices: true, can_ask: true, can_rewrite: true, can_block: true };

    /// An ask is left to the caller, since its substitute has to be remembered.
    pub fn adapt(&self, decision: &mut Decision) {
        if !self.can_rewrite
            && let Some(command) = decision.rewrite.take()
        {
            // The command is given whole: cut short, it would be another command.
            let instead = line("tenter", "This agent's commands cannot be rewritten. Run this instead:");
            let reasons = [std::mem::take(&mut decision.context), format!("{instead} {command}")];
            (decision.ruling, decision.reason) = (Ruling::Deny, joined(reasons));
        }
        if !self.can_block && decision.ruling == Ruling::Block {
            let said = [std::mem::take(&mut decision.reason), std::mem::take(&mut decision.context)];
            (decision.ruling, decision.context) = (Ruling::Pass, text::clip(&joined(said), TEXT_BUDGET));
        }
    }
}

pub(super) fn joined(parts: [String; 2]) -> String {
    text::joined(parts.into_iter().filter(|part| !part.is_empty()), "\n\n")
}
