//! Whether a tool call or a prompt is of interest to a guest. In doubt it is, since a guest that sleeps cannot object.

mod invocations;
mod touches;

use serde_json::Value;
use tenter_core::config::Instance;
use tenter_core::event::{EventName, ToolCall};
use tenter_core::guest::{Condition, Interests};
use tenter_facts::Facts;

use crate::event_context::EventContext;
use crate::state::Scope;

struct Call<'a> {
    event_context: &'a EventContext,
    instance: &'a Instance,
    tool: &'a ToolCall,
    facts: &'a Facts,
}

pub fn wake(interests: Option<&Interests>, instance: &Instance, event_context: &EventContext) -> bool {
    let (Some(interests), event) = (interests, &event_context.event) else { return true };
    if event.name == EventName::Prompt {
        let only_for_secrets = interests.iter().flatten().any(|condition| is_secret_in(condition, "prompt"));
        return !only_for_secrets || event.text.as_deref().is_some_and(holds_token);
    }
    let Some(tool) = &event.tool else { return true };
    let Ok(facts) = event_context.facts() else { return true };
    let call = Call { event_context, instance, tool, facts };
    let programs = invocations::program_names(facts);
    // Most interests are about other programs, and are passed over before the rest of their conditions is read.
    let mut candidates = interests.iter().filter(|interest| invocations::may_name(interest.clone(), &programs));
    candidates.any(|interest| call.meets(&Vec::from_iter(interest)))
}

impl Call<'_> {
    /// The conditions that read a file come last.
    fn meets(&self, interest: &[Condition]) -> bool {
        let holds = |kind: &str, test: &dyn Fn(&str) -> bool| all_hold(interest, kind, test);
        holds("event", &|name| self.event_context.event.name.name() == name)
            && holds("kind", &|kind| self.tool.kind.name() == kind)
            && holds("tool", &|text| self.tool.name.to_lowercase().contains(&text.to_lowercase()))
            && invocations::meet(interest, self.facts)
            && touches::meet(&self.unmet_by_output(interest), self.facts, self.event_context)
            && holds("target", &|kind| kind.parse().map_or(true, |kind| !self.event_context.targets(kind).is_empty()))
            && holds("doubts", &|count| count != "none" || self.event_context.doubts().is_empty())
            && holds("loss", &|_| {
                self.event_context.workspace.with_ground(|it| tenter_loss::may_destroy(self.facts, it))
            })
            && holds("input", &|text| self.mentions(&text.to_lowercase()))
            && holds("state", &|prefix| self.has_state(prefix))
    }

    /// A "secret" condition is met by the output, or else is left for a touch to meet.
    fn unmet_by_output<'a>(&self, interest: &[Condition<'a>]) -> Vec<Condition<'a>> {
        let is_met = |condition| is_secret_in(condition, "output") && self.output_holds_secret();
        interest.iter().copied().filter(|&condition| !is_met(condition)).collect()
    }

    fn output_holds_secret(&self) -> bool {
        let mut texts = self.event_context.event.output.iter().flat_map(|output| &output.texts.all);
        texts.any(|text| tenter_secrets::output::holds_secret(text))
    }

    fn mentions(&self, text: &str) -> bool {
        let shell = self.event_context.event.shell();
        shell.is_some_and(|shell| shell.to_lowercase().contains(text)) || holds_text(&self.tool.input, text)
    }

    /// State that is damaged counts, so that the guest's run reports it.
    fn has_state(&self, prefix: &str) -> bool {
        let EventContext { event, workspace, .. } = self.event_context;
        let mut transaction = workspace.store.transaction(&self.instance.state_owner(), event.session.as_deref());
        let is_empty = |scope| transaction.keys(scope, prefix).is_ok_and(|keys| keys.is_empty());
        ![Scope::Project, Scope::Session].into_iter().all(is_empty) || transaction.damaged_files().next().is_some()
    }
}

/// Whether each condition of this kind has a value that passes the test.
fn all_hold(interest: &[Condition], kind: &str, test: impl Fn(&str) -> bool) -> bool {
    let mut conditions = interest.iter().filter(|condition| condition.kind == kind);
    conditions.all(|condition| condition.any_of().any(&test))
}

fn is_secret_in(condition: Condition, place: &str) -> bool {
    condition.kind == "secret" && condition.any_of().any(|value| value == place)
}

fn holds_token(text: &str) -> bool {
    !tenter_secrets::tokens::find(text).is_empty()
}

fn has_any_kind(interest: &[Condition], kinds: &[&str]) -> bool {
    interest.iter().any(|condition| kinds.contains(&condition.kind))
}

fn holds_text(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.to_lowercase().contains(text),
        Value::Array(items) => items.iter().any(|item| holds_text(item, text)),
        Value::Object(fields) => fields.values().any(|field| holds_text(field, text)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

fn is_glob(pattern: &str) -> bool {
    pattern.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{'))
}
