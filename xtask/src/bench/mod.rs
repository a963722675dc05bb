//! `cargo xtask bench`.

mod cases;
mod replay;
mod timing;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

const ROUNDS: usize = 300;

/// Times this binary, or else the checkout's release build, and prints a Markdown table.
pub fn run(checkout: &Path, binary: Option<&str>) -> Result<()> {
    let binary = binary.map_or_else(|| release_build(checkout), |binary| Ok(std::path::absolute(binary)?))?;
    let scratch = tempfile::tempdir()?;
    let mut cases = cases::Stage { checkout, binary: &binary, scratch: scratch.path() }.cases()?;
    let figures = timing::measure(&mut cases, ROUNDS)?;

    println!("| Case | Median, ms | p99, ms | Peak memory, MB | × `/bin/true` |\n|---|--:|--:|--:|--:|");
    for (case, own) in cases.iter().zip(&figures) {
        let [median, p99] = [own.median, own.p99].map(|time| time.as_secs_f64() * 1000.0);
        let (megabytes, ratio) = (own.peak_bytes as f64 / 1e6, own.median.div_duration_f64(figures[0].median));
        println!("| {} | {median:.2} | {p99:.2} | {megabytes:.1} | {ratio:.2} |", case.name);
    }
    let replayed = replay::time(&binary, scratch.path())?.as_secs_f64();
    println!("\n`tenter replay` of {} logged events under the default guards: {replayed:.2} s", replay::EVENTS);
    Ok(())
}

fn release_build(checkout: &Path) -> Result<PathBuf> {
    let status = Command::new("cargo").args(["build", "--release"]).current_dir(checkout).status()?;
    ensure!(status.success(), "the release build failed");
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| checkout.join("target"), |dir| checkout.join(dir));
    Ok(target.join("release/tenter"))
}
