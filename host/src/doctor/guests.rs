//! The configuration, the guests and tenter's own folders.

use std::collections::BTreeSet;
use std::path::Path;

use tenter_core::config::{Instance, Pattern};
use tenter_core::event::{EventName, ToolKind};
use tenter_core::guest::Manifest;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_harness::health::{Findings, Level, Setup};
use tenter_runtime::pipeline::{Pipeline, Prepared};

use super::{fleet, idle, named_actions};

/// Gives tenter's name for a harness's, or for one in the wrong case.
type Meant = fn(&str) -> Option<&'static str>;

pub fn check(pipeline: &mut Pipeline, wired: &[&Setup], agents: &BTreeSet<String>, findings: &mut Findings) {
    let workspace = pipeline.workspace.clone();
    for fault in &workspace.config.faults {
        findings.problem("broken-config", fault.to_string(), "Correct the file. Until then none of its guests run.");
    }
    check_folder(&workspace.places.cache, "unwritable-cache", "every event compiles its guests again", findings);
    check_folder(&workspace.places.state, "unwritable-state", "nothing is remembered between events", findings);
    let (mut loaded, mut held_back) = (Vec::new(), workspace.config.loosening_ignored);
    let (actions, mut named) = (&workspace.config.actions, Vec::new());
    for guest in &workspace.config.guests {
        match pipeline.prepare(guest) {
            Ok(Prepared { manifest, .. }) => {
                held_back |= guest.is_held_back(&manifest);
                if let Some(cut) = guest.over_ceiling(&manifest) {
                    fleet::note_cut(&format!("{} {cut}.", label(guest)), findings);
                }
                loaded.push(workspace.config.label(&guest.name, guest.layer));
                check_reach(guest, &manifest, wired, agents, findings);
                idle::check_guest(guest, &manifest, pipeline, findings);
                named.extend(named_actions::check_guest(guest, &manifest, actions, findings));
            }
            Err(cause) if pipeline.is_forbidden(guest) => {
                fleet::note_cut(&format!("{}: {cause}.", guest.name), findings)
            }
            Err(cause) => {
                findings.problem("guest-fails", format!("{}: {cause}", label(guest)), "Correct or remove its table.");
            }
        }
    }
    idle::check_exceptions(pipeline, findings);
    named_actions::check_unnamed(actions, &named, findings);
    for pause in workspace.current_pauses() {
        findings.note("paused", pause, "`tenter resume` ends it sooner.");
    }
    if held_back {
        let message = "This project's configuration is not trusted, so part of it does nothing.";
        findings.problem("untrusted-project", message, "Run `tenter trust`.");
    }
    if !loaded.is_empty() {
        findings.ok("guests", format!("These guests load: {}.", text::joined(loaded, ", ")));
    }
}

/// Tries the nearest folder that exists, so as to create none.
fn check_folder(folder: &Path, check: &'static str, consequence: &str, findings: &mut Findings) {
    let existing = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(folder);
    if let Err(error) = tempfile::tempfile_in(existing) {
        let message = format!("{} cannot be written ({}), so {consequence}.", folder.display(), error.kind());
        findings.problem(check, message, format!("Make {} a folder that you can write.", existing.display()));
    }
}

/// Whether the events and the agents that it waits for ever come.
pub fn check_reach(
    guest: &Instance,
    manifest: &Manifest,
    wired: &[&Setup],
    agents: &BTreeSet<String>,
    findings: &mut Findings,
) {
    check_names(guest, manifest, findings);
    check_events(guest, manifest, wired, findings);
    check_agents(guest, manifest, agents, findings);
}

/// A guest may know names that only a later tenter sends, so one that still runs gets only a note.
fn check_names(guest: &Instance, manifest: &Manifest, findings: &mut Findings) {
    let events: Vec<_> = EventName::ALL.iter().map(|event| event.name()).collect();
    let kinds: Vec<_> = ToolKind::ALL.iter().map(|kind| kind.name()).collect();
    let meant_event: Meant = |name| Harness::parse_event(name).ok().map(EventName::name);
    let meant_kind: Meant = |name| name.parse().ok().map(ToolKind::name);
    for (check, noun, listed, known, meant_by) in [
        ("unknown-event", "event", &manifest.events, events, meant_event),
        ("unknown-kind", "tool kind", &manifest.tool_kinds, kinds, meant_kind),
    ] {
        let unknown: Vec<_> = listed.iter().filter(|name| !known.contains(&name.as_str())).collect();
        for name in &unknown {
            let meant = meant_by(name);
            let level = if meant.is_some() || unknown.len() == listed.len() { Level::Problem } else { Level::Note };
            let message =
                format!("{} waits for the {noun} `{}`, which never comes.", label(guest), text::clip(name, 80));
            let fix = match meant {
                Some(meant) => format!("Its manifest must say `{meant}`."),
                None => format!("Its manifest must choose from {}, unless it is for a later tenter.", known.join(", ")),
            };
            findings.add(level, check, message, Some(fix));
        }
    }
}

fn check_events(guest: &Instance, manifest: &Manifest, wired: &[&Setup], findings: &mut Findings) {
    let from_agents = EventName::ALL.iter().copied().filter(|event| *event != EventName::Command);
    let heard: Vec<_> = from_agents.clone().filter(|event| manifest.listens_to(*event)).collect();
    let wanted: Vec<_> = heard.iter().copied().filter(|event| guest.when.allows(*event)).collect();
    if wanted.is_empty() && !heard.is_empty() {
        let message = format!("{} never runs: `when.events` names none of its events.", label(guest));
        return findings.problem("event-never-sent", message, format!("Choose from {}.", text::joined(heard, ", ")));
    }
    // One that takes whatever comes depends on no event in particular.
    if from_agents.filter(|event| *event != EventName::Notification).any(|event| !wanted.contains(&event)) {
        // A default guard needs a subagent's start only where the subagent has a session of its own.
        let needed = wanted.into_iter().filter(|event| !guest.is_default || *event != EventName::SubagentStart);
        check_sent(&label(guest), &Vec::from_iter(needed), wired, findings);
    }
}

/// Whether the wired agents send the events that a guest or an action waits for.
pub fn check_sent(label: &str, wanted: &[EventName], wired: &[&Setup], findings: &mut Findings) {
    // tenter sends a notification by itself when an approval waits.
    let sends = |setup: &Setup, event| event == EventName::Notification || setup.site.harness.name_of(event).is_some();
    // A guest that some wired agent runs is of use, and a team with several agents cannot mend the others.
    let ever_runs = wired.iter().any(|setup| wanted.iter().any(|event| sends(setup, *event)));
    for setup in wired {
        let unsent = text::joined(wanted.iter().filter(|event| !sends(setup, **event)), ", ");
        if !unsent.is_empty() {
            let level = if ever_runs { Level::Note } else { Level::Problem };
            let message = format!("{label} listens to {unsent}, which {} never sends.", setup.site.title());
            findings.add(level, "event-never-sent", message, Some("Do not count on it there.".into()));
        }
        if let Some(check) = setup.site.health.check_events {
            check(setup, label, wanted, findings);
        }
    }
}

fn check_agents(guest: &Instance, manifest: &Manifest, agents: &BTreeSet<String>, findings: &mut Findings) {
    for text in guest.when.agents.iter().map(|pattern| &pattern.text).chain(&manifest.agents) {
        let pattern = Pattern::try_from(text.clone());
        if !pattern.is_ok_and(|pattern| agents.iter().any(|agent| pattern.matches(agent))) {
            let message = format!("{}: `{text}` matches no known agent.", label(guest));
            let fix = format!("Match one of these, with no plugin prefix: {}.", text::joined(agents, ", "));
            findings.problem("unknown-agent", message, fix);
        }
    }
}

pub fn label(guest: &Instance) -> String {
    guest.location.as_ref().map_or_else(|| guest.name.clone(), |location| format!("{} ({location})", guest.name))
}
