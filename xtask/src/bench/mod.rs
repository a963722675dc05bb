//! `cargo xtask bench`.

mod calls;
mod cases;
mod packages;
mod replay;
mod report;
mod repositories;
mod rivals;
mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::stage::Stage;
use crate::toolchain::output;

const ROUNDS: usize = 300;
const SAMPLE_ROUNDS: usize = 20;

/// Times this binary, or else the checkout's ordered release build, and prints Markdown tables. Given a file of recorded
/// calls, it times only those and the ordinary ones.
pub fn run(checkout: &Path, binary: Option<&str>, recorded: Option<&str>) -> Result<()> {
    let binary = given_or_built(binary)?;
    let scratch = tempfile::tempdir()?;
    let stage = Stage { checkout, binary: &binary, scratch: scratch.path() };
    let ordinary = calls::measure(&stage, &calls::ordinary()?, SAMPLE_ROUNDS)?;
    if let Some(file) = recorded {
        let recorded = calls::measure(&stage, &calls::recorded(Path::new(file))?, 1)?;
        report::print_calls(&[("Ordinary", &ordinary), ("Recorded", &recorded)]);
        return Ok(());
    }
    report::print_calls(&[("Ordinary", &ordinary)]);
    let mut cases = rivals::all(&stage)?;
    cases.extend(cases::all(&stage)?);
    cases.extend(repositories::all(&stage)?);
    report::print(&timing::measure(&mut cases, ROUNDS)?, &ordinary);

    let replayed = replay::time(&stage)?.as_secs_f64();
    println!("\n`tenter replay` of {} logged events under the default guards: {replayed:.2} s", replay::EVENTS);
    Ok(())
}

/// The same binary as uv and npm install it, beside itself.
pub fn run_packages(checkout: &Path, binary: Option<&str>) -> Result<()> {
    let (binary, scratch) = (given_or_built(binary)?, tempfile::tempdir()?);
    packages::compare(&Stage { checkout, binary: &binary, scratch: scratch.path() }, ROUNDS)
}

/// Linking runs in a process of its own. It takes 100 MB, and every process that this one starts would report that peak.
fn given_or_built(binary: Option<&str>) -> Result<PathBuf> {
    if let Some(binary) = binary {
        return Ok(std::path::absolute(binary)?);
    }
    let printed = output(Command::new(std::env::current_exe()?).arg("layout"))?;
    Ok(PathBuf::from(printed.trim_end()))
}
