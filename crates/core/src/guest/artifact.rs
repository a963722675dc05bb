//! From a guest's `source` to bytes with a known digest.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use super::{Address, Source};
use crate::cache::{self, Cache};
use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};

pub const SIZE_LIMIT: u64 = 100 * MEGABYTE;
/// File times move in ticks, so a second change within one tick would leave the stamp as it was.
const CLOCK_TICK: Duration = Duration::from_millis(20);

/// A guest whose digest is known and matches its pin.
#[derive(Clone, Debug)]
pub struct Artifact {
    digest: Digest,
    stored: Stored,
}

#[derive(Clone, Debug)]
enum Stored {
    Embedded(&'static [u8]),
    File(PathBuf),
}

impl Artifact {
    pub fn find(source: &Source, pin: Option<Digest>, cache: &Cache) -> Result<Self> {
        let artifact = match source {
            Source::Standard(guest) => Self { digest: guest.digest, stored: Stored::Embedded(guest.bytes) },
            Source::File(path) => Self { digest: digest_of(path, cache)?, stored: Stored::File(path.clone()) },
            Source::Remote(address) => Self::fetched(address, pin, cache)?,
        };
        artifact.pinned(source, pin)
    }

    /// For a file whose digest was taken a moment ago. If it has changed since, the new bytes are never used.
    pub fn known(path: &Path, digest: Digest, pin: Option<Digest>) -> Result<Self> {
        Self { digest, stored: Stored::File(path.to_owned()) }.pinned(&path.display(), pin)
    }

    fn pinned(self, source: &dyn Display, pin: Option<Digest>) -> Result<Self> {
        if let Some(pin) = pin.filter(|pin| *pin != self.digest) {
            bail!("{source} does not match its pin: its sha256 is {}, and the pin is {pin}", self.digest);
        }
        Ok(self)
    }

    fn fetched(address: &Address, pin: Option<Digest>, cache: &Cache) -> Result<Self> {
        let Some(pin) = pin else {
            bail!("{address} needs a `sha256` in its table; `tenter fetch` prints the line to paste");
        };
        let path = cache.downloaded(&stored_name(pin));
        ensure!(path.exists(), "{address} has not been fetched; run `tenter fetch`");
        ensure!(
            digest_of(&path, cache).is_ok_and(|digest| digest == pin),
            "the stored copy of {address} does not match its pin; run `tenter fetch` to replace it"
        );
        Ok(Self { digest: pin, stored: Stored::File(path) })
    }

    /// Keeps a downloaded guest where its pin will find it.
    pub fn store(bytes: &[u8], cache: &Cache) -> Result<Digest> {
        let digest = Digest::of(bytes);
        cache.keep_download(&stored_name(digest), bytes)?;
        Ok(digest)
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// `None` for a standard guest.
    pub fn file(&self) -> Option<&Path> {
        match &self.stored {
            Stored::Embedded(_) => None,
            Stored::File(path) => Some(path),
        }
    }

    /// Exactly the bytes that the digest names.
    pub fn bytes(&self) -> Result<Cow<'static, [u8]>> {
        match &self.stored {
            Stored::Embedded(bytes) => Ok(Cow::Borrowed(bytes)),
            Stored::File(path) => {
                let bytes = read(path)?;
                ensure!(Digest::of(&bytes) == self.digest, "{} changed while it was being loaded", path.display());
                Ok(Cow::Owned(bytes))
            }
        }
    }
}

fn stored_name(digest: Digest) -> String {
    format!("guests/{digest}.wasm")
}

/// Hashes the file only when its stamp has changed: a guest may weigh 20 MB.
fn digest_of(path: &Path, cache: &Cache) -> Result<Digest> {
    let Ok(metadata) = path.metadata() else {
        return read(path).map(Digest::of);
    };
    let inputs = [path.as_os_str().as_encoded_bytes(), &cache::stamp(&metadata).0];
    if let Some(bytes) = cache.recall_bundled(inputs, "digest") {
        return Ok(Digest(bytes));
    }
    let age = metadata.modified().ok().and_then(|modified| SystemTime::now().duration_since(modified).ok());
    std::thread::sleep(CLOCK_TICK.saturating_sub(age.unwrap_or_default()));
    let digest = Digest::of(read(path)?);
    cache.remember_bundled(inputs, "digest", &digest.0);
    Ok(digest)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = disk::read(path, SIZE_LIMIT).with_context(|| format!("cannot read {}", path.display()))?;
    bytes.with_context(|| format!("{} is missing", path.display()))
}
