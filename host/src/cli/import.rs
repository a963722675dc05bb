//! `tenter import`, and its reverse for `tenter uninstall`.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::edit::{Edit, Scope};
use super::output::{self, one_line, say};
use tenter_core::config::{Action, ConfigFile, Draft};
use tenter_core::places::Folders;
use tenter_core::{disk, paths, text};
use tenter_harness::Harness;
use tenter_harness::wiring::import::{self, Imported, MovedHook};
use tenter_harness::wiring::{self, Plan, Site, document};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The agent whose hooks to take; may be repeated [default: every agent]
    #[arg(long, value_delimiter = ',', value_parser = Harness::parse_installable)]
    harness: Vec<Harness>,
    /// Whose settings to read, and which configuration to add to [default: project and local]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    /// Print the changes as a diff, and make none
    #[arg(long)]
    dry_run: bool,
    /// Make the changes without asking
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
}

/// A settings file that may hold hooks, and the configuration that they move to.
struct Source {
    site: &'static Site,
    scope: Scope,
    path: PathBuf,
}

/// The changes to one source.
struct Move<'a> {
    source: &'a Source,
    before: String,
    after: String,
    record: Imported,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let workspace = pipeline.workspace.clone();
    let (mut drafts, mut found) = (BTreeMap::new(), Vec::new());
    let chosen = Vec::from_iter(sources(&workspace).into_iter().filter(|source| args.takes(source)));
    for source in &chosen {
        let moved = add_actions(source, &mut drafts, &workspace)?;
        found.extend((!moved.is_empty()).then_some((source, moved)));
    }
    if found.is_empty() {
        say!("There is no hook to import in these files:");
        chosen.iter().for_each(|source| say!("  {}", source.path.display()));
        if args.scope.is_none() {
            say!("`--scope user` looks in your own settings.");
        }
        return output::exit(true);
    }
    let wirings = wire(&Vec::from_iter(found.iter().map(|(source, _)| *source)), &drafts, &workspace)?;
    let moves = found.into_iter().map(|(source, moved)| plan(source, moved, &wirings, &workspace));
    let moves = moves.collect::<Result<Vec<_>>>()?;
    show(&drafts, &moves, &wirings, &workspace);
    if args.dry_run {
        return output::exit(true);
    }
    if !args.yes && !output::confirm("Move these hooks, and trust their commands?")? {
        say!("Nothing was changed.");
        return output::exit(false);
    }
    // The actions come first, so that a failure on the way loses no hook.
    for (scope, (before, draft)) in drafts {
        let mut edit = Edit::open(scope, &workspace)?;
        ensure!(edit.draft.text() == before, "{} has changed meanwhile; run this again", edit.path.display());
        edit.draft = draft;
        edit.save(&[], &mut pipeline)?;
    }
    wirings.iter().try_for_each(Plan::apply)?;
    for Move { source, after, record, .. } in &moves {
        record.save(&source.record_path(&workspace))?;
        disk::write_users(&source.path, after.as_bytes())
            .with_context(|| format!("cannot write {}", source.path.display()))?;
        say!("{}: moved the hooks from {}.", source.site.title(), source.path.display());
    }
    text::distinct(wirings.iter().filter(|it| it.changes()).filter_map(|it| it.site.consent))
        .iter()
        .for_each(|it| say!("{it}"));
    say!("`tenter install` wires your other agents, and `tenter uninstall` gives the hooks back.");
    output::exit(true)
}

impl Args {
    fn takes(&self, source: &Source) -> bool {
        self.scope.map_or(source.scope != Scope::User, |scope| scope == source.scope)
            && (self.harness.is_empty() || self.harness.iter().any(|harness| source.site.serves(*harness)))
    }
}

impl Source {
    /// The wiring that runs its actions wherever its hooks ran.
    fn wiring_scope(&self) -> wiring::Scope {
        if self.scope == Scope::User { wiring::Scope::User } else { wiring::Scope::Project }
    }

    fn refusal(&self) -> String {
        format!("nothing was changed, because of {}", self.path.display())
    }

    fn record_path(&self, workspace: &Workspace) -> PathBuf {
        Imported::path(&workspace.places.state, &self.path)
    }
}

fn sources(workspace: &Workspace) -> Vec<Source> {
    let mut sources = Vec::new();
    for site in Site::all() {
        let users = site.settings(wiring::Scope::User, workspace.locations());
        let shared = site.settings(wiring::Scope::Project, workspace.locations());
        if site.scopes.contains(&wiring::Scope::Project) && paths::resolve(&shared) != paths::resolve(&users) {
            let local =
                site.local_file.map(|name| Source { site, scope: Scope::Local, path: shared.with_file_name(name) });
            sources.extend([Source { site, scope: Scope::Project, path: shared }].into_iter().chain(local));
        }
        sources.push(Source { site, scope: Scope::User, path: users });
    }
    sources
}

/// Each configuration file that changes, with the text that it had.
type Drafts = BTreeMap<Scope, (String, Draft)>;

/// Returns the hooks that have become actions.
fn add_actions(source: &Source, drafts: &mut Drafts, workspace: &Workspace) -> Result<Vec<MovedHook>> {
    let (Source { site, scope, path }, mut moved) = (source, Vec::new());
    let text = document::read(path).with_context(|| source.refusal())?.unwrap_or_default();
    for hook in site.own_hooks(&site.syntax.parse(&text).with_context(|| source.refusal())?) {
        match site.as_action(&hook) {
            Ok(table) => {
                let action = add_action(draft_of(*scope, drafts, workspace)?, &import::name_for(site, &hook), &table)?;
                moved.push(MovedHook { action, hook });
            }
            Err(reason) => say!(
                "{}",
                one_line(&format!("A hook at {} stays in {}, because {reason}.", hook.event, path.display()))
            ),
        }
    }
    Ok(moved)
}

/// The agents whose hooks move must call tenter, and wait long enough for the new actions.
fn wire(sources: &[&Source], drafts: &Drafts, workspace: &Workspace) -> Result<Vec<Plan>> {
    let mut actions = workspace.config.actions.clone();
    for (scope, (_, draft)) in drafts {
        let file =
            ConfigFile::parse(scope.layer(), &scope.path(workspace), draft.text()).context("nothing was changed")?;
        actions.extend(file.actions.into_iter().map(|action| Action { trusted: true, ..action }));
    }
    let (mut plans, locations) = (Vec::<Plan>::new(), workspace.locations());
    for source in sources {
        let path = source.site.settings(source.wiring_scope(), locations);
        if plans.iter().all(|plan| plan.path != path) {
            plans.push(Plan::install(source.site, source.wiring_scope(), path, locations, &actions)?);
        }
    }
    Ok(plans)
}

fn plan<'a>(source: &'a Source, moved: Vec<MovedHook>, wirings: &[Plan], workspace: &Workspace) -> Result<Move<'a>> {
    let before = document::read(&source.path)?.unwrap_or_default();
    let wired =
        wirings.iter().find(|plan| plan.path == source.path).and_then(|plan| plan.after.as_ref()).unwrap_or(&before);
    let hooks = Vec::from_iter(moved.iter().map(|moved| moved.hook.clone()));
    let after = source.site.syntax.without(wired, &hooks).with_context(|| source.refusal())?;
    let record = Imported::new(source.site, Imported::read(&source.record_path(workspace))?, [wired, &after], moved)?;
    Ok(Move { source, before, after, record })
}

fn draft_of<'a>(scope: Scope, drafts: &'a mut Drafts, workspace: &Workspace) -> Result<&'a mut Draft> {
    let (_, draft) = match drafts.entry(scope) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => {
            let edit = Edit::open(scope, workspace)?;
            ensure!(
                edit.is_trusted(),
                "nothing was changed: {} is not trusted, so your hooks would not run there; run `tenter trust` first",
                edit.path.display()
            );
            let draft = edit.draft;
            place.insert((draft.text(), draft))
        }
    };
    Ok(draft)
}

/// Returns its name. A hook that two agents have becomes one action.
fn add_action(draft: &mut Draft, wanted: &str, table: &Value) -> Result<String> {
    let known = draft.actions()?;
    if let Some((name, _)) = known.iter().find(|(_, known)| *known == table) {
        return Ok(name.clone());
    }
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}-{number}")));
    let name = names.find(|name| !known.contains_key(name)).unwrap_or_default();
    draft.add_action(&name, table)?;
    Ok(name)
}

fn show(drafts: &Drafts, moves: &[Move], wirings: &[Plan], workspace: &Workspace) {
    for (scope, (before, draft)) in drafts {
        let path = scope.path(workspace);
        output::diff(&path, Some(before.as_str()).filter(|_| path.exists()), Some(&draft.text()));
    }
    for plan in wirings.iter().filter(|plan| moves.iter().all(|moved| moved.source.path != plan.path)) {
        output::diff(&plan.path, plan.before.as_deref(), plan.after.as_deref());
    }
    moves.iter().for_each(|moved| output::diff(&moved.source.path, Some(&moved.before), Some(&moved.after)));
    say!("\nA script that allows or rewrites a call also needs `grant.approve` or `grant.rewrite` in its table.");
    if drafts.keys().any(|scope| *scope != Scope::User) {
        say!("After a change to the project's configuration, its actions wait until you run `tenter trust` again.");
    }
    if drafts.contains_key(&Scope::User) {
        say!("Unlike your hooks, these actions run only in the projects in which you have run `tenter trust`.");
    }
}

/// Puts the imported hooks back into the settings that these plans unwire, and takes their actions out. It comes
/// before the plans are carried out, and they must then be made again.
pub fn give_back(plans: &[Plan], dry_run: bool, folders: &Folders) -> Result<()> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let workspace = pipeline.workspace.clone();
    let mut records = Vec::new();
    for source in sources(&workspace) {
        records.extend(Imported::read(&source.record_path(&workspace))?.map(|record| (source, record)));
    }
    let is_unwired = |source: &Source| {
        plans.iter().any(|plan| plan.site.harness == source.site.harness && plan.scope == source.wiring_scope())
    };
    let (returning, staying): (Vec<_>, Vec<_>) = records.into_iter().partition(|(source, _)| is_unwired(source));
    for (source, record) in &returning {
        let Source { site, path, scope } = source;
        let refusal = || format!("the imported hooks were not given back, because of {}", path.display());
        let before = document::read(path).with_context(refusal)?;
        let after = record.given_back(site, before.as_deref().unwrap_or_default()).with_context(refusal)?;
        if dry_run {
            output::diff(path, before.as_deref(), Some(&after));
        } else {
            disk::write_users(path, after.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
            fs::remove_file(source.record_path(&workspace))?;
            say!("{}: gave {} back to {}", site.title(), text::counted(record.hooks.len(), "hook"), path.display());
        }
        let others = staying.iter().filter(|(other, _)| other.scope == *scope).flat_map(|(_, record)| &record.hooks);
        // A broken configuration must not keep anyone from leaving.
        if let Err(error) = take_out_actions(*scope, record, &Vec::from_iter(others), dry_run, &mut pipeline) {
            output::warn(format!("warning: their actions are still in the configuration: {error:#}"));
        }
    }
    let known = Vec::from_iter(returning.iter().chain(&staying).flat_map(|(_, record)| &record.hooks));
    let is_stranded =
        |action: &&Action| action.table.protocol.is_some() && known.iter().all(|it| it.action != action.name);
    let stranded = text::joined(workspace.config.actions.iter().filter(is_stranded).map(Action::label), ", ");
    if !stranded.is_empty() && plans.iter().any(Plan::changes) {
        output::warn(format!(
            "warning: this machine has no record of importing {stranded}, so no hook is put in their place. `tenter list` shows their commands."
        ));
    }
    Ok(())
}

/// An action stays if another agent's hook became it too, or if the person has given it another command.
fn take_out_actions(
    scope: Scope,
    record: &Imported,
    still_imported: &[&MovedHook],
    dry_run: bool,
    pipeline: &mut Pipeline,
) -> Result<()> {
    let mut edit = Edit::open(scope, &pipeline.workspace)?;
    let (before, actions) = (edit.draft.text(), edit.draft.actions()?);
    for MovedHook { action, hook } in &record.hooks {
        match actions.get(action) {
            _ if still_imported.iter().any(|other| other.action == *action) => {}
            Some(table) if table["run"] == hook.fields["command"] => edit.draft.remove_action(action),
            Some(_) => say!("actions.{action} stays in {}, since you have changed it.", edit.path.display()),
            None => {}
        }
    }
    if dry_run {
        output::diff(&edit.path, Some(&before), Some(&edit.draft.text()));
    } else if edit.draft.text() != before {
        edit.save(&[], pipeline)?;
    }
    Ok(())
}
