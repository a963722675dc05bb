//! The `[audit]` table: how long the log is kept, and where else its lines go.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::ConfigFile;

/// What happens to the log. Only a managed file or the user's own may have this table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AuditTable {
    /// Also sends each line to this machine's syslog.
    pub syslog: Option<bool>,
}

/// What the tables of all layers come to.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    pub syslog: bool,
}

impl Audit {
    /// `files` are highest first.
    pub(super) fn combine(files: &[ConfigFile]) -> Self {
        let mut tables = files.iter().filter_map(|file| file.team.audit.as_ref());
        Self { syslog: tables.any(|table| table.syslog == Some(true)) }
    }
}
