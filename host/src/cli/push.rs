//! `tenter push`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::output::{self, say};
use super::{describe, fetch};
use tenter_core::config::{Config, ConfigFile, Instance, Layer, Table};
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Artifact, Source};
use tenter_core::places::{self, Folders};
use tenter_devkit::authoring::Folder;
use tenter_devkit::remote::{self, Labels, Part, Upload};
use tenter_runtime::managed::{self, Family};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::sandbox::{Caller, Sandbox};
use tenter_runtime::signing::{Signature, Signers};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The path of a component, of a guest's folder that has been built, or of a managed policy's .toml file
    guest: PathBuf,
    /// oci://HOST/NAME:TAG
    // Text, because clap would quote an address that it rejects, password and all.
    address: String,
    /// The file that `cosign sign-blob` wrote [default: GUEST.sigstore.json, GUEST.sig or GUEST.bundle]
    #[arg(long, value_name = "FILE")]
    signature: Option<PathBuf>,
    /// The version to publish it as [default: the one that the guest states]
    #[arg(long, value_name = "TEXT")]
    version: Option<String>,
    /// Where its source code is [default: the address that the guest states]
    #[arg(long, value_name = "URL")]
    source: Option<String>,
    /// Such as MIT [default: from Cargo.toml, package.json or pyproject.toml in the guest's folder]
    #[arg(long, alias = "license", value_name = "SPDX")]
    licence: Option<String>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let address: Address = args.address.parse()?;
    ensure!(address.is_registry(), "only a registry can be pushed to; its address is oci://HOST/NAME:TAG");
    let workspace = Workspace::here(folders)?;
    let file = if args.guest.is_dir() { Folder::at(&args.guest)?.built()? } else { std::path::absolute(&args.guest)? };
    let signature = match &args.signature {
        Some(named) => Some(Signature::read(named)?),
        None => newest_beside(&file)?,
    };
    let is_policy = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let (upload, stated) = if is_policy {
        (policy(&file, signature, &workspace)?, Labels::default())
    } else {
        guest(&file, signature, &workspace)?
    };
    let labels = Labels {
        version: args.version.clone().or(stated.version),
        source: args.source.clone().or(stated.source),
        licence: args.licence.clone().or(stated.licence),
    };
    let permanent = remote::publish(&upload, &labels, &address, &workspace.places.home)?;
    let parts = upload.parts();
    say!("Pushed {address}, sha256 {}.", Digest::of(&parts[0].1.bytes));
    for (_, Part { name, signature, .. }) in &parts {
        say!("  {name}, {}", if signature.is_some() { "with its signature" } else { "with no signature" });
    }
    describe::labels(&labels).iter().for_each(|line| say!("  {line}"));
    say!("To use exactly this version:\n  tenter add {}{permanent}", if is_policy { "--scope managed " } else { "" });
    output::exit(true)
}

/// An older file beside it is most likely for an older build.
fn newest_beside(file: &Path) -> Result<Option<Signature>> {
    let dated =
        Signature::places_beside(file).into_iter().filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it)));
    dated.max().map(|(_, newest)| Signature::read(&newest)).transpose()
}

fn part(file: &Path, bytes: Vec<u8>, signature: Option<Signature>) -> Part {
    Part { name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes, signature }
}

fn guest(file: &Path, signature: Option<Signature>, workspace: &Workspace) -> Result<(Upload, Labels)> {
    let source = Source::File(file.to_owned());
    let artifact = Artifact::find(&source, None, &workspace.cache)?;
    let mut sandbox = Sandbox::new(workspace.cache.clone(), Caller::Person)?;
    let loaded = sandbox.load(&artifact, true).with_context(|| file.display().to_string())?;
    let (imports, exports) = (loaded.contract.imports.clone(), loaded.contract.exports.clone());
    // One that demands settings states nothing without them.
    let prepared =
        Pipeline::new(workspace.with_config(Config::default())).prepare(&Instance::alone(&source, Table::default()));
    let details = prepared.map(|prepared| prepared.manifest.details).unwrap_or_default();
    let licence = file.parent().and_then(|folder| Folder::at(folder).ok()).filter(|it| it.component() == file);
    let labels =
        Labels { version: details.version, source: details.source, licence: licence.and_then(|it| it.licence()) };
    let component = part(file, artifact.bytes()?.into_owned(), signature);
    Ok((Upload::Guest { component, imports, exports }, labels))
}

/// One that would not work is not published.
fn policy(file: &Path, signature: Option<Signature>, workspace: &Workspace) -> Result<Upload> {
    let policy = ConfigFile::read(Layer::Managed, file)?.with_context(|| format!("{} is missing", file.display()))?;
    ensure!(
        Family::read(file).texts.len() == 1,
        "a policy is published as one file, so those in {} would be missing; move their tables into it, or push each by itself",
        places::drop_ins(file).display()
    );
    managed::check_publishable(&policy).with_context(|| file.display().to_string())?;
    let text = part(file, policy.text.clone().into_bytes(), signature);
    let mut config = Config::combine(vec![policy], Vec::new());
    // Its keys lie on the machines that it is for, and perhaps not on this one.
    let signers = Signers::of(&config.ceiling).unwrap_or_else(|_| {
        config.ceiling.signers.clear();
        Signers::default()
    });
    let instances = config.guests.clone();
    fetch::fetch_guests_of(config, workspace)?;
    let mut guests = Vec::new();
    for guest in instances.iter().filter(|guest| guest.source.standard().is_none()) {
        let bytes = Artifact::find(&guest.source, guest.pin, &workspace.cache)?.bytes()?.into_owned();
        let signature = match &guest.source {
            Source::File(component) => newest_beside(component)?,
            Source::Remote(address) => published_signature(address, guest.pin, workspace)?,
            Source::Standard(_) => None,
        };
        // One with none can still be signed in the registry.
        if let Some(signature) = &signature {
            signers.verify(&bytes, std::slice::from_ref(signature)).context(guest.name.clone())?;
        }
        guests.push(part(format!("{}.wasm", guest.name).as_ref(), bytes, signature));
    }
    Ok(Upload::Policy { text, guests })
}

/// A signature of the guest's manifest would not hold in another one.
fn published_signature(address: &Address, pin: Option<Digest>, workspace: &Workspace) -> Result<Option<Signature>> {
    let download = remote::download(address, remote::Wanted { pin, signatures: true }, &workspace.places.home)?;
    Ok(download.signatures.into_iter().find(|signature| signature.statement.is_none()))
}
