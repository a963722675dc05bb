//! Running guests. No other module knows wasmtime.

mod bindings;
mod budget;
mod call;
mod compiled;
mod contract;
mod host;
mod occasion;
mod wasi;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Config, Engine};

use crate::cache::Cache;
use crate::digest::Digest;
use crate::guest::Artifact;
pub use call::{Allowance, Guest};
use contract::Contract;
use host::Host;
pub use host::Powers;
pub use occasion::Occasion;

/// How often a running guest's deadline is looked at.
const TICK: Duration = Duration::from_millis(10);

pub struct Sandbox {
    engine: Engine,
    linker: Linker<Host>,
    /// Linking WASI costs as much as running a guest, so it waits for a guest that imports it.
    has_wasi: bool,
    cache: Cache,
    loaded: HashMap<Digest, Rc<Guest>>,
    /// Why compiled code could not be kept.
    pub cache_trouble: Option<String>,
}

impl Sandbox {
    pub fn new(cache: Cache) -> Result<Self> {
        let mut config = Config::new();
        config.epoch_interruption(true).native_unwind_info(cfg!(windows));
        config.wasm_backtrace_details(wasmtime::WasmBacktraceDetails::Disable);
        let engine = Engine::new(&config)?;
        let mut linker = Linker::new(&engine);
        bindings::EveryRole::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;

        let ticking = engine.weak();
        let ticker = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
            loop {
                std::thread::sleep(TICK);
                let Some(engine) = ticking.upgrade() else { break };
                engine.increment_epoch();
            }
        });
        ticker.context("cannot start the thread that keeps guests to their time limit")?;
        Ok(Self { engine, linker, has_wasi: false, cache, loaded: HashMap::new(), cache_trouble: None })
    }

    pub fn load(&mut self, artifact: &Artifact) -> Result<Rc<Guest>> {
        if let Some(guest) = self.loaded.get(&artifact.digest()) {
            return Ok(guest.clone());
        }
        let mut entry = compiled::Entry::new(&self.engine, &self.cache, artifact.digest());
        let component = entry.load().map_or_else(|| entry.fill(artifact), Ok)?;
        self.cache_trouble = entry.trouble.or(self.cache_trouble.take());
        let guest = Rc::new(self.link(&component)?);
        self.loaded.insert(artifact.digest(), guest.clone());
        Ok(guest)
    }

    fn link(&mut self, component: &Component) -> Result<Guest> {
        let contract = Contract::of(&self.engine, component)?;
        if contract.needs_wasi() && !self.has_wasi {
            wasi::link(&mut self.linker)?;
            self.has_wasi = true;
        }
        let linked = self.linker.instantiate_pre(component).map_err(|error| {
            anyhow!(
                "it imports what this tenter does not offer ({error:#}). A guest may import tenter:hook and WASI 0.2 \
                 without HTTP: remove the import, or upgrade tenter"
            )
        })?;
        Ok(Guest { contract, linked })
    }
}
