use serde::{Deserialize, Deserializer, de};

use crate::{Regex, Result, Strings, Subagent};

const MAIN: &str = "main";

/// A setting that names agents: one or more JavaScript regexes for their types. Needs the `regex` feature.
///
/// The main conversation is `main`, and a subagent with no type is `unknown`. The pattern `main` means the main
/// conversation alone, and not a `maintainer` too.
///
/// ```
/// let agents = tenter_sdk::Agents::new(["main", "fixer$"])?;
/// assert!(agents.include(None) && agents.include_type("bug-fixer") && !agents.include_type("maintainer"));
/// # Ok::<(), tenter_sdk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Agents(Vec<Regex>);

impl Agents {
    /// Fails, naming the pattern, if one is not valid.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        patterns.into_iter().map(|pattern| Regex::new(pattern.as_ref())).collect::<Result<_>>().map(Self)
    }

    /// Whether they name this agent, as [`Event::agent`](crate::Event::agent) gives it.
    pub fn include(&self, agent: Option<&Subagent>) -> bool {
        match agent {
            Some(agent) => self.include_type(agent.kind.as_deref().unwrap_or("unknown")),
            None => self.0.iter().any(|pattern| pattern.is_match(MAIN)),
        }
    }

    /// Whether they name subagents of this type.
    pub fn include_type(&self, kind: &str) -> bool {
        self.0.iter().any(|pattern| pattern.as_str() != MAIN && pattern.is_match(kind))
    }

    /// The patterns as they were written.
    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Regex::as_str)
    }

    /// The patterns for [`Manifest::agents`](crate::Manifest::agents): all but `main`.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.patterns().filter(|pattern| *pattern != MAIN)
    }
}

impl<'de> Deserialize<'de> for Agents {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&Strings::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
