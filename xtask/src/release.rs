//! The checkout's release build.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

/// Runs `cargo SUBCOMMAND --release ARGS…`, and returns the binary.
pub fn build(checkout: &Path, subcommand: &str, args: &[&str]) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    // These describe xtask. Build scripts watch them, and would run again after a plain `cargo build`.
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_ours)) {
        cargo.env_remove(name);
    }
    let status = cargo.current_dir(checkout).args([subcommand, "--release"]).args(args).status()?;
    ensure!(status.success(), "the release build failed");
    Ok(checkout.join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into())).join("release/tenter"))
}
