//! Asks before commands that lose work, data or shared state for good. `docs/guests/careful.md` draws the line.

mod call;
mod disposable;
mod families;
mod findings;
mod forms;
mod places;
mod rules;
#[cfg(test)]
mod tests;

use tenter_sdk::prelude::*;

use crate::call::Call;
use crate::places::Places;

#[settings]
struct Settings {
    #[serde(default)]
    disposable: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for entry in &settings.disposable {
        if entry.trim_matches(['/', '.']).is_empty() {
            return Err(format!("setting `disposable`: `{entry}` names no folder").into());
        }
        glob::validate(entry).map_err(|error| error.context("setting `disposable`"))?;
    }
    // Tools that run code, and are no shell, are of kind `mcp` or `other`.
    let manifest = Manifest::new().tool_kinds(["shell", "mcp", "other"]);
    Ok(rules::ALL
        .iter()
        .fold(manifest, |manifest, rule| manifest.rule(rule.name, format!("A call that {}", rule.loss))))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let calls: Vec<Call> = event.commands()?.iter().map(Call::new).collect();
    // The files of an MCP tool are a guess from its name, which cannot tell one file from a tree.
    if calls.is_empty() && event.tool_kind().as_deref() == Some("mcp") {
        return Ok(Vec::new());
    }
    let places = Places::new(project, &settings.disposable, &calls)?;
    Ok(families::check(&calls, event.touches()?, &places).into_verdicts())
}

export!(guard = check, manifest = manifest);
