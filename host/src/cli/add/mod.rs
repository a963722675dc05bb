//! `tenter add`.

mod including;
mod offers;
mod proposing;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::Array;

use super::describe;
use super::edit::{Edit, Scope};
use super::fetch::Fetcher;
use super::output::{self, say};
use crate::doctor;
pub use proposing::accept;
use tenter_core::config::Instance;
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Artifact, Source, standard};
use tenter_core::paths;
use tenter_core::places::Folders;
use tenter_devkit::authoring::Folder;
use tenter_devkit::remote::Download;
use tenter_harness::health::Finding;
use tenter_runtime::pipeline::{Pipeline, Prepared};
use tenter_runtime::signing::Signature;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Parser)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// A standard guest's name, the path of a component or of a guest's folder, oci://… or https://…. With
    /// --scope managed, also the address of a published policy
    source: String,
    /// Its name in the configuration [default: from the source]
    #[arg(long)]
    name: Option<String>,
    /// A setting (boundary=src/api) or a key of its table (on-error=ask); the value is TOML or plain text.
    /// KEY+=VALUE adds to a list
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
    #[arg(long, value_enum, default_value = "project")]
    scope: Scope,
    /// Grant all that it asks for. Without this it gets only the reads, or you are asked
    #[arg(long, short)]
    yes: bool,
    /// Change nothing, and leave the additions for the person to accept with `tenter approve`. An agent may run this
    #[arg(long, conflicts_with = "yes")]
    propose: bool,
}

/// The change that the arguments ask for, before it is saved.
struct Addition {
    name: String,
    source: Source,
    edit: Edit,
    instance: Instance,
    prepared: Prepared,
}

/// As `tenter add NAME --scope local`.
pub fn for_this_clone(name: &str, folders: &Folders) -> Result<ExitCode> {
    main(&clap::Parser::try_parse_from(["add", name, "--scope", "local"])?, folders)
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    if args.propose {
        return proposing::propose(args, &mut Pipeline::new(workspace));
    }
    let mut pipeline =
        Pipeline::new(if args.scope == Scope::Managed { workspace.for_administrator() } else { workspace });
    let source = locate(&args.source)?;
    let pin = match &source {
        Source::Remote(address) => match download(address, args, &pipeline.workspace)? {
            (pin, Download { is_policy: true, .. }) => return including::include(address, pin, args, &mut pipeline),
            (pin, _) => Some(pin),
        },
        _ => None,
    };
    let addition = draft(args, source, pin, &mut pipeline)?;
    finish(addition, args, &mut pipeline)
}

/// `pin` is that of a remote guest.
fn draft(args: &Args, source: Source, pin: Option<Digest>, pipeline: &mut Pipeline) -> Result<Addition> {
    let name = args.name.clone().unwrap_or_else(|| source.default_name());
    let mut edit = Edit::open(args.scope, &pipeline.workspace)?;
    check_name(&name, &source, &edit)?;

    edit.draft.unset(&name, &["enabled"])?;
    if source.standard_name() != Some(&name) {
        edit.draft.set(&name, &["source"], source.to_string())?;
        edit.draft.unset(&name, &["sha256"])?;
    }
    for assignment in &args.assignments {
        if let Some(old) = edit.draft.assign(&name, assignment)? {
            say!("This replaces {old}\nTo add to a list instead, write `+=` for `=`.");
        }
    }
    edit.enable_if_needed(&name)?;
    if let Some(pin) = pin {
        if let Some(old) = edit.existing(&name).and_then(|entry| entry.table.sha256).filter(|old| *old != pin) {
            say!("That is a different component: the pin was {old}.");
        }
        edit.draft.set(&name, &["sha256"], pin.to_string())?;
    }
    let (instance, prepared) = edit.try_out(&name, pipeline)?;
    edit.refuse_flaws(&instance, &prepared.manifest, pipeline)?;
    Ok(Addition { name, source, edit, instance, prepared })
}

fn finish(addition: Addition, args: &Args, pipeline: &mut Pipeline) -> Result<ExitCode> {
    let Addition { name, source, mut edit, instance, prepared } = addition;
    let verb = if edit.existing(&name).is_some() { "Updated" } else { "Added" };
    say!("{name}: {}", describe::purpose(&prepared));

    if source.standard_name().is_none() {
        edit.draft.set(&name, &["roles"], Array::from_iter(prepared.roles.iter().map(|role| role.name())))?;
        let reads_are_set = args.assignments.iter().any(|it| it.trim_start().starts_with("grant.read"));
        let offer = offers::Offer { instance: &instance, manifest: &prepared.manifest, yes: args.yes };
        offer.grants(reads_are_set, &mut edit)?;
        offer.limits(&mut edit)?;
    }
    let (instance, _) = edit.try_out(&name, pipeline)?;
    describe::grant(&instance.grant(&prepared.manifest)).iter().for_each(|line| say!("  {line}"));
    if let Source::File(file) = &source {
        settle_file(&name, file, &prepared.artifact, args.scope, &mut edit, &pipeline.workspace)?;
    }
    let path = edit.path.clone();
    edit.save(&[&name], pipeline)?;
    say!("{verb} {name} in {}.", path.display());
    for Finding { message, fix, .. } in doctor::beyond_wiring(&pipeline.workspace, &[(&instance, prepared.manifest)]) {
        output::warn(format!("warning: {message} {}", fix.unwrap_or_default()).trim_end());
    }
    output::exit(true)
}

fn locate(typed: &str) -> Result<Source> {
    let is_bare_name = !typed.contains(['/', '\\', '.', ':']);
    if is_bare_name && (standard::named(typed).is_some() || !Path::new(typed).exists()) {
        return Source::parse(&format!("std:{typed}"), Path::new(""));
    }
    if Path::new(typed).is_dir() {
        let folder = Folder::at(Path::new(typed))?;
        return Ok(Source::File(if folder.component().exists() { folder.component() } else { folder.build()? }));
    }
    Source::parse(typed, &std::env::current_dir()?)
}

/// A guest must not take another's place by sharing its name.
fn check_name(name: &str, source: &Source, edit: &Edit) -> Result<()> {
    if let Some(entry) = edit.existing(name).filter(|entry| entry.source.standard_name() != source.standard_name()) {
        bail!("`{name}` is already {}; choose another name with --name", entry.source);
    }
    let is_impostor = standard::is_default(name) && source.standard_name() != Some(name);
    ensure!(!is_impostor, "`{name}` is a default guard; choose another name with --name");
    Ok(())
}

/// Takes what the address serves now, unless `--set sha256=…` has said what to expect.
fn download(address: &Address, args: &Args, workspace: &Workspace) -> Result<(Digest, Download)> {
    let mut assigned = args.assignments.iter().filter_map(|assignment| assignment.split_once('='));
    let expected =
        assigned.rfind(|(key, _)| key.trim() == "sha256").map(|(_, value)| value.trim().trim_matches(['"', '\'']));
    let expected = expected.map(str::parse).transpose().map_err(anyhow::Error::msg)?;
    let fetcher = Fetcher { workspace, ceiling: &workspace.config.ceiling, layer: args.scope.layer() };
    let download = fetcher.download(address, expected)?;
    let digest = fetcher.keep(&download)?;
    say!("Fetched {address}, sha256 {digest}.");
    describe::labels(&download.labels).iter().for_each(|line| say!("  {line}"));
    if !download.signatures.is_empty() {
        say!("  Its signature is verified.");
    }
    Ok((digest, download))
}

/// A file in the project is named where it is, so that a rebuild takes effect. Any other is copied beside the
/// configuration and pinned, so that the configuration works on another machine. A managed one is always pinned.
fn settle_file(
    name: &str,
    file: &Path,
    artifact: &Artifact,
    scope: Scope,
    edit: &mut Edit,
    workspace: &Workspace,
) -> Result<()> {
    let folder = edit.path.parent().context("the configuration has no folder")?.to_owned();
    let real = paths::resolve(file);
    let is_projects = scope.layer().needs_trust() && workspace.project.holds(&real);
    let root = if is_projects { folder.parent() } else { None };
    let is_place_limited = scope.layer().is_under_ceiling() && !workspace.config.ceiling.sources.is_empty();
    let relative = match (real.strip_prefix(&folder), root.and_then(|root| real.strip_prefix(root).ok())) {
        (Ok(beside), _) => beside.to_owned(),
        (_, Some(from_root)) => Path::new("..").join(from_root),
        // The ceiling permits the place where it is, and not that of a copy.
        _ if is_place_limited => real,
        _ => {
            let copy = PathBuf::from(format!("guests/{name}.wasm"));
            edit.write(&folder.join(&copy), &artifact.bytes()?)?;
            let signatures =
                Signature::places_beside(file).into_iter().zip(Signature::places_beside(&folder.join(&copy)));
            for (signature, its_copy) in signatures.filter(|(signature, _)| signature.exists()) {
                edit.write(&its_copy, &std::fs::read(signature)?)?;
            }
            edit.draft.set(name, &["sha256"], artifact.digest().to_string())?;
            copy
        }
    };
    if scope == Scope::Managed {
        edit.draft.set(name, &["sha256"], artifact.digest().to_string())?;
    }
    edit.draft.set(name, &["source"], paths::text(&relative))
}
