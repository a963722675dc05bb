//! What tenter can work out again, kept so that an event need not. Anything here may be lost or damaged.

mod bundle;
mod stamp;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};

use bundle::Bundle;
pub use stamp::stamp;

const EXTENSIONS: [&str; 8] = ["about", "bundle", "cwasm", "digest", "lock", "outline", "seal", "signed"];
/// A bundled record does not name its fields, so one of another layout could be misread. Raise this when one changes.
const LAYOUT: u8 = 2;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    bundle: Option<Arc<Mutex<Bundle>>>,
    /// It is the administrator's store itself, which every account reads.
    is_shared: bool,
    /// The administrator's store, in which guests and their code are looked for first.
    store: Option<Box<Self>>,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, bundle: None, is_shared: false, store: None }
    }

    /// The administrator's store. `None` if there is none, or if another account could have filled it.
    pub fn shared(folder: &Path) -> Option<Self> {
        let is_safe = folder.metadata().is_ok_and(|it| it.is_dir() && disk::is_private(&it));
        is_safe.then(|| Self { is_shared: true, ..Self::new(folder.to_owned()) })
    }

    pub fn draw_on(&mut self, store: Option<Self>) {
        self.store = store.map(Box::new);
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    pub fn store(&self) -> Option<&Self> {
        self.store.as_deref()
    }

    /// Where a download with this name is read from.
    pub fn downloaded(&self, name: &str) -> PathBuf {
        let shared = self.store().map(|store| store.folder.join(name)).filter(|path| path.exists());
        shared.unwrap_or_else(|| self.folder.join(name))
    }

    pub fn keep_download(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        let path = self.folder.join(name);
        self.put(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes a file for those who read this cache.
    pub fn put(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.is_shared { disk::write_shared(path, bytes) } else { disk::write_private(path, bytes) }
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
        serde_json::from_slice(&self.read(key, extension)?).ok()
    }

    pub fn remember(&self, key: Digest, extension: &str, record: &impl Serialize) {
        if let Ok(body) = serde_json::to_vec(record) {
            self.write(key, extension, &body);
        }
    }

    /// For a record that every event needs. It must follow from `inputs` alone, so that no bundle's copy can go stale.
    pub fn recall_bundled<T: DeserializeOwned>(&self, inputs: [&[u8]; 2], extension: &str) -> Option<T> {
        let key = bundled_key(inputs, extension);
        let mut bundle = self.bundle();
        if let Some(body) = bundle.as_ref().and_then(|bundle| bundle.get(key)) {
            return postcard::from_bytes(body).ok();
        }
        let body = self.read(key, extension)?;
        if let Some(bundle) = &mut bundle {
            bundle.add(key, &body);
        }
        postcard::from_bytes(&body).ok()
    }

    /// The record also gets a file of its own, in which other configurations find it.
    pub fn remember_bundled(&self, inputs: [&[u8]; 2], extension: &str, record: &impl Serialize) {
        let Ok(body) = postcard::to_allocvec(record) else { return };
        let key = bundled_key(inputs, extension);
        self.write(key, extension, &body);
        if let Some(mut bundle) = self.bundle() {
            bundle.add(key, &body);
        }
    }

    fn bundle(&self) -> Option<MutexGuard<'_, Bundle>> {
        self.bundle.as_ref()?.lock().ok()
    }

    /// `None` unless the file is whole and this account's own: one changed letter in a manifest would switch a guard off.
    fn read(&self, key: Digest, extension: &str) -> Option<Vec<u8>> {
        let mut bytes = disk::read_private(&self.path(key, extension), MEGABYTE).ok()?;
        let (checksum, body) = bytes.split_first_chunk()?;
        if checksum_of(key, body) != *checksum {
            return None;
        }
        bytes.drain(..checksum.len());
        Some(bytes)
    }

    /// A failure only costs time, and is reported with the compiled code that could not be kept either.
    fn write(&self, key: Digest, extension: &str, body: &[u8]) {
        let _ = self.put(&self.path(key, extension), &[&checksum_of(key, body), body].concat());
    }
}

fn checksum_of(key: Digest, body: &[u8]) -> [u8; 32] {
    Digest::of_parts([&key.0, body]).0
}

fn bundled_key([first, second]: [&[u8]; 2], extension: &str) -> Digest {
    Digest::of_parts([&[LAYOUT], extension.as_bytes(), first, second])
}

#[cfg(test)]
mod tests {
    use crate::guest::{Description, Details, Interests, Manifest, Role, Rule};

    #[test]
    fn a_description_keeps_its_bytes_for_as_long_as_the_layout_keeps_its_number() {
        let list = |text: &str| vec![text.to_owned()];
        let mut interests = Interests::default();
        interests.add([("kind".to_owned(), list("value"))]);
        let manifest = Manifest {
            summary: "summary".into(),
            events: list("events"),
            tool_kinds: list("tool kinds"),
            reads: list("reads"),
            creates: list("creates"),
            wants: list("wants"),
            rules: vec![Rule { name: "rule".into(), summary: "about it".into() }],
            agents: list("agents"),
            interests: Some(interests),
            details: Details { version: Some("1".into()), time_ms: Some(2), flaws: list("flaw"), ..Details::default() },
        };
        let bytes = postcard::to_allocvec(&Description { roles: Role::ALL.to_vec(), manifest: Ok(manifest) }).unwrap();
        assert_eq!((super::LAYOUT, super::Digest::of(bytes).short().as_str()), (2, "b85cbd7635bef9be19216f7d03fd91d4"));
    }
}
