//! The shape of a configuration file. The comments here become the JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::action::ActionTable;
use super::audit::AuditTable;
use super::ceiling::CeilingTable;
use super::exception::Except;
use super::settings::Settings;
use super::team::Include;
use super::when::When;
use crate::digest::Digest;
use crate::guest::Role;
use crate::names::named_enum;

pub const FORMAT: u32 = 1;

/// Configuration for tenter, the hook host for coding agents.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "tenter configuration", !default)]
pub struct Document {
    /// The version of this file's format; 1 if left out.
    #[schemars(with = "Option<u32>")]
    pub format: Option<Spanned<u32>>,
    /// The earliest version of tenter that may use this file, such as "0.1.0".
    #[schemars(with = "Option<String>")]
    pub min_version: Option<Spanned<String>>,
    /// How many times in a row a stop may be blocked with the same findings before the agent is let go; 3 if left out.
    pub max_blocks: Option<u32>,
    #[schemars(with = "Option<Shell>")]
    pub shell: Shell,
    pub audit: Option<AuditTable>,
    pub ceiling: Option<CeilingTable>,
    /// Policies from a registry, by name. Only a managed file may have them.
    #[schemars(with = "Option<BTreeMap<String, Include>>")]
    pub includes: BTreeMap<String, Include>,
    /// The guests to run, by name. A standard guest needs only its name.
    #[schemars(with = "Option<BTreeMap<String, Table>>")]
    pub guests: BTreeMap<Spanned<String>, Box<Table>>,
    /// The programs to run at events, by name.
    #[schemars(with = "Option<BTreeMap<String, ActionTable>>")]
    pub actions: BTreeMap<Spanned<String>, Box<ActionTable>>,
}

/// How shell commands are read.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Shell {
    /// Further programs that run their arguments, as `sudo` does.
    pub wrappers: Vec<String>,
}

/// One guest.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Table {
    /// False switches this guest off.
    pub enabled: Option<bool>,
    /// A component's path from this file's folder, or std:NAME, oci://… or https://….
    pub source: Option<String>,
    /// The component's digest. Required for a remote source, and enforced whenever present.
    #[schemars(with = "Option<String>")]
    pub sha256: Option<Digest>,
    /// What the guest is, so that it fails in the right way when it cannot be loaded. `tenter add` records it.
    pub roles: Option<Vec<Role>>,
    /// Narrows the events at which the guest runs.
    pub when: When,
    pub grant: Grant,
    /// What the guest's failure means. By default deny for a guard or a validator, and pass for an injector.
    pub on_error: Option<OnError>,
    pub limits: Limits,
    /// `observe` logs the guest's verdict and changes nothing.
    pub mode: Option<Mode>,
    /// Replaces the verdict of a rule, by the rule's name. `observe` logs it, and lets it change nothing.
    #[serde(rename = "override")]
    pub overrides: BTreeMap<String, Override>,
    /// Lifts a rule for one command, path or tool. A table with no other key adds to a guest of any layer but the
    /// managed one.
    pub except: Vec<Except>,
    /// The guest's own settings.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>", extend("default" = {}))]
    pub settings: Settings,
}

impl Table {
    pub fn is_on(&self) -> bool {
        self.enabled != Some(false)
    }
}

/// What the guest may do. A standard guest also gets what its manifest asks for.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grant {
    /// Globs of the project's files that it may read.
    pub read: Vec<String>,
    /// Globs of the files that it may have created, never over an existing one.
    pub create: Vec<String>,
    /// Lets `read` reach secret files and `.git/`.
    pub secrets: bool,
    /// Lets it skip the harness's own permission prompt.
    pub approve: bool,
    /// Lets it replace a shell command.
    pub rewrite: bool,
    /// Lets its filter change a tool's output before the model reads it.
    pub redact: bool,
    /// Lets it see a change to the harnesses' settings, in the project and at home. These may hold keys.
    pub wiring: bool,
    /// The actions that it may have run, by name.
    pub actions: Vec<String>,
}

/// What the guest may use for one event. An untrusted file cannot raise these.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    /// Milliseconds for one event.
    pub time_ms: u32,
    /// Megabytes of memory.
    pub memory_mb: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time_ms: 1000, memory_mb: 128 }
    }
}

named_enum! {
    pub enum OnError {
        Pass = "pass",
        Ask = "ask",
        Deny = "deny",
    }
}

named_enum! {
    pub enum Mode {
        Enforce = "enforce",
        Observe = "observe",
    }
}

named_enum! {
    pub enum Override {
        Observe = "observe",
        Pass = "pass",
        Allow = "allow",
        Warn = "warn",
        Ask = "ask",
        Deny = "deny",
    }
}
