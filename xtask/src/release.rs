//! The checkout's release build.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::stage::succeed;

pub fn target_folder(checkout: &Path) -> PathBuf {
    checkout.join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The command that builds the binary. What is added after `--` changes only its last link.
pub fn cargo(program: impl AsRef<OsStr>, checkout: &Path) -> Command {
    let mut cargo = Command::new(program);
    // These describe xtask. Build scripts watch them, and would run again after a plain `cargo build`.
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    cargo.current_dir(checkout).args(["rustc", "--release", "--locked", "--package=tenter", "--bin=tenter"]);
    cargo
}

pub fn run(cargo: &mut Command) -> Result<()> {
    let status = cargo.status().with_context(|| format!("`{}` does not start", cargo.get_program().display()))?;
    ensure!(status.success(), "the release build failed");
    Ok(())
}

/// Runs a build for this machine, and returns the binary.
pub fn link(cargo: &mut Command, checkout: &Path) -> Result<PathBuf> {
    run(cargo)?;
    Ok(target_folder(checkout).join("release/tenter"))
}

/// Has a tenter for the target's processor write the standard guests' native code into the file `code`.
pub fn compile_guests(mut tenter: Command, target: &str, code: &Path) -> Result<()> {
    eprintln!("Compiling the standard guests for {target}");
    succeed(tenter.args(["precompile-standard", target]).stdout(File::create(code)?))
}

/// Makes that file a part of the binary. The command must have its `--` already.
pub fn carry<'a>(cargo: &'a mut Command, code: &Path) -> &'a mut Command {
    cargo.arg("--cfg=shipped_code").env("TENTER_SHIPPED_CODE", code)
}
