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
    /// It can give the model another output in place of the tool's.
    pub can_redact: bool,
}

impl Receiver {
    pub const PERSON: Self = Self {
        takes_context: true,
        shows_notices: true,
        can_ask: true,
        can_rewrite: true,
        can_block: true,
        can_redact: true,
    };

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
        self.explain_redaction(decision);
    }

    /// A model that took a placeholder for the real value might write it into the file.
    fn explain_redaction(&self, decision: &mut Decision) {
        let Some(is_withheld) = decision.redacted.as_ref().map(|redacted| redacted.is_withheld) else { return };
        let told = match (self.can_redact, is_withheld) {
            (true, true) => "The tool ran, but its output is withheld, because a filter could not check it.",
            (true, false) => {
                "The tool ran, and parts of its output are hidden from you. The real values are still in place, so \
                 never write a placeholder over one."
            }
            (false, _) => "Do not repeat, store or use any secret in this tool's output.",
        };
        decision.context = joined([line("tenter", told), std::mem::take(&mut decision.context)]);
        if !self.can_redact {
            decision.redacted = None;
            let what = if is_withheld { "could not be checked for secrets" } else { "held a secret" };
            let message = format!(
                "A tool's output {what}, and this agent cannot replace that output, so the model has seen it. Change \
                 any credential that was in it."
            );
            decision.alert(self, &message);
        }
    }
}

pub(super) fn joined(parts: [String; 2]) -> String {
    text::joined(parts.into_iter().filter(|part| !part.is_empty()), "\n\n")
}
