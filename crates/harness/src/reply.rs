//! Whom a hook answers, and in which form.

use std::path::PathBuf;

use serde_json::Value;

use crate::payload::response::Response;
use crate::{Harness, Hints};
use tenter_core::decision::{Decision, Receiver};
use tenter_core::event::EventName;
use tenter_core::places::absolute_variable;

/// All that is needed to answer.
#[derive(Clone, Debug)]
pub struct ReplyTo {
    pub harness: Harness,
    pub event: EventName,
    /// `tenter doctor` sent it, so nothing is saved or logged.
    pub is_probe: bool,
    pub(crate) native_event: &'static str,
    /// A shell call's input, which a rewrite has to give back whole.
    pub(crate) shell_input: Option<Value>,
    /// A tool's response without its texts, since a replacement must have the same shape.
    pub(crate) response: Option<Response>,
    /// What the payload says that its sender can honour, if it says so.
    pub(crate) declared: Option<Receiver>,
}

impl ReplyTo {
    /// For a payload that says nothing. A tool call is the guess that fails closed.
    pub fn assumed(hints: Hints) -> Self {
        Self::new(hints.harness.unwrap_or(Harness::ASSUMED), hints.event.unwrap_or(EventName::PreTool), None)
    }

    pub(crate) fn new(harness: Harness, event: EventName, sent: Option<&'static str>) -> Self {
        let native_event = sent.or_else(|| harness.name_of(event)).unwrap_or(event.name());
        Self { harness, event, is_probe: false, native_event, shell_input: None, response: None, declared: None }
    }

    pub fn project_dir(&self) -> Option<PathBuf> {
        absolute_variable(self.harness.protocol().project_dir_variable?)
    }

    pub fn variables_file(&self) -> Option<PathBuf> {
        absolute_variable(self.harness.protocol().exports_variable?)
    }

    pub fn receiver(&self) -> Receiver {
        (self.harness.protocol().receiver)(self)
    }

    /// The call was judged at an earlier event, so this one must change nothing.
    pub fn is_second_look(&self) -> bool {
        self.harness.protocol().second_looks.contains(&self.native_event)
    }

    pub fn encode(&self, decision: &Decision) -> Value {
        (self.harness.protocol().encode)(self, decision).into()
    }

    pub(crate) fn redacted_response(&self, decision: &Decision) -> Option<Value> {
        Some(self.response.as_ref()?.filled_with(&decision.redacted.as_ref()?.texts))
    }

    pub(crate) fn rewritten_input(&self, decision: &Decision) -> Option<Value> {
        let mut input = self.shell_input.clone()?;
        input.as_object_mut()?.insert("command".into(), decision.rewrite.clone()?.into());
        Some(input)
    }
}
