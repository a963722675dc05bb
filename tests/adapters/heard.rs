//! An answer as one harness understands it. A field that the harness does not accept fails the test.

use serde_json::Value;

use super::agent::Harness;
use crate::support::{Envelope, Run};

/// The fields of a harness's answer, by what they mean. `H.` stands for `hookSpecificOutput.`.
struct Form {
    decision: &'static [&'static str],
    reason: &'static [&'static str],
    context: &'static [&'static str],
    rewrite: &'static [&'static str],
    other: &'static [&'static str],
}

const CLAUDE: Form = Form {
    decision: &["H.permissionDecision", "decision"],
    reason: &["H.permissionDecisionReason", "reason"],
    context: &["H.additionalContext"],
    rewrite: &["H.updatedInput"],
    other: &["H.hookEventName", "systemMessage"],
};
const HERMES: Form =
    Form { decision: &["decision"], reason: &["reason"], context: &["context"], rewrite: &[], other: &[] };
const CURSOR: Form = Form {
    decision: &["permission", "continue", "followup_message"],
    reason: &["user_message", "followup_message"],
    context: &["additional_context"],
    rewrite: &["updated_input"],
    other: &["agent_message"],
};
const COPILOT: Form = Form {
    decision: &["permissionDecision", "decision"],
    reason: &["permissionDecisionReason", "reason"],
    context: &["additionalContext"],
    rewrite: &["modifiedArgs"],
    other: &[],
};

fn form(harness: Harness) -> Form {
    match harness {
        Harness::Claude => CLAUDE,
        Harness::Codex => Form { other: &["H.hookEventName", "systemMessage", "H.decision"], ..CLAUDE },
        Harness::Gemini => Form { decision: &["decision"], reason: &["reason"], rewrite: &["H.tool_input"], ..CLAUDE },
        Harness::Hermes => HERMES,
        Harness::Cursor => CURSOR,
        Harness::Copilot => COPILOT,
    }
}

pub struct Heard {
    /// `pass`, `allow`, `ask` or `refuse`.
    pub decision: &'static str,
    pub reason: String,
    pub context: String,
    /// The tool's new input, or null.
    pub rewrite: Value,
    pub json: Value,
    pub run: Run,
}

impl Heard {
    #[track_caller]
    pub fn by(harness: Harness, Envelope { json, run }: Envelope) -> Self {
        let (form, fields) = (form(harness), fields(&json));
        let accepted = [form.decision, form.reason, form.context, form.rewrite, form.other].concat();
        for (key, _) in &fields {
            assert!(accepted.contains(&key.as_str()), "{harness:?} does not accept {key}\n{run}");
        }
        let find = |keys: &[&str]| fields.iter().find(|(key, _)| keys.contains(&key.as_str()));
        let value = |keys| find(keys).map_or(Value::Null, |(_, value)| value.clone());
        let text = |keys| value(keys).as_str().unwrap_or_default().to_owned();
        let decision = match find(form.decision).map(|(key, value)| (key.as_str(), value.as_str())) {
            None => "pass",
            Some((_, Some("allow"))) => "allow",
            Some((_, Some("ask"))) => "ask",
            Some(("decision", Some("block")) | ("continue", None) | ("followup_message", Some(_))) => "refuse",
            Some((key, Some("deny"))) if key != "decision" || harness == Harness::Gemini => "refuse",
            Some(field) => panic!("{harness:?} does not understand {field:?}\n{run}"),
        };
        let (reason, context, rewrite) = (text(form.reason), text(form.context), value(form.rewrite));
        assert!(decision != "refuse" || !reason.is_empty(), "a refusal needs a reason\n{run}");
        Self { decision, reason, context, rewrite, json, run }
    }

    #[track_caller]
    pub fn is(&self, decision: &str) -> &Self {
        assert_eq!(self.decision, decision, "wrong decision\n{}", self.run);
        self
    }

    #[track_caller]
    pub fn is_silent(&self) {
        assert!(fields(&self.json).is_empty(), "not silent\n{}", self.run);
    }

    #[track_caller]
    pub fn because(&self, part: &str) -> &Self {
        assert!(self.reason.contains(part), "the reason lacks {part:?}\n{}", self.run);
        self
    }

    #[track_caller]
    pub fn approval_id(&self) -> &str {
        self.is("refuse").because("`tenter approve ");
        self.reason.rsplit("`tenter approve ").next().and_then(|rest| rest.split('`').next()).unwrap()
    }
}

/// Those in `hookSpecificOutput` start with `H.`.
pub fn fields(answer: &Value) -> Vec<(String, Value)> {
    let flattened = answer.as_object().unwrap().iter().flat_map(|(key, value)| match key.as_str() {
        "hookSpecificOutput" => fields(value).into_iter().map(|(key, value)| (format!("H.{key}"), value)).collect(),
        _ => vec![(key.clone(), value.clone())],
    });
    flattened.collect()
}
