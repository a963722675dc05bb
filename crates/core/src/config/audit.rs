//! The `[audit]` table: how long the log is kept, and where else its lines go.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::file::{ConfigFile, Layer};

const FILE_MB: u32 = 10;
const KEEP_FILES: u32 = 4;

/// What happens to the log. Only a managed file or the user's own may have this table.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AuditTable {
    /// Also sends each line to this machine's syslog.
    pub syslog: Option<bool>,
    /// The absolute path of the local socket on which syslog listens, if that is not the system's usual one.
    pub syslog_socket: Option<SocketPath>,
    /// The size in megabytes at which a new file is begun. The default is 10.
    pub file_mb: Option<UpTo<100>>,
    /// How many old files are kept beside the current one. The default is 4.
    pub keep_files: Option<UpTo<200>>,
    /// Removes an old file once its last line is this many days old. By default, age removes nothing.
    pub keep_days: Option<UpTo<36500>>,
}

/// What the tables of all layers come to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audit {
    pub syslog: bool,
    pub syslog_socket: Option<String>,
    pub file_mb: u32,
    pub keep_files: u32,
    pub keep_days: Option<u32>,
}

impl Default for Audit {
    fn default() -> Self {
        Self::of(AuditTable::default())
    }
}

impl Audit {
    /// `files` are highest first.
    pub(super) fn combine(files: &[ConfigFile]) -> Self {
        let (mut set, mut is_bound) = (AuditTable::default(), false);
        for file in files {
            let Some(mut table) = file.team.audit.clone() else { continue };
            // A managed table relies on the defaults of the keys that it leaves out.
            if is_bound {
                table.file_mb.take_if(|size| size.0 < FILE_MB);
                table.keep_files.take_if(|count| count.0 < KEEP_FILES);
                table.keep_days = None;
                table.syslog_socket.take_if(|_| set.syslog == Some(true));
            }
            set = AuditTable {
                syslog: set.syslog.or(table.syslog),
                syslog_socket: set.syslog_socket.or(table.syslog_socket),
                file_mb: set.file_mb.or(table.file_mb),
                keep_files: set.keep_files.or(table.keep_files),
                keep_days: set.keep_days.or(table.keep_days),
            };
            is_bound |= file.layer == Layer::Managed;
        }
        Self::of(set)
    }

    fn of(table: AuditTable) -> Self {
        Self {
            syslog: table.syslog == Some(true),
            syslog_socket: table.syslog_socket.map(|path| path.0),
            file_mb: table.file_mb.map_or(FILE_MB, |size| size.0),
            keep_files: table.keep_files.map_or(KEEP_FILES, |count| count.0),
            keep_days: table.keep_days.map(|days| days.0),
        }
    }
}

/// A whole number from 1 to `MOST`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "i64")]
pub struct UpTo<const MOST: u32>(u32);

impl<const MOST: u32> TryFrom<i64> for UpTo<MOST> {
    type Error = String;

    fn try_from(given: i64) -> Result<Self, String> {
        let sound = u32::try_from(given).ok().filter(|number| (1..=MOST).contains(number));
        sound.map(Self).ok_or_else(|| format!("{given} is out of range; write a number from 1 to {MOST}"))
    }
}

impl<const MOST: u32> JsonSchema for UpTo<MOST> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("UpTo{MOST}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": 1, "maximum": MOST })
    }
}

/// A relative path would count from the agent's directory, where a repository could put a socket of its own.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, description = "", extend("pattern" = "^/"))]
pub struct SocketPath(String);

impl TryFrom<String> for SocketPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if !path.starts_with('/') {
            return Err(format!("`{path}` is no local socket; write an absolute path, as in \"/dev/log\""));
        }
        Ok(Self(path))
    }
}
