//! Compiling in a process of its own, which a hook can stop waiting for. Compiling cannot be interrupted, a large
//! guest takes longer than a harness waits, and a stranger's may take for ever.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use wasmtime::component::Component;

use super::compiled::Entry;

/// The hidden subcommand that does the work.
pub const SUBCOMMAND: &str = "precompile";
const POLL: Duration = Duration::from_millis(20);

/// Starts the compiler unless one is at work on this guest, and waits for it until `latest`.
pub fn compile(entry: &Entry<'_>, guest: &Path, cache: &Path, latest: Instant) -> Result<Component> {
    let mut child = None;
    loop {
        if let Some(component) = entry.load() {
            return Ok(component);
        }
        match &mut child {
            None if entry.is_being_compiled()? => {}
            None => child = Some(compiler(guest, cache)?.spawn().context("cannot start the compiler")?),
            Some(child) => {
                if let Some(status) = child.try_wait()? {
                    let mut said = String::new();
                    child.stderr.take().map(|mut stderr| stderr.read_to_string(&mut said)).transpose()?;
                    let cause = said.trim().strip_prefix("error: ").map(str::to_owned);
                    return entry.load().with_context(|| cause.unwrap_or(format!("its compiler ended with {status}")));
                }
            }
        }
        if Instant::now() >= latest {
            bail!("it is still being compiled, which goes on in the background; try again in a few seconds");
        }
        std::thread::sleep(POLL);
    }
}

/// It shares neither the hook's streams nor its process group, so the harness neither waits for it nor ends it.
fn compiler(guest: &Path, cache: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SUBCOMMAND).arg(guest).arg(cache).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    crate::processes::set_apart(&mut command);
    Ok(command)
}
