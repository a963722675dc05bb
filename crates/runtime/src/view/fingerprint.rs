//! One short text that changes whenever any of many files does. It is made from sizes and times alone, since reading
//! every file would take too long. Guests store fingerprints, so a change to how they are made voids what they stored.

use std::time::{Instant, UNIX_EPOCH};

use cap_std::fs::Metadata;

use super::glob::Glob;
use super::listing::Search;
use super::{View, ViewError};
use tenter_core::digest::Digest;

/// Each file takes about a hundred bytes of memory.
const FILE_LIMIT: usize = 5_000_000;

impl View {
    pub fn fingerprint(&self, globs: &[String], deadline: Instant) -> Result<String, ViewError> {
        let left_out = globs.iter().filter_map(|glob| glob.strip_prefix('!')).map(Glob::new);
        let left_out: Vec<_> = left_out.collect::<Option<_>>().ok_or(ViewError::TooLarge)?;
        let search = Search { view: self, left_out: &left_out, limit: FILE_LIMIT, deadline };
        let mut stamps = Vec::new();
        for glob in globs.iter().filter(|glob| !glob.starts_with('!')) {
            stamps.extend(search.files(glob, &stamp)?);
        }
        // Git lists files in order, and this sort makes use of that.
        stamps.sort();
        stamps.dedup();
        Ok(Digest::of_parts(stamps).short())
    }
}

fn stamp(path: &str, metadata: &Metadata) -> Vec<u8> {
    let modified = metadata.modified().ok().and_then(|time| time.into_std().duration_since(UNIX_EPOCH).ok());
    #[cfg(unix)]
    let changed = {
        use cap_std::fs::MetadataExt;
        [metadata.ctime(), metadata.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let changed = [0, 0];
    let numbers = [metadata.len() as i64, modified.unwrap_or_default().as_nanos() as i64, changed[0], changed[1]];
    [path.as_bytes(), &[0], numbers.map(i64::to_le_bytes).as_flattened()].concat()
}
