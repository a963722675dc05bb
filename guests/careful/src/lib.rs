//! Asks before commands that lose work, data or shared state for good. `docs/guests/careful.md` draws the line.

mod disposable;
mod findings;
mod judges;
mod losses;
mod mcp;
mod names;
mod person;
mod places;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rule_language::{BuiltIn, When, find_built_in, interests_of_built_in};
use tenter_sdk::prelude::*;

use crate::findings::Findings;
use crate::judges::{Case, Judge};
use crate::losses::{Losses, Standing};
use crate::places::Places;

static RULES: &[BuiltIn<Judge>] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

#[settings]
struct Settings {
    #[serde(default)]
    disposable: Strings,
    /// It judges nothing until the person types `/careful`.
    #[serde(default)]
    on_request: bool,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for entry in &settings.disposable {
        if entry.trim_matches(['/', '.']).is_empty() {
            return Err(format!("setting `disposable`: `{entry}` names no folder").into());
        }
        glob::validate(entry).map_err(|error| error.context("setting `disposable`"))?;
    }
    // Tools that run code, and are no shell, are of kind `mcp` or `other`.
    let mut manifest = Manifest::new()
        .events(["pre-tool", "prompt", "subagent-start"])
        .tool_kinds(["shell", "write", "mcp", "other"])
        .session_record();
    for rule in RULES {
        let loss = rule.message.split(". ").next().unwrap_or_default();
        manifest = manifest.rule(rule.name, format!("A call that {loss}"));
    }
    let loses = Interest::new().loss(["possible"]);
    let destructive = interests_of_built_in(RULES)?.into_iter().chain(mcp::interests()).chain([loses]);
    Ok(manifest
        .interests(destructive.map(|it| if settings.on_request { it.state([person::SESSIONS]) } else { it }))
        .interests(common::slash::interests(person::COMMAND))
        .rule(person::IMPERSONATION_RULE, "The agent sends a `/careful off` prompt"))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    if event.name() != "pre-tool" {
        return Ok(Vec::new());
    }
    let is_judged = !settings.on_request || person::has_asked(event);
    let mut verdicts = if is_judged { judge(event, project, settings)? } else { Vec::new() };
    verdicts.extend(person::refuse_impersonation(event));
    Ok(verdicts)
}

fn judge(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let (commands, calls, loss) = (event.commands()?, event.invocations()?, event.loss()?);
    let mut findings = Findings::default();
    // The files of an MCP tool are a guess from its name, which cannot tell one file from a tree.
    let is_mcp = calls.is_empty() && event.tool_kind().as_deref() == Some("mcp");
    for (name, subject) in if is_mcp { mcp::losses(event) } else { Vec::new() } {
        let rule = RULES.iter().find(|rule| rule.name == name).expect("the tables name only rules");
        findings.add(name, format!("{subject} {}", rule.message));
    }
    let hits = if is_mcp { Vec::new() } else { find_built_in(RULES, calls, event, project)? };
    if hits.is_empty() && loss.outlooks.is_empty() {
        return Ok(findings.into_verdicts());
    }
    let places = Places::new(project, &settings.disposable, commands)?;
    let losses = Losses::keep(&loss, event, &places);

    // A loss goes under the rule whose words describe its command, so that an override of that rule still covers it.
    let (mut rules, mut by_words) = (BTreeMap::new(), Vec::new());
    for hit in &hits {
        let (rule, command) = (hit.rule, hit.found.call.map(|call| call.command));
        let case = Case { rule: rule.name, found: &hit.found, event, project, places: &places };
        for subject in hit.judge.unwrap_or(judges::as_found)(&case) {
            if losses::is_about_state(rule.name) {
                rules.entry(command).or_insert(rule.name);
            }
            if let Standing::Open(doubt) = losses.standing(rule.name, command, event) {
                let doubt = doubt.map(|cause| format!(" tenter cannot tell what would be lost, since {cause}."));
                by_words.push((rule.name, command, format!("{subject} {}{}", rule.message, doubt.unwrap_or_default())));
            }
        }
    }
    for (command, parts, message) in losses.named(event) {
        let rule = rules.get(&command).copied().map_or_else(|| losses::rule_for(parts, event), Ok)?;
        by_words.retain(|(other, of, _)| (*other, *of) != (rule, command));
        findings.add(rule, message);
    }
    by_words.into_iter().for_each(|(rule, _, message)| findings.add(rule, message));
    Ok(findings.into_verdicts())
}

export!(guard = check, injector = person::obey, manifest = manifest);
