//! `tenter fetch`.

mod verified;

use std::process::ExitCode;

use anyhow::{Result, bail};

use super::output::{self, say, warn};
use tenter_core::config::{Ceiling, Config, ConfigFile, Include, Instance, Layer};
use tenter_core::digest::Digest;
use tenter_core::guest::{Address, Artifact, Source};
use tenter_core::places::Folders;
use tenter_devkit::remote::Download;
use tenter_runtime::managed::{self, Family};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;
pub use verified::Fetcher;

#[derive(Default)]
struct Tally {
    found_any: bool,
    has_failed: bool,
}

impl Tally {
    fn note(&mut self, name: &str, outcome: Result<String>) {
        self.found_any = true;
        match outcome {
            Ok(outcome) => say!("{name}: {outcome}"),
            Err(error) => self.fail(format!("{name}: {error:#}")),
        }
    }

    fn fail(&mut self, cause: impl std::fmt::Display) {
        warn(format!("error: {cause}"));
        self.has_failed = true;
    }
}

pub fn main(folders: &Folders) -> Result<ExitCode> {
    let (mut workspace, mut tally) = (Workspace::here(folders)?, Tally::default());
    if !workspace.managed.files.is_empty() {
        fetch_managed(&workspace, &mut tally)?;
        workspace = Workspace::here(folders)?;
    }
    workspace.managed.remember()?;
    workspace.managed.setbacks.iter().for_each(|setback| tally.fail(setback));
    workspace.config.faults.iter().for_each(|fault| tally.fail(fault));
    fetch_guests(workspace, |layer| layer != Layer::Managed, &mut tally);
    if !tally.has_failed && !tally.found_any {
        say!("Nothing to fetch: no guest has a remote source.");
    }
    output::exit(!tally.has_failed)
}

/// It goes by the files as they are now, since what they lack is what keeps them from taking effect.
fn fetch_managed(workspace: &Workspace, tally: &mut Tally) -> Result<()> {
    let workspace = workspace.for_administrator();
    let texts = workspace.places.managed.iter().flat_map(|head| Family::read(head).texts);
    let files =
        Vec::from_iter(texts.filter_map(|(path, text)| ConfigFile::parse(Layer::Managed, &path, text.ok()?).ok()));
    let fetcher = Fetcher { workspace: &workspace, ceiling: &Ceiling::of(&files), layer: Layer::Managed };
    for (name, include) in files.iter().flat_map(|file| &file.team.includes) {
        tally.note(&format!("includes.{name}"), fetch_policy(include, &fetcher));
    }
    let files = files.into_iter().flat_map(|file| managed::with_included(file, &workspace.cache)).flatten().collect();
    fetch_guests(workspace.with_config(Config::combine(files, Vec::new())), |layer| layer == Layer::Managed, tally);
    stock_store(&workspace)
}

/// Compiles for all accounts what the policy in force runs, and saves that policy as the last good one. It does nothing
/// for an account that cannot write the store.
pub fn stock_store(workspace: &Workspace) -> Result<()> {
    let mut pipeline = Pipeline::new(workspace.for_administrator());
    let workspace = pipeline.workspace.clone();
    if !workspace.cache.is_shared() {
        return Ok(());
    }
    let for_all = workspace.config.guests.iter().filter(|guest| !guest.layer.is_under_ceiling());
    let ready = for_all.filter(|guest| pipeline.prepare(guest).is_ok()).count();
    workspace.managed.remember()?;
    let (ready, store) = (tenter_core::text::counted(ready, "guest"), workspace.cache.folder().display());
    say!("The store {store} holds {ready}, compiled for every account.");
    Ok(())
}

fn fetch_policy(include: &Include, fetcher: &Fetcher<'_>) -> Result<String> {
    let (address, cache) = (include.address()?, &fetcher.workspace.cache);
    if managed::read_included(include, cache).is_ok_and(|policy| fetcher.accepts(policy.text.as_bytes())) {
        return Ok(format!("already have {address}"));
    }
    fetcher.keep(&fetcher.download(&address, Some(include.sha256))?)?;
    managed::read_included(include, cache)?;
    Ok(format!("fetched {address}"))
}

/// Fetches the remote guests of one policy that has just been downloaded. Fails if any of its guests is of no use.
pub fn fetch_guests_of(policy: Config, workspace: &Workspace) -> Result<()> {
    let mut pipeline = Pipeline::new(workspace.with_config(policy));
    let workspace = pipeline.workspace.clone();
    for guest in workspace.config.guests.iter().filter(|guest| guest.layer == Layer::Managed) {
        let outcome = match &guest.source {
            Source::Remote(address) => fetch_guest(guest, address, &mut pipeline).map(drop),
            _ => pipeline.prepare(guest).map(drop).map_err(anyhow::Error::msg),
        };
        outcome.map_err(|error| error.context(guest.name.clone()))?;
    }
    Ok(())
}

fn fetch_guests(workspace: Workspace, is_chosen: impl Fn(Layer) -> bool, tally: &mut Tally) {
    let mut pipeline = Pipeline::new(workspace);
    let workspace = pipeline.workspace.clone();
    for guest in workspace.config.guests.iter().filter(|guest| is_chosen(guest.layer)) {
        if let Source::Remote(address) = &guest.source {
            tally.note(&guest.name, fetch_guest(guest, address, &mut pipeline));
        }
    }
}

fn fetch_guest(guest: &Instance, address: &Address, pipeline: &mut Pipeline) -> Result<String> {
    let workspace = pipeline.workspace.clone();
    let fetcher = Fetcher { workspace: &workspace, ceiling: &workspace.config.ceiling, layer: guest.layer };
    let stored = Artifact::find(&guest.source, guest.pin, &workspace.cache).and_then(|stored| stored.bytes());
    let is_whole = stored.is_ok_and(|bytes| fetcher.accepts(&bytes));
    if !is_whole {
        let download = fetcher.download(address, guest.pin)?;
        if guest.pin.is_none() {
            let place = guest.location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
            let digest = Digest::of(&download.bytes);
            bail!(
                "{address} has no pin. To accept what it serves now, add to the table{place}:\nsha256 = \"{digest}\""
            );
        }
        fetcher.keep(&Download { is_policy: false, ..download })?;
    }
    // Compiles it, so that the first event need not.
    pipeline.prepare(guest).map_err(anyhow::Error::msg)?;
    Ok(format!("{} {address}", if is_whole { "already have" } else { "fetched" }))
}
