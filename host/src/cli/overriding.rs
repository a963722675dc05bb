//! `tenter override`.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::edit::{Edit, Scope};
use super::excepting;
use super::output::{self, say};
use crate::doctor::outranking;
use tenter_core::config::{Except, Override};
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// As a refusal names it, such as careful.force-push
    #[arg(value_name = "GUEST.RULE")]
    target: String,
    /// deny, ask, warn, pass, allow or observe; or default, to remove the override or the exception
    verdict: String,
    /// Only for this shell command
    #[arg(long, group = "only")]
    command: Option<String>,
    /// Only for this file, folder or glob, from the project's root
    #[arg(long, group = "only")]
    path: Option<String>,
    /// Only for the tool of this name
    #[arg(long, group = "only")]
    tool: Option<String>,
    /// [default: local for an exception; else the lowest file that names the guest, else project]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let target = args.target.trim_matches(['[', ']']);
    let (guest, rule) = target.split_once('.').with_context(|| format!("`{target}` is not GUEST.RULE"))?;
    let verdict = if args.verdict.eq_ignore_ascii_case("default") {
        None
    } else {
        Some(args.verdict.parse::<Override>().map_err(|error| anyhow::anyhow!("{error}, default"))?)
    };
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    if args.command.is_none() && args.path.is_none() && args.tool.is_none() {
        return override_rule((guest, rule), verdict, args.scope, &mut pipeline, folders);
    }
    let Args { command, path, tool, scope, .. } = args;
    let except = Except { rule: rule.to_owned(), command: command.clone(), path: path.clone(), tool: tool.clone() };
    let scope = scope.unwrap_or(Scope::Local);
    match verdict {
        Some(Override::Pass) => excepting::write(&[(guest.to_owned(), except)], scope, &mut pipeline)?,
        Some(other) => bail!("an exception can only let something pass; for `{other}`, write a rule of `policy`"),
        None => excepting::remove(guest, &except, scope, &mut pipeline)?,
    }
    output::exit(true)
}

fn override_rule(
    (guest, rule): (&str, &str),
    verdict: Option<Override>,
    scope: Option<Scope>,
    pipeline: &mut Pipeline,
    folders: &Folders,
) -> Result<ExitCode> {
    let workspace = pipeline.workspace.clone();
    let mut edit = Edit::open(Scope::for_guest(guest, scope, &workspace)?, &workspace)?;
    let path = edit.path.clone();
    ensure!(edit.existing(guest).is_some() || standard::is_default(guest), "{} has no guest `{guest}`", path.display());
    match verdict {
        Some(verdict) => edit.draft.set(guest, &["override", rule], verdict.name())?,
        None => edit.draft.unset(guest, &["override", rule])?,
    }
    edit.keep_running(guest)?;
    let (instance, _) = edit.try_out(guest, pipeline)?;
    if let Some(higher) = verdict.and_then(|_| outranking(&instance, rule, &workspace.config, pipeline)) {
        bail!(
            "that would have no effect: {guest} also runs from the {} layer, and the stricter verdict wins. Change \
             it there, or make an exception with --command or --path",
            higher.layer
        );
    }
    // An empty table would still take the default guard's place, and so hold back the overrides of lower layers.
    if standard::is_default(guest) && edit.draft.is_blank(guest) {
        edit.draft.remove(guest);
    }
    let becomes_managed = scope == Some(Scope::Managed) && verdict.is_some() && edit.existing(guest).is_none();
    edit.save(&[guest], pipeline)?;
    say!("{guest}.{rule} is now {} in {}.", verdict.map_or("the guest's own verdict", Override::name), path.display());
    if becomes_managed {
        say!("{guest} is now a managed guard, so nobody else can relax or pause any of its other rules.");
    }

    let after = Workspace::here(folders)?.config.guests;
    for other in after.iter().filter(|it| it.name == guest && it.overrides.get(rule).copied() != verdict) {
        say!(
            "{guest} also runs from the {} layer, where the rule is unchanged; the stricter verdict wins.",
            other.layer
        );
    }
    output::exit(true)
}
