//! `tenter install` and `tenter uninstall`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::output::{self, say, warn};
use crate::doctor;
use tenter_core::config::Instance;
use tenter_core::guest::Manifest;
use tenter_core::places::Folders;
use tenter_core::project::Project;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_harness::health::Finding;
use tenter_harness::wiring::command::{Launch, PROGRAM};
use tenter_harness::wiring::{Change, Locations, Plan, Scope, Site};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_delimiter = ',', value_parser = Harness::parse_installable, help = harness_help())]
    harness: Vec<Harness>,
    #[arg(long, help = scope_help())]
    scope: Option<Scope>,
    /// Print the changes as a diff, and make none
    #[arg(long)]
    dry_run: bool,
    /// With --scope managed: change the system's file, which is otherwise only printed
    #[arg(long, requires = "scope", conflicts_with = "dry_run")]
    write: bool,
    /// With --scope managed: change this file in place of the system's
    #[arg(long, value_name = "FILE", requires = "scope", conflicts_with = "write")]
    output: Option<PathBuf>,
}

fn harness_help() -> String {
    format!("{}; may be repeated [default: every agent that is found]", choice_of_agents())
}

fn scope_help() -> String {
    let others = Site::all().filter(|site| site.scopes[0] == Scope::User).map(Site::title);
    format!("project, user or managed [default: project, and user for {}]", text::joined(others, ", "))
}

/// As in "a, b or c".
fn choice_of_agents() -> String {
    let mut names: Vec<_> = Harness::installable().map(Harness::name).collect();
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

pub fn install(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    let targets = args.targets(|site| site.is_present(workspace.locations()))?;
    ensure!(!targets.is_empty(), "found no agent to wire; name one with --harness {}", choice_of_agents());
    let plan = |site, scope, path| Plan::install(site, scope, path, workspace.locations(), &workspace.config.actions);
    let plans = args.plans(targets, workspace.locations(), &plan)?;
    super::own_copy::keep(&plans, workspace.locations(), args.dry_run)?;
    if args.is_managed() {
        return install_managed(args, &plans, &workspace);
    }
    carry_out(&plans, args.dry_run, "wired in", "already wired in")?;
    if plans.iter().any(|plan| plan.changes() && plan.serves_both_shells()) {
        say!("Each hook's command has one part for PowerShell and one for sh, so that it works on every system.");
    }
    super::slash::install(&plans, args.dry_run);
    if args.dry_run {
        return output::exit(true);
    }
    warn_of_idle_wiring(&plans, &workspace)?;
    let workspace = Arc::new(workspace);
    list_what_is_left(&plans, &workspace, &warm_cache(&workspace));
    output::exit(true)
}

fn install_managed(args: &Args, plans: &[Plan], workspace: &Workspace) -> Result<ExitCode> {
    if args.only_prints() && !args.dry_run {
        for plan in plans {
            warn(format!("{}: --write saves this as {}", plan.site.title(), plan.path.display()));
            say!("{}", plan.after.as_deref().unwrap_or_default().trim_end());
        }
    } else {
        carry_out(plans, args.dry_run, "wired in", "already wired in")?;
    }
    let program = PathBuf::from(Launch::new(Scope::Managed, workspace.locations())?.program);
    if program.starts_with(&workspace.places.home) || workspace.project.holds(&program) {
        let program = program.display();
        warn(format!(
            "warning: every account must be able to run {program}, and none to replace it; use a system folder."
        ));
    }
    warn_of_idle_wiring(plans, workspace)?;
    output::exit(true)
}

pub fn uninstall(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    let plan = |site, scope, path| Plan::uninstall(site, scope, path, workspace.locations());
    let has_file = |site: &Site, scope| site.all_settings(scope, workspace.locations()).iter().any(|it| it.exists());
    let targets = args.targets(|site| has_file(site, args.scope.unwrap_or(site.scopes[0])))?;
    if targets.is_empty() {
        args.remark("There is nothing to remove in this scope.");
    }
    // No hook is given back if one of the files could not be unwired.
    super::import::give_back(&args.plans(targets.clone(), workspace.locations(), &plan)?, args.dry_run, folders)?;
    let plans = args.plans(targets, workspace.locations(), &plan)?;
    super::slash::uninstall(&plans, args.dry_run)?;
    carry_out(&plans, args.dry_run || args.only_prints(), "removed from", "nothing to remove from")?;
    if args.only_prints() && plans.iter().any(Plan::changes) {
        warn("Nothing was changed; --write does that.");
    }
    tell_of_other_wiring(args, &plans, &workspace);
    output::exit(true)
}

/// Wiring in another scope, in a plugin or in a command of the user's own still calls tenter.
fn tell_of_other_wiring(args: &Args, plans: &[Plan], workspace: &Workspace) {
    let is_carried_out = !args.dry_run && !args.only_prints();
    for site in Site::all().filter(|site| args.harness.is_empty() || args.names(site) || args.borrows(site)) {
        for (path, scope) in doctor::wired_files(site, workspace) {
            let is_planned = plans.iter().any(|plan| plan.path == path);
            let remedy = match scope {
                _ if is_planned && !is_carried_out => continue,
                Some(scope) if !is_planned => {
                    let write = if scope == Scope::Managed { " --write" } else { "" };
                    format!("`tenter uninstall --harness {} --scope {scope}{write}` removes that.", site.harness)
                }
                _ => "`tenter install` did not write that, so remove it yourself.".to_owned(),
            };
            args.remark(&format!("{}: still wired in {}. {remedy}", site.title(), path.display()));
        }
    }
}

type Planner<'a> = &'a dyn Fn(&'static Site, Scope, PathBuf) -> Result<Plan>;

impl Args {
    fn is_managed(&self) -> bool {
        self.scope == Some(Scope::Managed)
    }

    fn only_prints(&self) -> bool {
        self.is_managed() && !self.write && self.output.is_none()
    }

    fn names(&self, site: &Site) -> bool {
        self.harness.iter().any(|harness| site.serves(*harness))
    }

    /// Whether an agent that is named also runs the hooks in these settings.
    fn borrows(&self, site: &Site) -> bool {
        self.harness.iter().any(|harness| harness.borrowing_from(site).is_some())
    }

    /// A printed setting has standard output to itself.
    fn remark(&self, line: &str) {
        if self.only_prints() { warn(line) } else { say!("{line}") }
    }

    fn plans(&self, targets: Vec<(&'static Site, Scope)>, locations: Locations, plan: Planner) -> Result<Vec<Plan>> {
        let mut plans = Vec::new();
        for (site, scope) in targets {
            let files = match &self.output {
                Some(output) => vec![std::path::absolute(output)?],
                None => site.all_settings(scope, locations),
            };
            for file in files {
                let is_other_profile = self.output.is_none() && file != site.settings(scope, locations);
                match plan(site, scope, file) {
                    Err(error) if is_other_profile => warn(format!("warning: one profile is left as it is: {error:#}")),
                    planned => plans.push(planned?),
                }
            }
        }
        Ok(plans)
    }

    fn targets(&self, by_default: impl Fn(&Site) -> bool) -> Result<Vec<(&'static Site, Scope)>> {
        ensure!(self.is_managed() || !self.write && self.output.is_none(), "--write and --output need --scope managed");
        ensure!(self.output.is_none() || self.harness.len() == 1, "--output is for one agent; name it with --harness");
        for harness in &self.harness {
            if let Some(site) = harness.site().filter(|site| site.harness != *harness) {
                self.remark(&format!("{} runs the hooks in the settings of {}.", harness.title(), site.title()));
            }
        }
        let mut targets = Vec::new();
        for site in Site::all() {
            let is_named = self.names(site);
            if !(is_named || self.harness.is_empty() && by_default(site)) {
                continue;
            }
            let (title, scope) = (site.title(), self.scope.unwrap_or(site.scopes[0]));
            if site.scopes.contains(&scope) {
                targets.push((site, scope));
            } else {
                ensure!(!is_named, "{title} has no {scope} scope; pass --scope {}", site.scopes[0]);
                self.remark(&format!("{title}: left out, since it has no {scope} scope."));
            }
            if self.scope.is_none() && scope != Scope::Project {
                let verb = if site.scopes.len() == 1 { "has only" } else { "is wired by default in the" };
                say!("{title} {verb} {scope} scope, which covers every project.");
            }
        }
        Ok(targets)
    }
}

fn carry_out(plans: &[Plan], dry_run: bool, changed: &str, unchanged: &str) -> Result<()> {
    for plan in plans {
        let path = plan.path.display().to_string();
        if dry_run && plan.changes() {
            for Change { path, before, after } in plan.all_changes() {
                output::diff(&path, before.as_deref(), after.as_deref());
            }
        } else {
            let done = if plan.changes() { changed } else { unchanged };
            plan.apply()?;
            say!("{}: {done} {path}", plan.site.title());
        }
    }
    Ok(())
}

fn warn_of_idle_wiring(plans: &[Plan], workspace: &Workspace) -> Result<()> {
    for Plan { site, scope, path, after, .. } in plans {
        let text = after.as_deref().unwrap_or_default();
        let mut objection = site.objection(text).map(str::to_owned);
        if objection.is_none() && *scope != Scope::Managed {
            objection = site.fatal_flaws(&site.format.parse(text)?);
        }
        if let Some(objection) = objection {
            warn(format!("warning: {} cannot read {}: {objection}.", site.title(), path.display()));
        }
        let Project { root, anchor, .. } = &workspace.project;
        if site.reads_main_checkout && *scope == Scope::Project && root != anchor {
            warn(format!(
                "warning: {} reads the main checkout's hooks, so install in {} too.",
                site.title(),
                anchor.display()
            ));
        }
    }
    workspace.config.faults.iter().for_each(|fault| warn(format!("warning: {fault}")));
    let has = |scope| plans.iter().any(|plan| plan.scope == scope);
    if has(Scope::Project) && which::which(PROGRAM).is_err() {
        warn("warning: `tenter` is not on PATH, and project wiring does nothing until it is.");
    }
    if has(Scope::User) {
        let program = Launch::new(Scope::User, workspace.locations())?.program;
        if workspace.project.holds(Path::new(&program)) {
            warn(format!("warning: every project now depends on {program}, which is inside this one."));
        }
    }
    Ok(())
}

/// Compiles every guest, so that the first event need not. Returns those that load.
fn warm_cache(workspace: &Arc<Workspace>) -> Vec<(&Instance, Manifest)> {
    let (mut pipeline, mut loaded) = (Pipeline::sharing(workspace.clone()), Vec::new());
    let label = |guest: &Instance| workspace.config.label(&guest.name, guest.layer);
    for guest in &workspace.config.guests {
        match pipeline.prepare(guest) {
            Ok(prepared) => loaded.push((guest, prepared.manifest)),
            Err(cause) => warn(format!("warning: {}: {cause}", label(guest))),
        }
    }
    workspace.cache.save_bundle();
    if !loaded.is_empty() {
        say!("Guests ready: {}", text::joined(loaded.iter().map(|(guest, _)| label(guest)), ", "));
    }
    loaded
}

fn list_what_is_left(plans: &[Plan], workspace: &Workspace, loaded: &[(&Instance, Manifest)]) {
    say!("\nLeft for you to do:");
    for consent in text::distinct(plans.iter().filter(|plan| plan.changes()).filter_map(|plan| plan.site.consent)) {
        say!("  - {consent}");
    }
    if workspace.config.loosening_ignored || loaded.iter().any(|(guest, manifest)| guest.is_held_back(manifest)) {
        say!("  - Run `tenter trust`: until then this project's configuration can only add restrictions.");
    }
    for Finding { message, fix, .. } in doctor::beyond_wiring(workspace, loaded) {
        say!("  - {message}");
        fix.iter().for_each(|fix| say!("    {fix}"));
    }
    say!("  - Restart any agent that is running, and check with `tenter doctor`.");
}
