//! An action's `when` table.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::List;
use super::when::Pattern;
use crate::event::{EventName, ToolKind};

/// Every condition that is given must hold.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Trigger {
    /// By default post-tool if there are `paths`, and otherwise pre-tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<List<EventName>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds: Option<List<ToolKind>>,
    /// A JavaScript regex for the harness's name of the tool, or with a `protocol` for the name in that protocol.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub tools: Option<Pattern>,
    /// A JavaScript regex for a subagent's type, without its plugin prefix. The main conversation is `main`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub agents: Option<Pattern>,
    /// Globs for the files that the call writes, or at a stop for those that the session changed. `!` leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<List<String>>,
    /// Commands such as "git commit", of which the call runs one. `!` leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<List<String>>,
    /// Files such as "Cargo.toml", of which one is in the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exists: Option<List<String>>,
    /// A JavaScript regex for the cause of a session's start or end, of a compaction or of a notification.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub source: Option<Pattern>,
    /// After a tool, true takes only the calls that failed, and false only the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<bool>,
}

impl Trigger {
    pub fn events(&self) -> &[EventName] {
        match &self.events {
            Some(events) => &events.0,
            None if self.paths.is_some() || self.failed.is_some() => &[EventName::PostTool],
            None => &[EventName::PreTool],
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { events, kinds, tools, paths, command, exists, failed, source, agents: _ } = self;
        let is_about_calls =
            kinds.is_some() || tools.is_some() || paths.is_some() || command.is_some() || failed.is_some();
        ensure!(events.is_some() || is_about_calls, "`when` needs `events`");
        ensure!(!self.events().is_empty(), "`when.events` is empty, so the action would never run");
        let has_calls = self.events().iter().any(|event| event.is_about_tool());
        ensure!(
            has_calls || (kinds.is_none() && tools.is_none()),
            "`when.kinds` and `when.tools` need pre-tool or post-tool"
        );
        for &event in self.events() {
            ensure!(source.is_none() || event.has_source(), "there is no cause for `when.source` at {event}");
            ensure!(event != EventName::Command, "an action cannot run at `command`, which is for guests");
            ensure!(paths.is_none() || event.has_files(), "there are no files for `when.paths` at {event}");
            ensure!(command.is_none() || event.is_about_tool(), "there is no command for `when.command` at {event}");
            ensure!(failed.is_none() || event == EventName::PostTool, "`when.failed` works only at post-tool");
        }
        for (key, list) in [("paths", paths), ("command", command), ("exists", exists)] {
            if let Some(list) = list {
                let is_sound = !list.0.is_empty() && list.entries().all(|(entry, _)| !entry.trim().is_empty());
                ensure!(is_sound, "`when.{key}` is empty or has an empty entry");
            }
        }
        for (glob, _) in paths.iter().chain(exists).flat_map(List::entries) {
            let leaves_root = crate::paths::leaves_folder(glob) || glob.starts_with('~');
            ensure!(!leaves_root, "an action's files count from the project's root and stay in it; `{glob}` does not");
            ensure!(!glob.contains('\\'), "write `/` between the folders of `{glob}`, on every system");
            ensure!(glob.matches('{').count() == glob.matches('}').count(), "the braces in `{glob}` are not in pairs");
        }
        for (name, _) in exists.iter().flat_map(List::entries) {
            ensure!(
                !name.contains(['*', '?', '{']),
                "`when.exists` takes the names of files, and no glob like `{name}`"
            );
        }
        for (command, _) in command.iter().flat_map(List::entries) {
            if command.contains(['|', '&', ';', '<', '>', '"', '\'']) {
                bail!(
                    "`when.command` takes the plain words of one command, as in \"git commit\"; `{command}` has more"
                );
            }
        }
        Ok(())
    }
}
