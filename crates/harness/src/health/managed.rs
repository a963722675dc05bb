//! Whether the administrator's files are the administrator's alone. Windows' access lists are not read.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use super::{Findings, Setup};
use tenter_core::paths;

pub const CHECK: &str = "managed-writable";

pub fn check_file(file: &Path, findings: &mut Findings) {
    if let Some(open) = first_on_way(file, anyone_can_replace) {
        let message =
            format!("Any account can change {}, because {} is world-writable.", file.display(), open.display());
        findings.problem(CHECK, message, format!("Run `chmod o-w {}` as its owner.", quoted(&open)));
    }
}

pub fn check(setup: &Setup, findings: &mut Findings) {
    for source in setup.managed_sources() {
        check_file(&source.path, findings);
    }
    if let Some(check) = setup.site.health.check_managed {
        check(setup, findings);
    }
}

/// The first that is open among the file and the folders above it, both by its name and by where that leads.
pub(crate) fn first_on_way(file: &Path, is_open: fn(&Metadata) -> bool) -> Option<PathBuf> {
    if !file.exists() {
        return None;
    }
    let (named, real) = (paths::tidy(file), paths::resolve(file));
    let mut way = named.ancestors().chain(real.ancestors());
    way.find(|path| path.metadata().is_ok_and(|metadata| is_open(&metadata))).map(Path::to_owned)
}

fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), |quoted| quoted.into_owned())
}

/// In a sticky folder, such as `/tmp`, only a file's owner can replace it.
fn anyone_can_replace(metadata: &Metadata) -> bool {
    owner_and_mode(metadata).is_some_and(|(_, mode)| mode & 0o002 != 0 && !(metadata.is_dir() && mode & 0o1000 != 0))
}

pub(crate) fn is_not_roots_alone(metadata: &Metadata) -> bool {
    owner_and_mode(metadata).is_some_and(|(owner, mode)| owner != 0 || mode & 0o022 != 0)
}

#[cfg(unix)]
fn owner_and_mode(metadata: &Metadata) -> Option<(u32, u32)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.uid(), metadata.mode()))
}

#[cfg(not(unix))]
fn owner_and_mode(_: &Metadata) -> Option<(u32, u32)> {
    None
}
