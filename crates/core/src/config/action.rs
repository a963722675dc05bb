//! An action: a program that a trusted configuration runs at an event. The comments become the JSON Schema's.

use std::time::Duration;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::command_line::{CommandLine, Placeholder};
use super::file::{Layer, Location};
use super::schema::Grant;
use super::trigger::Trigger;
use crate::event::EventName;
use crate::names::named_enum;

/// What fits the short timeout that a harness has for an event that only informs.
const SHORT_TIMEOUT: Duration = Duration::from_secs(25);
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);
/// For the events at which work is judged, where a whole test suite may run.
const LONG_TIMEOUT: Duration = Duration::from_secs(600);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 3600);

/// One action.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ActionTable {
    /// False switches this action off.
    pub enabled: Option<bool>,
    /// When it runs. Without this, it runs only when a guest names it, as a check of `gates` can.
    pub when: Option<Trigger>,
    /// A list is a program with its arguments, and a string goes to the shell. `{files}` and `{message}` are filled in.
    pub run: CommandLine,
    /// `tell` gives the model the output, `block` also refuses the call or the stop, and `ignore` says nothing.
    pub on_failure: Option<OnFailure>,
    /// Such as "90s" or "10m". By default ten minutes at a stop, and at most one minute elsewhere.
    #[schemars(with = "Option<String>")]
    pub timeout: Option<Timeout>,
    /// What its standard output is when it succeeds: `context` for the model, or `env` for the session's variables.
    pub output: Option<OutputUse>,
    /// The agent does not wait for it, and only the log has its result.
    #[serde(default)]
    pub background: bool,
    /// `claude` runs a script that was written as a Claude Code hook, in every agent.
    pub protocol: Option<Protocol>,
    /// The system lets it write only in the project and in temp folders, with no network.
    #[serde(default)]
    pub confine: bool,
    #[serde(default)]
    pub grant: ScriptGrant,
}

/// What the answer of a script with a `protocol` may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptGrant {
    /// Lets it skip the harness's own permission prompt.
    pub approve: bool,
    /// Lets it replace a shell command.
    pub rewrite: bool,
}

impl From<ScriptGrant> for Grant {
    fn from(ScriptGrant { approve, rewrite }: ScriptGrant) -> Self {
        Self { approve, rewrite, ..Self::default() }
    }
}

named_enum! {
    pub enum OnFailure {
        Tell = "tell",
        Block = "block",
        Ignore = "ignore",
    }
}

named_enum! {
    pub enum OutputUse {
        Context = "context",
        Env = "env",
    }
}

named_enum! {
    pub enum Protocol {
        Claude = "claude",
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Timeout(pub Duration);

impl TryFrom<toml::Value> for Timeout {
    type Error = String;

    fn try_from(given: toml::Value) -> Result<Self, String> {
        let duration = given.as_str().and_then(|text| humantime::parse_duration(&text.to_lowercase()).ok());
        let sound = duration.filter(|duration| !duration.is_zero() && *duration <= LONGEST_TIMEOUT).map(Self);
        sound.ok_or_else(|| {
            format!("{given} is no timeout; write one of up to a day with its unit, as in \"90s\" or \"10m\"")
        })
    }
}

impl From<Timeout> for String {
    fn from(Timeout(duration): Timeout) -> Self {
        humantime::format_duration(duration).to_string()
    }
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub layer: Layer,
    pub location: Location,
    /// Its file is trusted. If not, it never runs.
    pub trusted: bool,
    pub max_blocks: u32,
    pub table: Box<ActionTable>,
}

impl Action {
    /// Its name among the guests' in messages and in the log.
    pub fn label(&self) -> String {
        format!("actions.{}", self.name)
    }

    /// Whether its `when` can hold at this event.
    pub fn listens_to(&self, event: EventName) -> bool {
        self.table.when.as_ref().is_some_and(|when| when.events().contains(&event))
    }

    /// Whether it runs only if files have been written.
    pub fn needs_files(&self) -> bool {
        self.takes_files() || self.table.when.as_ref().is_some_and(|when| when.paths.is_some())
    }

    /// Whether its command line has a place for them.
    pub fn takes_files(&self) -> bool {
        self.table.protocol.is_none() && self.table.run.has(Placeholder::Files)
    }

    /// Whether it may run only in a project that the person has trusted. Variables reach every command of the agent's,
    /// so they would carry a confined action out of its bounds.
    pub fn needs_trusted_project(&self) -> bool {
        !self.table.confine || self.table.output == Some(OutputUse::Env)
    }

    pub fn timeout(&self, event: EventName) -> Duration {
        let usual = match event {
            _ if event.judges_work() => LONG_TIMEOUT,
            _ if event.only_informs() && !self.table.background => SHORT_TIMEOUT,
            _ => USUAL_TIMEOUT,
        };
        self.table.timeout.map_or(usual, |Timeout(duration)| duration)
    }
}

impl ActionTable {
    /// Refuses what would look set and do nothing.
    pub(super) fn check(&self) -> Result<()> {
        let Self { when, run, on_failure, output, background, protocol, grant, enabled: _, timeout: _, confine: _ } =
            self;
        run.check(protocol.is_none())?;
        let events = when.as_ref().map_or(&[][..], Trigger::events);
        if let Some(when) = when {
            when.check()?;
        }
        if protocol.is_none() && run.has(Placeholder::Files) {
            for event in events {
                ensure!(event.has_files(), "there are no `{{files}}` at {event}");
            }
        }
        let can_block = when.is_none() || events.iter().any(|event| event.can_be_refused());
        ensure!(
            can_block || *on_failure != Some(OnFailure::Block),
            "there is nothing to block at this action's events"
        );
        let has_reader = when.is_none() || !events.iter().all(|event| event.only_informs());
        ensure!(
            has_reader || *output != Some(OutputUse::Context),
            "the model takes no context at this action's events"
        );
        if *background {
            let is_heard = output.is_some() || on_failure.is_some_and(|choice| choice != OnFailure::Ignore);
            ensure!(!is_heard, "nobody waits for a `background` action, so it can have no `output` or `on-failure`");
            ensure!(when.is_some(), "a `background` action needs `when`");
        }
        ensure!(output.is_none() || protocol.is_none(), "the `protocol` says what the output means; remove `output`");
        ensure!(*grant == ScriptGrant::default() || protocol.is_some(), "`grant` is for an action with a `protocol`");
        ensure!(
            *output != Some(OutputUse::Env) || events == [EventName::SessionStart],
            "`output = \"env\"` works only with `when.events = [\"session-start\"]`"
        );
        Ok(())
    }
}
