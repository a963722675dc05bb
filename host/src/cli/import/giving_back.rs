//! The reverse of `tenter import`, for `tenter uninstall`.

use std::fs;

use anyhow::{Context, Result};

use super::source::{Source, sources};
use crate::cli::edit::{Edit, Scope};
use crate::cli::output::{self, say};
use tenter_core::config::Action;
use tenter_core::places::Folders;
use tenter_core::{disk, text};
use tenter_harness::wiring::import::{Imported, MovedHook};
use tenter_harness::wiring::{Plan, document};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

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
