//! Finding everything that looks wired and does nothing.

mod activity;
mod agents;
mod claude;
mod consent;
mod coverage;
mod guests;
mod managed;
mod modes;
mod plugins;
mod probe;
mod process;
mod setup;
mod stored;
mod switches;

use std::path::PathBuf;

use serde::Serialize;

use crate::wiring::{SITES, Scope, Site};
use setup::Setup;
use tenter_core::config::Instance;
use tenter_core::guest::Manifest;
use tenter_core::names::named_enum;
use tenter_harness::Harness;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

named_enum! {
    pub enum Level {
        Ok = "ok",
        Note = "note",
        Problem = "problem",
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Finding {
    pub level: Level,
    /// A fixed name for the kind of finding.
    pub check: &'static str,
    /// `None` for what concerns tenter itself.
    pub harness: Option<Harness>,
    pub message: String,
    pub fix: Option<String>,
}

#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    /// What the next findings are about.
    harness: Option<Harness>,
}

impl Findings {
    fn ok(&mut self, check: &'static str, message: String) {
        self.add(Level::Ok, check, message, None);
    }

    fn note(&mut self, check: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Note, check, message.into(), Some(fix.into()));
    }

    fn problem(&mut self, check: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Level::Problem, check, message.into(), Some(fix.into()));
    }

    /// A fault in every hook of a file is told once.
    fn add(&mut self, level: Level, check: &'static str, message: String, fix: Option<String>) {
        let finding = Finding { level, check, harness: self.harness, message, fix };
        if !self.all.contains(&finding) {
            self.all.push(finding);
        }
    }
}

/// Each of the `named` harnesses must be wired. With none named, all are examined and one must be.
pub fn examine(pipeline: &mut Pipeline, named: &[Harness]) -> Vec<Finding> {
    let workspace = pipeline.workspace.clone();
    let mut setups: Vec<_> = SITES.iter().map(|site| Setup::read(site, &workspace)).collect();
    let is_chosen = |setup: &&Setup| {
        named.is_empty() || named.iter().any(|harness| Site::of(*harness).harness == setup.site.harness)
    };
    let mut not_asked = None;
    for setup in &mut setups {
        if setup.site.harness == Harness::Claude && is_chosen(&&*setup) && !setup.wirings.is_empty() {
            match claude::dropped_files(setup) {
                Ok(files) => files.into_iter().for_each(|(path, cause)| setup.drop_file(path, cause)),
                Err(error) => not_asked = Some(error),
            }
        }
    }
    let wired: Vec<_> = setups.iter().filter(is_chosen).filter(|setup| !setup.wirings.is_empty()).collect();
    let mut findings = Findings::default();
    // First, because it compiles the guests, which a probe has no time to do.
    guests::check(pipeline, &wired, &agents::known(&setups), &mut findings);
    stored::check(&workspace, &mut findings);
    workspace.places.managed.iter().for_each(|file| managed::check_file(file, &mut findings));
    if wired.is_empty() && named.is_empty() {
        findings.problem("not-wired", "No agent is wired to tenter here.", "Run `tenter install`.");
    }
    for setup in setups.iter().filter(is_chosen) {
        findings.harness = Some(setup.site.harness);
        coverage::check_files(setup, !named.is_empty(), &mut findings);
        if setup.site.harness == Harness::Claude
            && let Some(error) = &not_asked
        {
            let message = format!("Only the commonest values in its settings were checked: {error:#}.");
            let fix = "Run `claude doctor` here. Claude Code drops a whole file for one mistyped value.";
            findings.note("not-asked", message, fix);
        }
        if !setup.wirings.is_empty() {
            coverage::check_hooks(setup, &mut findings);
            switches::check(setup, &mut findings);
            consent::check(setup, &mut findings);
            managed::check(setup, &mut findings);
            modes::check(setup, named, &mut findings);
            probe::check(setup, pipeline, &mut findings);
            activity::check(setup, named, &mut findings);
        }
    }
    findings.all
}

/// The files in which this harness finds tenter, each with the scope that `uninstall` knows it by, if there is one.
pub fn wired_files(site: &'static Site, workspace: &Workspace) -> Vec<(PathBuf, Option<Scope>)> {
    let setup = Setup::read(site, workspace);
    let dropped = setup.unreadable.iter().map(|file| &file.path).filter(|path| setup.wires_tenter(path));
    let files = tenter_core::text::distinct(setup.wirings.iter().map(|wiring| &wiring.source.path).chain(dropped));
    files.into_iter().map(|path| (path.clone(), setup.scope_of(path))).collect()
}

/// The problems that correct wiring leaves: an agent's hooks are switched off, or a guest waits for what never comes.
pub fn beyond_wiring(workspace: &Workspace, loaded: &[(&Instance, Manifest)]) -> Vec<Finding> {
    let setups: Vec<_> = SITES.iter().map(|site| Setup::read(site, workspace)).collect();
    let wired: Vec<_> = setups.iter().filter(|setup| !setup.wirings.is_empty()).collect();
    let (agents, mut findings) = (agents::known(&setups), Findings::default());
    for setup in &wired {
        switches::check(setup, &mut findings);
        modes::check(setup, &[], &mut findings);
    }
    for (guest, manifest) in loaded {
        guests::check_reach(guest, manifest, &wired, &agents, &mut findings);
    }
    findings.all.into_iter().filter(|finding| finding.level == Level::Problem).collect()
}
