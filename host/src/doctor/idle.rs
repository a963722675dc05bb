//! Settings, exceptions and overrides that look set and can have no effect.

use tenter_core::config::{Config, Instance, Layer, Override};
use tenter_core::guest::Manifest;
use tenter_harness::health::Findings;
use tenter_runtime::pipeline::Pipeline;

pub fn check_guest(guest: &Instance, manifest: &Manifest, pipeline: &mut Pipeline, findings: &mut Findings) {
    let (Some(table), workspace) = (&guest.location, pipeline.workspace.clone()) else { return };
    for flaw in &manifest.details.flaws {
        let message = format!("{} ({}): {flaw}", guest.name, table.of_message(&guest.name, flaw));
        findings.problem("idle-setting", message, "Correct it. The guest's other settings hold.");
    }
    for rule in guest.overrides.keys() {
        if let Some(higher) = outranking(guest, rule, &workspace.config, pipeline) {
            let (name, place) = (&guest.name, table.of_key(&guest.name, &format!("override.{rule}")));
            let message = format!(
                "{name} ({place}): the override of `{rule}` has no effect, since {name} also runs from the {} layer.",
                higher.layer
            );
            findings.problem("idle-override", message, "Override it there, or make an exception with `except`.");
        }
    }
}

pub fn check_exceptions(pipeline: &mut Pipeline, findings: &mut Findings) {
    let workspace = pipeline.workspace.clone();
    let Config { exceptions, guests, .. } = &workspace.config;
    for exception in exceptions {
        // One that the person has for all projects may be about a rule of another project's.
        let is_shared = matches!(exception.layer, Layer::User | Layer::Managed);
        let is_about_own = guests.iter().any(|it| it.name == exception.guest && !it.layer.needs_trust());
        let Some(flaw) = pipeline.flaw_of(exception, guests).filter(|_| !is_shared || is_about_own) else { continue };
        let place = exception.location.of_key(&exception.guest, &format!("except[{}]", exception.index));
        findings.problem("idle-exception", format!("{place}: this exception has no effect: {flaw}"), "Correct it.");
    }
}

/// The same guest in a higher layer, if its verdict makes this guest's override of the rule idle.
pub fn outranking<'a>(
    guest: &Instance,
    rule: &str,
    config: &'a Config,
    pipeline: &mut Pipeline,
) -> Option<&'a Instance> {
    // An observed rule is logged whatever another layer makes of it.
    let wanted = *guest.overrides.get(rule).filter(|wanted| **wanted != Override::Observe)?;
    let mut namesakes = config.guests.iter().filter(|other| other.name == guest.name && other.layer < guest.layer);
    namesakes.find(|other| {
        // A rule that is not overridden there asks or denies, as a rule that someone wants to loosen does.
        let is_stricter = other.overrides.get(rule).map_or(wanted < Override::Ask, |theirs| *theirs > wanted);
        let is_same_rule = |manifest: &Manifest| manifest.rules.iter().any(|it| it.name == rule);
        other.location.is_some()
            && !other.observes
            && is_stricter
            && pipeline.prepare(other).is_ok_and(|prepared| is_same_rule(&prepared.manifest))
    })
}
