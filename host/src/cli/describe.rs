//! A guest and its table in a person's words, for `list`, `add` and `trust`.

use serde_json::json;

use tenter_core::config::{Grant, Instance, Limits, When};
use tenter_core::text;
use tenter_runtime::pipeline::Prepared;

pub fn purpose(Prepared { roles, manifest, .. }: &Prepared) -> String {
    let events = match &manifest.events[..] {
        [] => ", idle with these settings".to_owned(),
        events => format!(" at {}", events.join(", ")),
    };
    let what = format!("{} ({}{events})", text::clip(&manifest.summary, 300), text::joined(roles, ", "));
    what.trim_start().to_owned()
}

pub fn grant(Grant { read, create, secrets, approve, rewrite }: &Grant) -> Vec<String> {
    let lines = [
        (!read.is_empty()).then(|| format!("reads {}", read.join(", "))),
        (!create.is_empty()).then(|| format!("creates {}", create.join(", "))),
        secrets.then(|| "may read SECRET files and .git/ (grant.secrets)".to_owned()),
        approve.then(|| "may APPROVE tool calls without your being asked (grant.approve)".to_owned()),
        rewrite.then(|| "may REWRITE shell commands (grant.rewrite)".to_owned()),
    ];
    lines.into_iter().flatten().collect()
}

/// What its table sets, apart from the source and the grant.
pub fn choices(instance: &Instance) -> Vec<String> {
    let overrides = text::joined(instance.overrides.iter().map(|(rule, to)| format!("{rule} = {to}")), ", ");
    let lines = [
        (!overrides.is_empty()).then(|| format!("overrides {overrides}")),
        instance.observes.then(|| "only observes".to_owned()),
        instance.on_error.map(|choice| format!("on-error = {choice}")),
        (instance.when != When::default()).then(|| format!("when {}", json!(instance.when))),
        (instance.limits() != Limits::default()).then(|| format!("limits {}", json!(instance.limits()))),
        (instance.settings != "{}").then(|| format!("settings {}", instance.settings)),
    ];
    lines.into_iter().flatten().collect()
}
