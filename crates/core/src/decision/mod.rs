//! From the guests' reports to one decision. Everything here is a pure function.

mod context;
mod merge;
mod reasons;
mod receiver;
mod report;
mod summary;
#[cfg(test)]
mod tests;

use crate::event::EventName;
use crate::names::named_enum;
use crate::output::Redacted;
use crate::text;
pub use merge::{alone, merge};
pub use receiver::Receiver;
pub use report::{Answer, Failure, Finding, NO_COPY, Note, Report, Trace, Trail, UNPARSED, Verdict, VerdictKind};
pub use summary::Summary;

/// Below the 10,000 bytes or characters at which harnesses cut a hook's text.
pub const TEXT_BUDGET: usize = 9_500;
const LINE_LIMIT: usize = 2_000;
/// An action has more room than a guest, for its program's output.
pub const ACTION_LINE_LIMIT: usize = 4_400;

named_enum! {
    /// Weakest first. `Deny` refuses a tool call; `Block` refuses anything else.
    pub enum Ruling {
        Pass = "pass",
        Allow = "allow",
        Ask = "ask",
        Deny = "deny",
        Block = "block",
    }
}

impl Ruling {
    pub fn refuses(self) -> bool {
        self >= Self::Deny
    }

    /// The nearest ruling that means something at this event.
    fn at(self, event: EventName) -> Self {
        match self {
            Self::Block if event == EventName::PreTool => Self::Deny,
            _ if event == EventName::PreTool => self,
            Self::Ask | Self::Deny | Self::Block if event.can_be_refused() => Self::Block,
            _ => Self::Pass,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub ruling: Ruling,
    /// Never empty unless the ruling is a pass.
    pub reason: String,
    /// For the model.
    pub context: String,
    /// Shell text to run instead.
    pub rewrite: Option<String>,
    pub redacted: Option<Redacted>,
    /// For the user.
    pub notices: Vec<String>,
}

impl Decision {
    pub fn pass() -> Self {
        Self {
            ruling: Ruling::Pass,
            reason: String::new(),
            context: String::new(),
            rewrite: None,
            redacted: None,
            notices: Vec::new(),
        }
    }

    /// A fault in tenter itself: it denies a tool call, and neither drops a prompt nor holds up a stop.
    pub fn host_fault(event: EventName, cause: &str) -> Self {
        let message = line("tenter", cause);
        match event {
            EventName::PreTool => Self { ruling: Ruling::Deny, reason: message, ..Self::pass() },
            _ => Self { notices: vec![message], ..Self::pass() },
        }
    }

    /// Makes it a refusal with this one reason.
    pub fn deny(&mut self, label: &str, message: &str) {
        (self.ruling, self.reason, self.rewrite) = (Ruling::Deny, line(label, message), None);
    }

    pub fn notice(&mut self, message: impl AsRef<str>) {
        self.notices.push(line("tenter", message.as_ref()));
    }

    /// A notice that must arrive, so the model passes it on where the harness shows none.
    pub fn alert(&mut self, receiver: &Receiver, message: &str) {
        self.notice(message);
        if !receiver.shows_notices {
            let request = line("tenter", &format!("Tell the user: {message}"));
            self.context = receiver::joined([request, std::mem::take(&mut self.context)]);
        }
    }
}

/// `limit`, unless it is a person's command: that prints to a terminal, which cuts nothing.
fn room(event: EventName, limit: usize) -> usize {
    if event == EventName::Command { usize::MAX } else { limit }
}

fn line(label: &str, message: &str) -> String {
    line_within(LINE_LIMIT, label, message)
}

fn line_within(limit: usize, label: &str, message: &str) -> String {
    let (label, message) = (text::clip(label, 200), text::clip(message.trim(), limit));
    text::clip(&text::printable(&format!("[{label}] {message}")), limit)
}
