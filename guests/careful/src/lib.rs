//! Asks before commands that lose work, data or shared state for good. `docs/guests/careful.md` draws the line.

mod disposable;
mod findings;
mod judges;
mod mcp;
mod names;
mod places;
#[cfg(test)]
mod tests;

use rule_language::{BuiltIn, When, find_built_in, interests_of_built_in};
use tenter_sdk::prelude::*;

use crate::findings::Findings;
use crate::judges::{Case, Judge};
use crate::places::Places;

static RULES: &[BuiltIn<Judge>] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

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
    let mut manifest = Manifest::new().tool_kinds(["shell", "write", "mcp", "other"]);
    for rule in RULES {
        let loss = rule.message.split(". ").next().unwrap_or_default();
        manifest = manifest.rule(rule.name, format!("A call that {loss}"));
    }
    Ok(manifest.interests(interests_of_built_in(RULES)?.into_iter().chain(mcp::interests())))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let (commands, calls) = (event.commands()?, event.invocations()?);
    // The files of an MCP tool are a guess from its name, which cannot tell one file from a tree.
    if calls.is_empty() && event.tool_kind().as_deref() == Some("mcp") {
        return Ok(check_mcp(event));
    }
    let hits = find_built_in(RULES, calls, event, project)?;
    if hits.is_empty() {
        return Ok(Vec::new());
    }
    let places = Places::new(project, &settings.disposable, commands)?;
    let mut findings = Findings::default();
    for hit in &hits {
        let case = Case { rule: hit.rule.name, found: &hit.found, event, project, places: &places };
        for subject in hit.judge.unwrap_or(judges::as_found)(&case) {
            findings.add(hit.rule, subject);
        }
    }
    Ok(findings.into_verdicts())
}

fn check_mcp(event: &Event) -> Vec<Verdict> {
    let mut findings = Findings::default();
    for (name, subject) in mcp::losses(event) {
        findings.add(RULES.iter().find(|rule| rule.name == name).expect("the tables name only rules"), subject);
    }
    findings.into_verdicts()
}

export!(guard = check, manifest = manifest);
