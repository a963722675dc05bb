//! A guest's `when` table.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tenter_regex::Matcher;

use crate::event::{Event, EventName, ToolKind};

/// Every condition that is given must hold. `kinds` and `tools` say nothing about events with no tool.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct When {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<EventName>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds: Option<Vec<ToolKind>>,
    /// A JavaScript regex for the harness's name of the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub tools: Option<Pattern>,
    /// A JavaScript regex for a subagent's type, without its plugin prefix. The main conversation is `main`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub agents: Option<Pattern>,
}

impl When {
    pub fn allows(&self, name: EventName) -> bool {
        self.events.as_ref().is_none_or(|events| events.contains(&name))
    }

    pub fn holds(&self, event: &Event) -> bool {
        self.holds_by(event, |pattern, text| Some(pattern.matches(text))) == Some(true)
    }

    /// For a stranger's regexes, which can backtrack for years. `None` if one took longer than `timeout`.
    pub fn holds_within(&self, event: &Event, timeout: Duration) -> Option<bool> {
        self.holds_by(event, |pattern, text| pattern.matches_within(text, timeout))
    }

    fn holds_by(&self, event: &Event, matches: impl Fn(&Pattern, &str) -> Option<bool>) -> Option<bool> {
        let fits = |pattern: &Option<Pattern>, text| pattern.as_ref().map_or(Some(true), |it| matches(it, text));
        let tool_fits = || match &event.tool {
            Some(tool) if self.kinds.as_ref().is_some_and(|kinds| !kinds.contains(&tool.kind)) => Some(false),
            Some(tool) => fits(&self.tools, tool.name.as_str()),
            None => Some(true),
        };
        Some(self.allows(event.name) && tool_fits()? && fits(&self.agents, event.agent_type())?)
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    pub text: String,
    regex: Arc<Matcher>,
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        const QUICK_STEPS: u64 = 10_000;
        // Most matches are over at once, and need no timer. Only a regex with counts can escape the counting of steps.
        if !self.text.contains('{')
            && let Some(is_match) = self.regex.is_match_within(text, &mut { QUICK_STEPS })
        {
            return is_match;
        }
        // Look-around or a back-reference can backtrack for longer than a hook may run.
        crate::watchdog::wake();
        self.regex.is_match(text)
    }

    /// A match cannot be interrupted, so a slow one is left to end with the process.
    fn matches_within(&self, text: &str, timeout: Duration) -> Option<bool> {
        if timeout.is_zero() {
            return None;
        }
        let (pattern, text, (sender, receiver)) = (self.clone(), text.to_owned(), mpsc::channel());
        std::thread::Builder::new().spawn(move || sender.send(pattern.matches(&text))).ok()?;
        receiver.recv_timeout(timeout).ok()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const LENGTH_LIMIT: usize = 1000;
        if text.len() > LENGTH_LIMIT {
            return Err(format!("a regex may be at most {LENGTH_LIMIT} bytes long"));
        }
        let regex = Matcher::new(&text, "").map_err(|error| format!("`{text}` is not a valid regex: {error}"))?;
        Ok(Self { text, regex: Arc::new(regex) })
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
