//! An entry of a guest's `except`, which lifts one rule for one command, path or tool.

use std::fmt;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::{Layer, Location};
use super::instance::Instance;

/// Lifts one of the guest's rules for one command, one path or one tool.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Except {
    /// The rule's name, as a refusal gives it after the guest's.
    pub rule: String,
    /// One shell command. If it has operands or `--`, a call must have just those operands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// A file, a folder or a glob, from the project's root, from `~` or absolute.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The agent's name for a tool. `*` stands for any text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
}

/// One entry, with where it stands.
#[derive(Clone, Debug)]
pub struct Exception {
    pub guest: String,
    pub layer: Layer,
    /// Of the guest's table.
    pub location: Location,
    /// Its place in the list.
    pub index: usize,
    pub except: Except,
}

impl Except {
    pub(super) fn check(&self) -> Result<()> {
        let given = Vec::from_iter([&self.command, &self.path, &self.tool].into_iter().flatten());
        ensure!(
            matches!(given[..], [one] if !one.trim().is_empty()),
            "the exception for `{}` needs one of `command`, `path` and `tool`; `override` changes a whole rule",
            self.rule
        );
        Ok(())
    }

    pub fn as_toml(&self) -> toml_edit::Value {
        let keys = [("command", &self.command), ("path", &self.path), ("tool", &self.tool)];
        let given = keys.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)));
        toml_edit::InlineTable::from_iter([("rule", &self.rule)].into_iter().chain(given)).into()
    }
}

impl fmt::Display for Except {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.command.as_ref().or(self.path.as_ref()).or(self.tool.as_ref());
        write!(formatter, "{} for `{}`", self.rule, subject.map_or("", String::as_str))
    }
}

impl Exception {
    pub fn reaches(&self, guest: &Instance) -> bool {
        self.guest == guest.name && self.layer.may_except(guest.layer)
    }
}

impl Layer {
    /// The person's own files reach all but a managed guest. The team's file does not reach the person's own guests.
    pub fn may_except(self, guests: Self) -> bool {
        match guests {
            Self::Managed => self == Self::Managed,
            Self::User => self != Self::Project,
            Self::Default | Self::Project | Self::Local => true,
        }
    }
}
