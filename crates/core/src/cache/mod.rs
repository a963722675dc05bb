//! What tenter can work out again, kept so that an event need not. Anything here may be lost or damaged.

mod bundle;
mod stamp;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};

use bundle::Bundle;
pub use stamp::Stamp;

const EXTENSIONS: [&str; 6] = ["about", "bundle", "cwasm", "digest", "lock", "seal"];
/// A key of these kinds always has the same record, so a copy of it cannot go stale.
const BUNDLED: [&str; 2] = ["about", "digest"];

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    bundle: Option<Arc<Mutex<Bundle>>>,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, bundle: None }
    }

    /// From now on, looks for a record in the bundle of this name first. A file of its own for each guest would cost
    /// an event more than all else that it spends on a guest that sleeps.
    pub fn open_bundle(&mut self, key: Digest) {
        let bundle = Bundle::new(key, self.read(key, "bundle").unwrap_or_default());
        self.bundle = Some(Arc::new(Mutex::new(bundle)));
    }

    /// Stores the bundle if it has gained a record.
    pub fn save_bundle(&self) {
        if let Some(bundle) = self.bundle()
            && let Some(body) = bundle.to_store()
        {
            self.write(bundle.key, "bundle", body);
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, key: Digest, extension: &str) -> PathBuf {
        debug_assert!(EXTENSIONS.contains(&extension), "such a file would never be removed");
        self.folder.join(format!("{}.{extension}", key.short()))
    }

    /// Whether [`Self::path`] gives such names. A person can choose the folder, and other programs name files by a
    /// hash too.
    pub fn is_entry(file: &Path) -> bool {
        let parts = file.file_name().and_then(|name| name.to_str()?.split_once('.'));
        parts.is_some_and(|(key, extension)| Digest::is_short(key) && EXTENSIONS.contains(&extension))
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Digest, extension: &str) -> Option<T> {
        let mut bundle = self.bundle_for(extension);
        if let Some(body) = bundle.as_ref().and_then(|bundle| bundle.get(key))
            && let Ok(record) = serde_json::from_slice(body)
        {
            return Some(record);
        }
        let body = self.read(key, extension)?;
        let record = serde_json::from_slice(&body).ok()?;
        if let Some(bundle) = &mut bundle {
            bundle.add(key, &body);
        }
        Some(record)
    }

    pub fn remember(&self, key: Digest, extension: &str, record: &impl Serialize) {
        let Ok(body) = serde_json::to_vec(record) else { return };
        self.write(key, extension, &body);
        if let Some(mut bundle) = self.bundle_for(extension) {
            bundle.add(key, &body);
        }
    }

    fn bundle(&self) -> Option<MutexGuard<'_, Bundle>> {
        self.bundle.as_ref()?.lock().ok()
    }

    fn bundle_for(&self, extension: &str) -> Option<MutexGuard<'_, Bundle>> {
        if BUNDLED.contains(&extension) { self.bundle() } else { None }
    }

    /// `None` unless the file is whole and this account's own: one changed letter in a manifest would switch a guard off.
    fn read(&self, key: Digest, extension: &str) -> Option<Vec<u8>> {
        let mut bytes = disk::read_private(&self.path(key, extension), MEGABYTE).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        if Digest::of_parts([&key.0, body]).0 != *checksum {
            return None;
        }
        bytes.drain(..checksum.len());
        Some(bytes)
    }

    /// A failure only costs time, and is reported with the compiled code that could not be kept either.
    fn write(&self, key: Digest, extension: &str, body: &[u8]) {
        let checksum = Digest::of_parts([&key.0, body]).0;
        let _ = disk::write_private(&self.path(key, extension), &[&checksum, body].concat());
    }
}
