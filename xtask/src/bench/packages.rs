//! How long it takes to be guarded by way of a package, and what a call then costs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use super::cases::{ASKS, SILENT, hook};
use super::timing::{self, Case};
use crate::layout;
use crate::stage::{DANGEROUS, HARMLESS, Stage, shell, succeed};

/// Each manager's arguments, and how the names of its files end. Both install into `~/.local/bin`.
const MANAGERS: [(&str, &[&str], &str); 2] =
    [("uv", &["tool", "install", "--offline"], "whl"), ("npm", &["install", "--global", "--offline"], "tgz")];
const OWN: &str = "the checkout";

pub fn compare(stage: &Stage, rounds: usize) -> Result<()> {
    let dist = stage.scratch.join("dist");
    let words = [format!("--out={}", dist.display()), format!("{}={}", layout::TARGET, stage.binary.display())];
    succeed(Command::new(std::env::current_exe()?).arg("dist").args(words))?;

    // A fresh copy runs at another speed than a file that has lain long, so this one is as fresh as the others.
    let (copy, started) = (stage.scratch.join("tenter"), Instant::now());
    fs::copy(stage.binary, &copy)?;
    let mut cases = Vec::from(guard(&Stage { binary: &copy, ..*stage }, OWN)?);
    let mut seconds = vec![started.elapsed().as_secs_f64()];
    for (manager, arguments, extension) in MANAGERS {
        let (prefix, started) = (stage.scratch.join(manager).join(".local"), Instant::now());
        let mut install = stage.command(manager, manager)?;
        install.env("npm_config_prefix", &prefix).env("npm_config_update_notifier", "false");
        succeed(install.args(arguments).args(files(&dist, extension)?))?;
        cases.extend(guard(&Stage { binary: &prefix.join("bin/tenter"), ..*stage }, manager)?);
        seconds.push(started.elapsed().as_secs_f64());
    }

    let figures = timing::measure(&mut cases, rounds)?;
    println!("| From | Guarded after, s | Harmless call, ms | × {OWN}'s | First call, empty cache, ms |");
    println!("|---|--:|--:|--:|--:|");
    for (pair, seconds) in figures.chunks(2).zip(seconds) {
        let (name, call, first) = (pair[0].name, pair[0].median_ms, pair[1].median_ms);
        println!("| {name} | {seconds:.1} | {call:.2} | {:.2} | {first:.0} |", call / figures[0].median_ms);
    }
    Ok(())
}

/// Wires a new project. Returns an ordinary call there, and a first call in another account.
fn guard(stage: &Stage, name: &'static str) -> Result<[Case; 2]> {
    stage.initialise(name)?;
    succeed(stage.command(name, stage.binary)?.args(["install", "--harness", "claude"]))?;
    let cold = format!("{name}, cold");
    let first = hook(stage, name, &cold, shell(DANGEROUS), ASKS)?;
    let first = Case { emptied: Some(stage.scratch.join(cold).join(".cache")), every: 20, ..first };
    Ok([hook(stage, name, name, shell(HARMLESS), SILENT)?, first])
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let all = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(all.into_iter().filter(|file| file.extension().is_some_and(|found| found == extension)).collect())
}
