//! `tenter inspect --masked`, which an agent may run on any file.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::output::{self, say};
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::{paths, text};
use tenter_runtime::view::Secrets;
use tenter_runtime::workspace::Workspace;
use tenter_secrets::masked;
use tenter_secrets::output::{Origin, redact, secrets};

/// Of a secret file it shows only the names of the settings, and of any other all but the secrets.
pub fn show(file: &Path, Workspace { project, places, config, .. }: &Workspace) -> Result<ExitCode> {
    let cannot_read = || format!("cannot read {}", file.display());
    let bytes = disk::read(file, MEGABYTE)
        .with_context(cannot_read)?
        .context("there is no such file")
        .with_context(cannot_read)?;
    let content = String::from_utf8_lossy(&bytes);
    let content = text::without_bom(&content);
    let is_secret =
        Secrets::new(&project.root, places, config, None).hides_file(&std::env::current_dir()?, &paths::text(file));
    let shown = if is_secret { masked::settings(content) } else { redact(content, &secrets(content, Origin::Unknown)) };
    shown.lines().for_each(|line| say!("{line}"));
    output::exit(true)
}
