//! The kinds of credentials in the files that a call reads. Their text never leaves this module, so it needs no grant.

use std::fs;
use std::path::{Path, PathBuf};

use tenter_core::disk::{self, MEGABYTE};
use tenter_core::paths::folded;
use tenter_facts::{Access, Touch};

const FILE_BYTES: u64 = MEGABYTE;
const CALL_BYTES: u64 = 8 * MEGABYTE;
const CALL_FILES: usize = 256;
/// How many names a call's patterns are compared with.
const CALL_NAMES: usize = 2000;

/// One list of kinds for each touch.
pub fn in_files_read(touches: &[Touch]) -> Vec<Vec<&'static str>> {
    let mut search = Search { bytes_left: CALL_BYTES, files_left: CALL_FILES, names_left: CALL_NAMES };
    touches.iter().map(|touch| search.touch(touch)).collect()
}

struct Search {
    bytes_left: u64,
    files_left: usize,
    names_left: usize,
}

impl Search {
    fn touch(&mut self, touch: &Touch) -> Vec<&'static str> {
        let path = Path::new(&touch.path);
        if touch.access != Access::Read || !touch.literal || !path.has_root() {
            return Vec::new();
        }
        let files = if touch.glob { self.matches(path).unwrap_or_default() } else { vec![path.to_owned()] };
        let mut kinds = Vec::from_iter(files.iter().filter_map(|file| self.file(file)).flatten());
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    fn matches(&mut self, pattern: &Path) -> Option<Vec<PathBuf>> {
        let wanted = folded(pattern.file_name()?.to_str()?);
        let mut files = Vec::new();
        for entry in fs::read_dir(pattern.parent()?).ok()?.flatten().take(self.names_left) {
            self.names_left -= 1;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            // As in the shell, a wildcard does not stand for a leading dot.
            if (wanted.starts_with('.') || !name.starts_with('.')) && fast_glob::glob_match(&*wanted, &*folded(&name)) {
                files.push(entry.path());
            }
        }
        files.sort();
        Some(files)
    }

    fn file(&mut self, path: &Path) -> Option<Vec<&'static str>> {
        self.files_left = self.files_left.checked_sub(1)?;
        let bytes = disk::read_stated_size(path, FILE_BYTES.min(self.bytes_left)).ok()?;
        self.bytes_left -= bytes.len() as u64;
        let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        Some(tenter_secrets::tokens::find(&text).iter().map(|found| found.what).collect())
    }
}
