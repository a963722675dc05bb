//! Telling contents apart, by the ids that git would give them.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use sha2::Digest;
use tenter_core::disk::{self, MEGABYTE};

/// A larger file has no id here, and counts as the only one with its contents.
const SIZE_LIMIT: u64 = 64 * MEGABYTE;
/// How compiled programs start on Linux, on macOS and as WebAssembly.
const PROGRAM_MARKS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"];

#[derive(Clone, Copy, Debug, Default)]
pub enum Hash {
    #[default]
    Sha1,
    Sha256,
}

impl Hash {
    pub fn of_file(self, path: &Path) -> Option<String> {
        let bytes = read(path, SIZE_LIMIT).ok()?;
        let header = format!("blob {}\0", bytes.len());
        Some(match self {
            Self::Sha1 => hex::encode(sha1::Sha1::new().chain_update(header).chain_update(bytes).finalize()),
            Self::Sha256 => hex::encode(sha2::Sha256::new().chain_update(header).chain_update(bytes).finalize()),
        })
    }
}

/// What a link holds is the path that it leads to.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    match fs::read_link(path) {
        Ok(target) => Ok(target.into_os_string().into_encoded_bytes()),
        Err(_) => disk::read(path, limit)?.ok_or_else(|| io::ErrorKind::NotFound.into()),
    }
}

/// False for a folder, an empty file, a socket and the like.
pub fn has_any(metadata: &Metadata) -> bool {
    metadata.is_symlink() || (metadata.is_file() && metadata.len() > 0)
}

pub fn is_compiled(path: &Path, metadata: &Metadata) -> bool {
    let mut start = [0; 4];
    metadata.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && PROGRAM_MARKS.contains(&start.as_slice())
}
