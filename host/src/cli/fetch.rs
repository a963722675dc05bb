//! `tenter fetch`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, say, warn};
use tenter_core::config::Instance;
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Artifact, Source};
use tenter_core::places::Folders;
use tenter_devkit::remote;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

pub fn main(folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let workspace = pipeline.workspace.clone();
    let config = &workspace.config;
    config.faults.iter().for_each(|fault| warn(format!("error: {fault}")));
    let (mut succeeded, mut found_any) = (config.faults.is_empty(), false);
    for guest in &config.guests {
        let Source::Remote(address) = &guest.source else { continue };
        found_any = true;
        match fetch(guest, address, &mut pipeline) {
            Ok(outcome) => say!("{}: {outcome} {address}", guest.name),
            Err(error) => {
                warn(format!("error: {}: {error:#}", guest.name));
                succeeded = false;
            }
        }
    }
    if succeeded && !found_any {
        say!("Nothing to fetch: no guest has a remote source.");
    }
    output::exit(succeeded)
}

fn fetch(guest: &Instance, address: &Address, pipeline: &mut Pipeline) -> Result<&'static str> {
    let Workspace { cache, places, .. } = &*pipeline.workspace;
    let is_whole = Artifact::find(&guest.source, guest.pin, cache).and_then(|stored| stored.bytes()).is_ok();
    if !is_whole {
        let bytes = remote::download(address, guest.pin, &places.home)?;
        if guest.pin.is_none() {
            let place = guest.location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
            let digest = Digest::of(&bytes);
            bail!(
                "{address} has no pin. To accept what it serves now, add to the table{place}:\nsha256 = \"{digest}\""
            );
        }
        Artifact::store(&bytes, cache)?;
    }
    // Compiles it, so that the first event need not.
    pipeline.prepare(guest).map_err(anyhow::Error::msg)?;
    Ok(if is_whole { "already have" } else { "fetched" })
}
