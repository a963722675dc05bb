//! Finding everything that looks wired and does nothing.

mod actions;
mod activity;
mod agents;
mod coverage;
pub mod fleet;
mod guests;
mod idle;
mod named_actions;
mod probe;
mod search_path;
mod served;
mod starter;
mod stored;

use std::path::PathBuf;

pub use idle::outranking;
use tenter_core::config::Instance;
use tenter_core::guest::Manifest;
use tenter_harness::Harness;
use tenter_harness::health::{Finding, Findings, Level, Setup, managed, plugin};
use tenter_harness::wiring::{Scope, Site};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

/// Each of the `named` harnesses must be wired. With none named, all are examined and one must be.
pub fn examine(pipeline: &mut Pipeline, named: &[Harness]) -> Vec<Finding> {
    let workspace = pipeline.workspace.clone();
    let mut setups: Vec<_> = Site::all().map(|site| Setup::read(site, workspace.locations())).collect();
    let serves_named = |setup: &&Setup| served::by(setup, &setups).iter().any(|harness| named.contains(harness));
    let chosen = Vec::from_iter(setups.iter().filter(serves_named).map(|setup| setup.site.harness));
    let is_chosen = |setup: &&Setup| named.is_empty() || chosen.contains(&setup.site.harness);
    let mut not_asked = Vec::new();
    for setup in &mut setups {
        if let Some(own_doctor) = &setup.site.health.own_doctor
            && is_chosen(&&*setup)
            && !setup.wirings.is_empty()
        {
            match (own_doctor.dropped_files)(setup) {
                Ok(files) => files.into_iter().for_each(|file| setup.drop_file(file)),
                Err(error) => not_asked.push((setup.site.harness, error, own_doctor.fix)),
            }
        }
    }
    let wired: Vec<_> = setups.iter().filter(is_chosen).filter(|setup| !setup.wirings.is_empty()).collect();
    let mut findings = Findings::default();
    // First, because it compiles the guests, which a probe has no time to do.
    guests::check(pipeline, &wired, &agents::known(&setups), &mut findings);
    actions::check(&workspace, &wired, &mut findings);
    stored::check(&workspace, &mut findings);
    search_path::check(&wired, workspace.locations(), &mut findings);
    fleet::check(&workspace, &mut findings);
    if wired.is_empty() && named.is_empty() {
        findings.problem("not-wired", "No agent is wired to tenter here.", "Run `tenter install`.");
    }
    for setup in setups.iter().filter(is_chosen) {
        findings.harness = Some(setup.site.harness);
        let served = served::by(setup, &setups);
        coverage::check_files(setup, !named.is_empty(), served.contains(&setup.site.harness), &mut findings);
        if let Some((_, error, fix)) = not_asked.iter().find(|(harness, ..)| *harness == setup.site.harness) {
            let message = format!("Only the commonest values in its settings were checked: {error:#}.");
            findings.note("not-asked", message, *fix);
        }
        if !setup.wirings.is_empty() {
            coverage::check_hooks(setup, &mut findings);
            let health = &setup.site.health;
            for check in [health.check_switches, health.check_consent].into_iter().flatten() {
                check(setup, &mut findings);
            }
            managed::check(setup, &mut findings);
            plugin::check(setup, &mut findings);
            check_modes(setup, &served, named, &mut findings);
            probe::check(setup, pipeline, &mut findings);
            activity::check(setup, &served, named, &mut findings);
        }
    }
    findings.all
}

/// Ways of starting an agent in which it does not read this wiring. That includes the agents which borrow it.
fn check_modes(setup: &Setup, served: &[Harness], named: &[Harness], findings: &mut Findings) {
    if let Some(check) = setup.site.health.check_modes {
        check(setup, findings);
    }
    let is_found = |harness: Harness| {
        harness.site().is_some_and(|own| own.harness == harness && own.is_present(setup.locations()))
    };
    for &harness in served.iter().filter(|harness| named.contains(harness) || is_found(**harness)) {
        if let Some(check) = harness.borrowing_from(setup.site).and_then(|borrowed| borrowed.check) {
            check(setup, findings);
        }
    }
}

/// The files in which this harness finds tenter, each with the scope that `uninstall` knows it by, if there is one.
pub fn wired_files(site: &'static Site, workspace: &Workspace) -> Vec<(PathBuf, Option<Scope>)> {
    let setup = Setup::read(site, workspace.locations());
    let dropped = setup.unreadable.iter().map(|file| &file.path).filter(|path| setup.wires_tenter(path));
    let files = tenter_core::text::distinct(setup.wirings.iter().map(|wiring| &wiring.source.path).chain(dropped));
    files.into_iter().map(|path| (path.clone(), setup.scope_of(path))).collect()
}

/// The problems that correct wiring leaves: an agent's hooks are switched off, or a guest waits for what never comes.
pub fn beyond_wiring(workspace: &Workspace, loaded: &[(&Instance, Manifest)]) -> Vec<Finding> {
    let setups: Vec<_> = Site::all().map(|site| Setup::read(site, workspace.locations())).collect();
    let wired: Vec<_> = setups.iter().filter(|setup| !setup.wirings.is_empty()).collect();
    let (agents, mut findings) = (agents::known(&setups), Findings::default());
    for setup in &wired {
        if let Some(check) = setup.site.health.check_switches {
            check(setup, &mut findings);
        }
        check_modes(setup, &[], &[], &mut findings);
    }
    for (guest, manifest) in loaded {
        guests::check_reach(guest, manifest, &wired, &agents, &mut findings);
        named_actions::check_guest(guest, manifest, &workspace.config.actions, &mut findings);
    }
    actions::check(workspace, &wired, &mut findings);
    search_path::check(&wired, workspace.locations(), &mut findings);
    findings.all.into_iter().filter(|finding| finding.level == Level::Problem).collect()
}
