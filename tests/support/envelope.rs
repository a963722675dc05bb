//! Reading a hook's answer as Claude Code would.

use serde_json::{Value, json};

use super::Run;

pub struct Envelope {
    pub json: Value,
    pub run: Run,
}

impl Envelope {
    /// `pass`, `allow`, `ask`, `deny` or `block`.
    pub fn decision(&self) -> &str {
        self.first_text(&["/hookSpecificOutput/permissionDecision", "/decision"]).unwrap_or("pass")
    }

    pub fn reason(&self) -> &str {
        self.first_text(&["/hookSpecificOutput/permissionDecisionReason", "/reason"]).unwrap_or_default()
    }

    /// The reason, without the last line that says how the person can let the call through.
    pub fn findings(&self) -> &str {
        match self.reason().rsplit_once("\n[tenter] ") {
            Some((findings, last)) if last.contains("`tenter approve ") => findings,
            _ => self.reason(),
        }
    }

    /// What the model is told.
    pub fn context(&self) -> &str {
        self.first_text(&["/hookSpecificOutput/additionalContext"]).unwrap_or_default()
    }

    /// What the user is told.
    pub fn message(&self) -> &str {
        self.first_text(&["/systemMessage"]).unwrap_or_default()
    }

    #[track_caller]
    pub fn is(&self, decision: &str) -> &Self {
        assert_eq!(self.decision(), decision, "wrong decision\n{}", self.run);
        self
    }

    #[track_caller]
    pub fn is_silent(&self) {
        assert_eq!(self.json, json!({}), "not silent\n{}", self.run);
    }

    #[track_caller]
    pub fn because(&self, part: &str) -> &Self {
        self.has("reason", self.reason(), part)
    }

    #[track_caller]
    pub fn tells_model(&self, part: &str) -> &Self {
        self.has("context", self.context(), part)
    }

    #[track_caller]
    pub fn tells_user(&self, part: &str) -> &Self {
        self.has("user's message", self.message(), part)
    }

    #[track_caller]
    fn has(&self, what: &str, text: &str, part: &str) -> &Self {
        assert!(text.contains(part), "the {what} lacks {part:?}\n{}", self.run);
        self
    }

    fn first_text(&self, pointers: &[&str]) -> Option<&str> {
        pointers.iter().find_map(|pointer| self.json.pointer(pointer)?.as_str())
    }
}
