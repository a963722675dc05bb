//! `cargo xtask dist`: builds the release binaries on x86-64 Linux, and has `packaging/pack.py` pack them.

mod cross;
mod frameworks;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::{layout, release};
use cross::Cross;

const LINUX: &str = layout::TARGET;
const ARM_LINUX: &str = "aarch64-unknown-linux-musl";
const MACOS: &str = "aarch64-apple-darwin";
const WINDOWS: &str = "x86_64-pc-windows-gnu";
const TARGETS: [&str; 4] = [LINUX, ARM_LINUX, MACOS, WINDOWS];

/// Each of `named` is `TARGET` or `TARGET=BINARY`.
pub fn run(checkout: &Path, named: &[&str], out: Option<&str>) -> Result<()> {
    let (mut wanted, mut binaries) = (Vec::new(), BTreeMap::new());
    for word in if named.is_empty() { &TARGETS } else { named } {
        let (name, binary) = word.split_once('=').map_or((*word, None), |(name, binary)| (name, Some(binary)));
        let Some(target) = TARGETS.into_iter().find(|target| *target == name) else {
            bail!("there is no target `{name}`; there are: {}", TARGETS.join(", "));
        };
        if let Some(binary) = binary {
            ensure!(Path::new(binary).is_file(), "{binary} is no file");
            binaries.insert(target, std::path::absolute(binary)?);
        }
        wanted.push(target);
    }
    // The tools are looked for first, since the builds take long.
    let needs_cross = wanted.iter().any(|target| *target != LINUX && !binaries.contains_key(target));
    let cross = needs_cross.then(|| Cross::find(checkout)).transpose()?;
    let mut builds = Builds { checkout, cross, binaries };
    let mut pack = Command::new("python3");
    pack.arg(checkout.join("packaging/pack.py")).arg("--native").arg(builds.binary(LINUX)?);
    for target in wanted {
        pack.arg("--binary").arg(target).arg(builds.binary(target)?);
    }
    let usual = release::target_folder(checkout).join("dist");
    if out.is_none() && usual.exists() {
        fs::remove_dir_all(&usual)?;
    }
    ensure!(pack.arg(out.map_or(usual, PathBuf::from)).status()?.success(), "packing failed");
    Ok(())
}

struct Builds<'a> {
    checkout: &'a Path,
    cross: Option<Cross<'a>>,
    binaries: BTreeMap<&'static str, PathBuf>,
}

impl Builds<'_> {
    fn binary(&mut self, target: &'static str) -> Result<PathBuf> {
        if let Some(binary) = self.binaries.get(target) {
            return Ok(binary.clone());
        }
        let binary = if target == LINUX { layout::build(self.checkout)? } else { self.cross_build(target)? };
        self.binaries.insert(target, binary.clone());
        Ok(binary)
    }

    /// tenter compiles guests only for its own kind of processor, so an arm64 one does that under qemu.
    fn cross_build(&mut self, target: &'static str) -> Result<PathBuf> {
        let Some(cross) = self.cross.clone() else { bail!("{target} needs the cross compiler") };
        let compiler = match target {
            WINDOWS => Command::new(self.binary(LINUX)?),
            MACOS => cross::emulated(&self.binary(ARM_LINUX)?),
            _ => cross::emulated(&cross.build(target, None)?),
        };
        let scratch = tempfile::tempdir()?;
        let code = scratch.path().join("code");
        release::compile_guests(compiler, target, &code)?;
        cross.build(target, Some(&code))
    }
}
