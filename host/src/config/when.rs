//! A guest's `when` table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        let tool_fits = event.tool.as_ref().is_none_or(|tool| {
            self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&tool.kind))
                && self.tools.as_ref().is_none_or(|tools| tools.matches(&tool.name))
        });
        let agent = event.agent.as_ref().map_or("main", |agent| agent.kind.as_deref().unwrap_or_default());
        self.allows(event.name) && tool_fits && self.agents.as_ref().is_none_or(|agents| agents.matches(agent))
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    pub text: String,
    regex: regress::Regex,
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        // A regex can backtrack for longer than a hook may run.
        crate::watchdog::wake();
        self.regex.find(text).is_some()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        const LENGTH_LIMIT: usize = 1000;
        if text.len() > LENGTH_LIMIT {
            return Err(format!("a regex may be at most {LENGTH_LIMIT} bytes long"));
        }
        let regex = regress::Regex::new(&text).map_err(|error| format!("`{text}` is not a valid regex: {error}"))?;
        Ok(Self { text, regex })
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
