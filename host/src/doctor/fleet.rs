//! The managed policy and its store, and the facts that a fleet compares from machine to machine.

use std::path::PathBuf;

use serde_json::{Value, json};

use tenter_core::cache::Cache;
use tenter_core::config::Layer;
use tenter_core::digest::Digest;
use tenter_core::{places, text};
use tenter_harness::health::{Findings, Origin, Setup, managed};
use tenter_harness::wiring::Site;
use tenter_runtime::signing::Signers;
use tenter_runtime::workspace::Workspace;

pub fn check(workspace: &Workspace, findings: &mut Findings) {
    let Workspace { config, managed: layer, places, .. } = workspace;
    if layer.files.is_empty() {
        return;
    }
    let known = findings.all.len();
    let folders = places.managed.iter().map(|head| places::drop_ins(head));
    let named = layer.files.iter().chain(config.ceiling.signers.iter().flatten()).cloned();
    folders.chain(named).for_each(|path| managed::check_file(&path, findings));
    for setback in &layer.setbacks {
        findings.problem("managed-fallback", setback.to_string(), "The administrator must correct that file.");
    }
    if let Err(error) = Signers::check(&config.ceiling) {
        let message = format!("Some signatures cannot be checked: {error:#}.");
        findings.problem("unusable-signer", message, "The administrator must put that key in its place.");
    }
    if places.store().exists() && Cache::shared(places.store()).is_none() {
        let message =
            format!("The store {} is not used, since other accounts can change it.", places.store().display());
        findings.problem(managed::CHECK, message, "The administrator must delete it, and run `tenter fetch` again.");
    }
    if findings.all.len() == known && config.faults.iter().all(|fault| fault.layer != Layer::Managed) {
        let files = text::joined(layer.files.iter().map(|file| file.display()), ", ");
        findings.ok("managed", format!("The managed policy is in force: {files}."));
    }
    if layer.is_ahead_of_store {
        let message = "The managed policy has changed since it was saved in the store, so a broken update would undo that change too.";
        findings.note("store-behind", message, "The administrator saves it by running `tenter fetch`.");
    }
    for cut in &config.capped_actions {
        note_cut(cut, findings);
    }
}

/// It is only a note, since the ceiling does what it is there for.
pub fn note_cut(cut: &str, findings: &mut Findings) {
    findings.note("over-ceiling", cut, "Remove it, or ask whoever administers this machine.");
}

/// Programs read this: keys may be added, and never changed or removed.
pub fn managed_as_json(workspace: &Workspace) -> Value {
    let Workspace { config, managed: layer, cache, .. } = workspace;
    if layer.files.is_empty() {
        return Value::Null;
    }
    let file_as_json = |path: &PathBuf| {
        let in_force = config.files.iter().find(|file| file.path == *path);
        let state = match layer.setbacks.iter().find(|setback| setback.file == *path) {
            Some(setback) if setback.has_earlier_version => "last-good",
            Some(_) => "left-out",
            None if in_force.is_some() => "current",
            None => "broken",
        };
        json!({
            "file": path.to_string_lossy(),
            "state": state,
            "sha256": in_force.map(|file| Digest::of(&file.text)),
            "includes": in_force.map(|file| &file.team.includes),
        })
    };
    json!({
        "digest": config.managed_digest(),
        "files": Vec::from_iter(layer.files.iter().map(file_as_json)),
        "ceiling": config.ceiling,
        "store": cache.store().map(|store| store.folder().to_string_lossy()),
    })
}

/// Each agent that is installed or wired, with the scopes that wire it.
pub fn agents_as_json(workspace: &Workspace) -> Value {
    let mut agents = serde_json::Map::new();
    for site in Site::all() {
        let setup = Setup::read(site, workspace.locations());
        let scopes = text::distinct(setup.wirings.iter().map(|wiring| match wiring.source.origin {
            Origin::Managed => "managed",
            Origin::User => "user",
            Origin::Project => "project",
            Origin::Plugin(_) => "plugin",
        }));
        if !scopes.is_empty() || site.is_present(workspace.locations()) {
            agents.insert(site.harness.to_string(), json!(scopes));
        }
    }
    agents.into()
}
