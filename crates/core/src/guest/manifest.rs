//! What a guest says of itself.

use serde::{Deserialize, Serialize};

use super::Interests;
use crate::event::{Event, EventName};
use crate::names::named_enum;

named_enum! {
    pub enum Role {
        Guard = "guard",
        Validator = "validator",
        Injector = "injector",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub roles: Vec<Role>,
    /// The error is the guest's reason for rejecting its settings.
    pub manifest: Result<Manifest, String>,
}

/// Names stay strings: a guest may know of events and grants that this host does not.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Manifest {
    pub summary: String,
    pub events: Vec<String>,
    pub tool_kinds: Vec<String>,
    pub reads: Vec<String>,
    pub creates: Vec<String>,
    pub wants: Vec<String>,
    pub rules: Vec<Rule>,
    pub agents: Vec<String>,
    /// `None` if it wants every tool call.
    pub interests: Option<Interests>,
    pub details: Details,
}

/// `wit/hook.wit` documents the fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Details {
    pub version: Option<String>,
    pub source: Option<String>,
    pub time_ms: Option<u32>,
    pub memory_mb: Option<u32>,
    pub settings_schema: Option<String>,
    pub flaws: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub summary: String,
}

impl Manifest {
    pub fn listens_to(&self, name: EventName) -> bool {
        self.events.iter().any(|event| event == name.name())
    }

    /// It has promised to do no more than warn, so its failure need deny nothing.
    pub fn only_warns(&self) -> bool {
        self.wants.iter().any(|want| want == "only-warns")
    }

    /// It needs the session's work told from older work.
    pub fn wants_session_record(&self) -> bool {
        self.wants.iter().any(|want| want == "session-record")
    }

    pub fn wants_event(&self, event: &Event) -> bool {
        let wants_kind = |kind: &str| self.tool_kinds.is_empty() || self.tool_kinds.iter().any(|wanted| wanted == kind);
        self.listens_to(event.name) && event.tool.as_ref().is_none_or(|tool| wants_kind(tool.kind.name()))
    }
}
