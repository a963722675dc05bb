//! `tenter override`.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::edit::{Edit, Scope};
use super::output::{self, say};
use tenter_core::config::Override;
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// As a refusal names it, such as careful.force-push
    #[arg(value_name = "GUEST.RULE")]
    target: String,
    /// deny, ask, warn, pass or allow; or default, to remove the override
    verdict: String,
    /// [default: the lowest file that names the guest, else project]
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
    let mut edit = Edit::open(Scope::for_guest(guest, args.scope, &pipeline.workspace)?, &pipeline.workspace)?;
    let path = edit.path.clone();
    ensure!(edit.existing(guest).is_some() || standard::is_default(guest), "{} has no guest `{guest}`", path.display());
    match verdict {
        Some(verdict) => edit.draft.set(guest, &["override", rule], verdict.name())?,
        None => edit.draft.unset(guest, &["override", rule])?,
    }
    edit.try_out(guest, &mut pipeline)?;
    edit.save(&[guest], &mut pipeline)?;
    say!("{target} is now {} in {}.", verdict.map_or("the guest's own verdict", Override::name), path.display());

    let after = Workspace::here(folders)?.config.guests;
    for other in after.iter().filter(|it| it.name == guest && it.overrides.get(rule).copied() != verdict) {
        say!(
            "{guest} also runs from the {} layer, where the rule is unchanged; the stricter verdict wins.",
            other.layer
        );
    }
    output::exit(true)
}
