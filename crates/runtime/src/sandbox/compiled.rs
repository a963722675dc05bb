//! Native code for a guest, compiled once and then mapped from the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use wasmtime::Engine;
use wasmtime::component::Component;

use tenter_core::cache::{self, Cache};
use tenter_core::digest::Digest;
use tenter_core::disk;
use tenter_core::guest::Artifact;

const CODE_LIMIT: u64 = 2 << 30;

/// Written after the code, so that code with no seal was never finished.
#[derive(Serialize, Deserialize)]
struct Seal {
    /// As text, so that a seal with another release's kind of stamp is renewed, and its code not compiled again.
    stamp: String,
    digest: Digest,
}

/// The compiled code of every guest, for one engine.
pub struct Library {
    pub engine: Engine,
    pub cache: Cache,
    /// Stands for wasmtime's version, its settings and this processor.
    compiler: [u8; 8],
    /// No other account can swap a file in the cache's folder.
    is_private: bool,
    /// What the administrator has compiled for all accounts.
    shared: Option<Box<Self>>,
}

impl Library {
    pub fn new(engine: Engine, cache: Cache) -> Self {
        let mut compiler = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut compiler);
        let is_private = cache.folder().metadata().is_ok_and(|folder| disk::is_private(&folder));
        let shared = cache.store().map(|store| Box::new(Self::new(engine.clone(), store.clone())));
        Self { engine, cache, compiler: compiler.finish().to_le_bytes(), is_private, shared }
    }

    /// `None` if the guest has yet to be compiled.
    pub fn load(&self, guest: Digest) -> Option<Component> {
        self.shared.as_ref().and_then(|shared| shared.load(guest)).or_else(|| self.entry(guest).load())
    }

    pub fn entry(&self, guest: Digest) -> Entry<'_> {
        let Self { engine, cache, compiler, is_private, shared: _ } = self;
        let key = Digest::of_parts([guest.0.as_slice(), compiler]);
        Entry { engine, cache, key, path: cache.path(key, "cwasm"), is_private: *is_private, trouble: None }
    }
}

pub struct Entry<'a> {
    engine: &'a Engine,
    cache: &'a Cache,
    key: Digest,
    path: PathBuf,
    is_private: bool,
    /// Why the code could not be kept.
    pub trouble: Option<String>,
}

impl Entry<'_> {
    /// Fails if the cache cannot be written.
    pub fn is_being_compiled(&self) -> Result<bool> {
        match disk::lock(&self.cache.path(self.key, "lock"), Duration::ZERO) {
            Ok(_) => Ok(false),
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => Ok(true),
            Err(error) => anyhow::bail!("the cache {} cannot be written: {error}", self.cache.folder().display()),
        }
    }

    /// Compiles the guest, unless another process that is at work on it finishes within `timeout`.
    pub fn fill(&mut self, artifact: &Artifact, timeout: Duration) -> Result<Component> {
        let _lock = disk::lock(&self.cache.path(self.key, "lock"), timeout);
        if let Some(component) = self.load() {
            return Ok(component);
        }
        let component = self.shipped(artifact).map_or_else(|| self.compile(artifact), Ok)?;
        let code = component.serialize()?;
        if let Err(error) = self.cache.put(&self.path, &code) {
            self.trouble = Some(format!("{}: {error}", self.path.display()));
            return Ok(component);
        }
        self.seal(Digest::of(&code));
        if self.load().is_none() {
            self.trouble = Some(format!("{} was written, but cannot be loaded again.", self.path.display()));
        }
        Ok(component)
    }

    /// `None` if the binary carries no code for this guest, or none that suits this engine's settings.
    fn shipped(&self, artifact: &Artifact) -> Option<Component> {
        let code = super::shipped::code_of(artifact.digest())?;
        // SAFETY: the bytes must be wasmtime's own output. They are part of this binary, for which `shipped::compile`
        // made them.
        #[allow(unsafe_code)]
        let component = unsafe { Component::deserialize(self.engine, code) };
        component.ok()
    }

    fn compile(&self, artifact: &Artifact) -> Result<Component> {
        let bytes = artifact.bytes()?;
        super::contract::check_header(&bytes)?;
        Component::from_binary(self.engine, &bytes)
            .map_err(|error| anyhow::anyhow!("it is not a valid component: {}", error.root_cause()))
    }

    /// `None` if the code is absent, unfinished or not as this account or root wrote it.
    pub fn load(&self) -> Option<Component> {
        let seal: Seal = self.cache.recall(self.key, "seal")?;
        self.map(&seal).or_else(|| self.copy(&seal))
    }

    /// The fast way, which reads only the pages that the guest uses.
    fn map(&self, seal: &Seal) -> Option<Component> {
        if !self.is_private || stamp(&self.path)? != seal.stamp {
            return None;
        }
        // SAFETY: the file must be wasmtime's own output, and must not change while it is mapped. The seal shows that
        // it is as `fill` wrote it. No other account but root can write in the cache, it is never inside a repository
        // (`Places`), `tamper` keeps the agent out of it, and tenter replaces a file there by renaming, which leaves a
        // mapped one alone.
        #[allow(unsafe_code)]
        let component = unsafe { Component::deserialize_file(self.engine, &self.path) };
        component.ok()
    }

    /// For a cache on a `noexec` mount, one that others can write in, or one that was copied and has new stamps.
    fn copy(&self, seal: &Seal) -> Option<Component> {
        let code = disk::read_private(&self.path, CODE_LIMIT).ok()?;
        if Digest::of(&code) != seal.digest {
            return None;
        }
        if stamp(&self.path)? != seal.stamp {
            self.seal(seal.digest);
        }
        // SAFETY: the bytes must be wasmtime's own output. They have the digest that `fill` put in the seal, which no
        // other account can have written.
        #[allow(unsafe_code)]
        let component = unsafe { Component::deserialize(self.engine, &code) };
        component.ok()
    }

    fn seal(&self, digest: Digest) {
        if let Some(stamp) = stamp(&self.path) {
            self.cache.remember(self.key, "seal", &Seal { stamp, digest });
        }
    }
}

fn stamp(path: &Path) -> Option<String> {
    let metadata = path.symlink_metadata().ok()?;
    metadata.is_file().then(|| cache::stamp(&metadata).to_string())
}
