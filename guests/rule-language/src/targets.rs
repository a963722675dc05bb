//! A rule's conditions on the hosts, packages and MCP servers that a call names.

use tenter_sdk::Target;
use tenter_sdk::prelude::*;

use crate::lists::{self, is_like};
use crate::rule::Rule;

impl Rule {
    /// Each list that it has, with the host's name for that kind of target.
    pub(crate) fn target_lists(&self) -> impl Iterator<Item = (&'static str, &Strings)> {
        let all = [
            ("host", &self.host),
            ("package", &self.package),
            ("server", &self.server),
            ("added-server", &self.adds_server),
        ];
        all.into_iter().filter(|(_, list)| !list.is_empty())
    }

    /// Among those of one command, or of the whole call.
    pub(crate) fn has_targets(&self, event: &Event, command: Option<usize>) -> Result<bool> {
        for (kind, list) in self.target_lists() {
            let mut targets = event.targets(kind)?;
            targets.retain(|target| command.is_none() || target.command == command);
            if !self.holds_for(&targets, |target| lists::any(list, |entry| names(entry, kind, target))) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A target that is not known could be anything, so only `*` names it, and no allow-list leaves it out.
fn names(entry: &str, kind: &str, target: &Target) -> bool {
    let (entry, detail) = (entry.to_ascii_lowercase(), target.detail.as_deref().unwrap_or_default());
    let is_name = |pattern: &str, name: &str| pattern == "*" || (target.literal && is_like(pattern, name));
    match kind {
        "host" => is_name(entry.trim_end_matches('.'), &target.name),
        "package" => {
            let (registry, name) = entry.split_once(':').unwrap_or((detail, &entry));
            let name = if detail == "pypi" { name.replace(['_', '.'], "-") } else { name.into() };
            registry == detail && is_name(&name, &target.name)
        }
        _ => {
            let (server, tool) = entry.split_once('/').unwrap_or((&entry, "*"));
            is_name(&plain(server), &plain(&target.name)) && is_like(&plain(tool), &plain(detail))
        }
    }
}

/// Some agents put `_` in the place of other marks in a name.
fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '.', ' ', ':'], "_")
}
