//! The process that a hook starts to compile a guest in the background, and the one that compiles for a release.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};

use tenter_core::cache::Cache;
use tenter_core::guest::{Artifact, Source};
use tenter_runtime::sandbox::{Caller, Sandbox, shipped};

/// Forty times what the largest real guest takes.
const DEADLINE: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    guest: PathBuf,
    cache: PathBuf,
}

pub fn main(Args { guest, cache }: Args) -> Result<ExitCode> {
    tenter_core::watchdog::set_deadline(DEADLINE, || std::process::exit(super::TROUBLE.into()));
    let cache = Cache::new(cache);
    let artifact = Artifact::find(&Source::File(guest), None, &cache)?;
    let mut sandbox = Sandbox::new(cache, Caller::Compiler)?;
    sandbox.load(&artifact, true)?;
    if let Some(trouble) = sandbox.cache_trouble {
        bail!("the cache cannot be written: {trouble}");
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the code that a release binary for this target carries.
pub fn for_release(target: &str) -> Result<ExitCode> {
    let mut stdout = std::io::stdout();
    stdout.write_all(&shipped::compile(target)?)?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}
