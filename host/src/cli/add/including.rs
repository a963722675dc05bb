//! `tenter add` for a policy that was published with its guests.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::Args;
use crate::cli::edit::{Edit, Scope};
use crate::cli::fetch;
use crate::cli::output::{self, say};
use tenter_core::config::{Ceiling, Config, Include};
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Source};
use tenter_runtime::managed;
use tenter_runtime::pipeline::Pipeline;

/// The policy's text has been downloaded and kept.
pub fn include(address: &Address, pin: Digest, args: &Args, pipeline: &mut Pipeline) -> Result<ExitCode> {
    ensure!(args.scope == Scope::Managed, "{address} is a managed policy and no guest; add it with --scope managed");
    let only_pins = args.assignments.iter().all(|assignment| assignment.trim_start().starts_with("sha256"));
    ensure!(only_pins, "a policy is taken as it was published, so `--set` can give only its `sha256`");
    let workspace = pipeline.workspace.clone();
    let name = args.name.clone().unwrap_or_else(|| Source::Remote(address.clone()).default_name());
    let include = Include { source: address.to_string(), sha256: pin };
    let mut edit = Edit::open(args.scope, &workspace)?;
    let (file, path) = (edit.parsed()?, edit.path.clone());
    let verb = if file.team.includes.contains_key(&name) { "Updated" } else { "Added" };

    let policy = managed::read_included(&include, &workspace.cache)?;
    let others = workspace.config.files.iter().filter(|other| other.path != path && !managed::is_included(other));
    let ceiling = Ceiling::of(others.chain([&file, &policy]));
    fetch::fetch_guests_of(Config { ceiling, ..Config::combine(vec![policy], Vec::new()) }, &workspace)?;
    edit.draft.set_include(&name, &include)?;
    edit.save(&[], pipeline)?;
    say!("{verb} includes.{name} in {}.", path.display());
    output::exit(true)
}
