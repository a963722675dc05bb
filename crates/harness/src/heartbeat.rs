//! When each harness last called tenter in a project. It is the time of an empty file, so an event pays one
//! system call.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Harness;
use tenter_core::digest::Digest;
use tenter_core::disk;

pub struct Heartbeat {
    marker: PathBuf,
}

impl Heartbeat {
    pub fn new(state_dir: &Path, root: &Path, harness: Harness) -> Self {
        Self { marker: state_dir.join("last-ran").join(format!("{}.{harness}", Digest::of_path(root).short())) }
    }

    /// A failure changes no decision, and `doctor` reports a folder that cannot be written.
    pub fn record(&self) {
        if touch(&self.marker).is_err() {
            let _ = disk::write_private(&self.marker, b"");
        }
    }

    pub fn last(&self) -> Option<SystemTime> {
        self.marker.symlink_metadata().and_then(|metadata| metadata.modified()).ok()
    }
}

#[cfg(unix)]
fn touch(path: &Path) -> io::Result<()> {
    use nix::sys::stat::{UtimensatFlags, utimensat};
    use nix::sys::time::TimeSpec;

    let now = TimeSpec::UTIME_NOW;
    Ok(utimensat(nix::fcntl::AT_FDCWD, path, &now, &now, UtimensatFlags::NoFollowSymlink)?)
}

#[cfg(not(unix))]
fn touch(path: &Path) -> io::Result<()> {
    std::fs::File::options().write(true).open(path)?.set_modified(SystemTime::now())
}
