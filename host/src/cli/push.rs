//! `tenter push`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::output::{self, say};
use tenter_core::guest::{Address, Artifact, Source};
use tenter_core::places::Folders;
use tenter_devkit::authoring::Folder;
use tenter_devkit::remote::{self, Component};
use tenter_runtime::sandbox::{Caller, Sandbox};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// The path of a component, or of a guest's folder that has been built
    guest: PathBuf,
    /// oci://HOST/NAME:TAG
    // Text, because clap would quote an address that it rejects, password and all.
    address: String,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let address: Address = args.address.parse()?;
    ensure!(address.is_registry(), "only a registry can be pushed to; its address is oci://HOST/NAME:TAG");
    let Workspace { cache, places, .. } = Workspace::here(folders)?;
    let file = if args.guest.is_dir() { Folder::at(&args.guest)?.built()? } else { std::path::absolute(&args.guest)? };
    let artifact = Artifact::find(&Source::File(file.clone()), None, &cache)?;
    let mut sandbox = Sandbox::new(cache, Caller::Person)?;
    let guest = sandbox.load(&artifact, true).with_context(|| file.display().to_string())?;
    let component = Component {
        file_name: &file.file_name().unwrap_or_default().to_string_lossy(),
        bytes: &artifact.bytes()?,
        imports: &guest.contract.imports,
        exports: &guest.contract.exports,
    };
    let permanent = remote::publish(&component, &address, &places.home)?;
    say!("Pushed {address}, sha256 {}.\nTo use exactly this version:\n  tenter add {permanent}", artifact.digest());
    output::exit(true)
}
