//! What a call names apart from files. `wit/hook.wit` documents the kinds.

mod hosts;
mod packages;

pub use hosts::{host_of_url, hosts, hosts_in_text};
pub use packages::packages;

use crate::{Facts, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub literal: bool,
    pub detail: Option<String>,
    pub command: Option<u32>,
}

impl Target {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), literal: true, detail: None, command: None }
    }

    pub fn unknown(as_written: impl Into<String>) -> Self {
        Self { literal: false, ..Self::named(as_written) }
    }
}

/// Those of `claude mcp add NAME`. Agents and MCP's own tools have copied these words.
pub fn added_servers(facts: &Facts) -> Vec<Target> {
    let mut servers = Vec::new();
    for call in facts.invocations.iter().filter(|call| !call.effects.only_looks() && !call.is_dry_run()) {
        let adds = |pair: &[Word]| pair[0].text == "mcp" && (pair[1].text.starts_with("add") || pair[1].text == "set");
        let Some(start) = call.operands.windows(2).position(adds) else { continue };
        // A word after an unknown option may be its value, as in `--transport http NAME`, or may be the name.
        let mut rest = call.parsed.operands.iter().zip(&call.operands).skip(start + 2);
        let is_value = |word: &Word| word.text.contains(['=', ':']) || ["stdio", "sse", "http"].contains(&&*word.text);
        let name = rest.find(|(operand, word)| operand.follows.is_none() || !is_value(word));
        let target = match name {
            Some((operand, word)) if word.literal && operand.follows.is_none() => Target::named(&word.text),
            other => Target::unknown(other.map_or("", |(_, word)| &word.text)),
        };
        servers.push(Target { command: Some(call.command), ..target });
    }
    servers
}
