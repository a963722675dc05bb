//! A guest, an action and their tables in a person's words, for `list`, `add` and `trust`.

use serde_json::json;

use tenter_core::config::{Action, ActionTable, Grant, Instance, Limits, When};
use tenter_core::text;
use tenter_devkit::remote::Labels;
use tenter_runtime::pipeline::Prepared;

pub fn purpose(Prepared { roles, manifest, .. }: &Prepared) -> String {
    let events = match &manifest.events[..] {
        [] => ", idle with these settings".to_owned(),
        events => format!(" at {}", events.join(", ")),
    };
    let what = format!("{} ({}{events})", text::clip(&manifest.summary, 300), text::joined(roles, ", "));
    what.trim_start().to_owned()
}

pub fn grant(Grant { read, create, secrets, approve, rewrite, redact, wiring, actions }: &Grant) -> Vec<String> {
    let mut lines = Vec::new();
    if !read.is_empty() {
        lines.push(format!("reads {}", read.join(", ")));
    }
    if !create.is_empty() {
        lines.push(format!("creates {}", create.join(", ")));
    }
    if *secrets {
        lines.push("may read SECRET files and .git/ (grant.secrets)".to_owned());
    }
    if *approve {
        lines.push("may APPROVE tool calls without your being asked (grant.approve)".to_owned());
    }
    if *rewrite {
        lines.push("may REWRITE shell commands (grant.rewrite)".to_owned());
    }
    if *redact {
        lines.push("may CHANGE what the model reads of a tool's output (grant.redact)".to_owned());
    }
    if *wiring {
        lines.push("may read the agents' SETTINGS when they are changed, also at home (grant.wiring)".to_owned());
    }
    if !actions.is_empty() {
        lines.push(format!("may have these actions RUN: {} (grant.actions)", actions.join(", ")));
    }
    lines
}

/// `None` if the publisher has said nothing.
pub fn labels(Labels { version, source, licence }: &Labels) -> Option<String> {
    let given = [("version", version), ("source", source), ("licence", licence)];
    let given =
        given.into_iter().filter_map(|(key, value)| Some(format!("{key} {}", text::clip(value.as_ref()?, 200))));
    Some(super::output::one_line(&text::joined(given, ", "))).filter(|line| !line.is_empty())
}

/// What its table sets, apart from the source and the grant.
pub fn choices(instance: &Instance) -> Vec<String> {
    let overrides = text::joined(instance.overrides.iter().map(|(rule, to)| format!("{rule} = {to}")), ", ");
    let mut lines = Vec::new();
    if !overrides.is_empty() {
        lines.push(format!("overrides {overrides}"));
    }
    if let Some(rules) = &instance.only_rules {
        lines.push(format!("decides only by {}, which the managed layer observes", rules.join(", ")));
    }
    if instance.observes {
        lines.push("only observes".to_owned());
    }
    if let Some(choice) = instance.on_error {
        lines.push(format!("on-error = {choice}"));
    }
    if instance.when != When::default() {
        lines.push(format!("when {}", json!(instance.when)));
    }
    if instance.limits() != Limits::default() {
        lines.push(format!("limits {}", json!(instance.limits())));
    }
    if &*instance.settings != "{}" {
        lines.push("settings".to_owned());
        lines.extend(settings(&instance.settings).lines().filter(|it| !it.is_empty()).map(|line| format!("  {line}")));
    }
    lines
}

/// As TOML, in which the person would write them. That has no null, which stands for a number such as `inf`.
fn settings(json: &str) -> String {
    let table = serde_json::from_str::<serde_json::Value>(json).ok();
    table.and_then(|table| toml::to_string(&table).ok()).unwrap_or_else(|| json.to_owned())
}

/// Its command comes whole, on as many lines as it has.
pub fn action(action: &Action) -> Vec<String> {
    // Every field is named, so that a new key does not compile until it is shown.
    let ActionTable { enabled, when, run, on_failure, timeout, output, background, protocol, confine, grant: asked } =
        &*action.table;
    if *enabled == Some(false) {
        return vec!["is switched off".to_owned()];
    }
    let how = if *confine { "RUNS, confined to the project:" } else { "RUNS, with all your rights:" };
    let mut lines = vec![how.to_owned()];
    lines.extend(run.to_string().split('\n').map(|line| format!("  | {line}")));
    lines.push(when.as_ref().map_or("when a guest names it".to_owned(), |when| format!("when {}", json!(when))));
    lines.extend(protocol.map(|protocol| format!("protocol = {protocol}")));
    lines.extend(on_failure.map(|choice| format!("on-failure = {choice}")));
    lines.extend(output.map(|choice| format!("output = {choice}")));
    lines.extend(timeout.map(|timeout| format!("timeout = {}", String::from(timeout))));
    lines.extend(background.then(|| "in the background".to_owned()));
    lines.extend(grant(&(*asked).into()));
    lines
}

/// For the commands that judge events and start no program.
pub fn unrun(actions: &[Action]) -> Vec<String> {
    let line = |action: &Action| format!("{} is not run here: {}", action.label(), action.table.run);
    actions.iter().map(|action| super::output::one_line(&line(action))).collect()
}
