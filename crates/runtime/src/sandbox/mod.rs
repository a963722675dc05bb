//! Running guests. No other module knows wasmtime.

pub mod background;
mod bindings;
mod budget;
mod call;
mod compiled;
mod contract;
mod host;
pub mod shipped;
mod wasi;

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Config, Engine};

pub use call::{Allowance, Guest};
use compiled::Library;
use contract::Contract;
pub use host::Capabilities;
use host::Host;
use tenter_core::cache::Cache;
use tenter_core::digest::Digest;
use tenter_core::guest::Artifact;
use tenter_core::watchdog;

/// The contract that this host offers.
pub const WIT: &str = include_str!("../../embedded/wit/hook.wit");

/// How long a hook waits for compilers, over all of its guests.
const HOOK_TIMEOUT: Duration = Duration::from_secs(5);
/// How much compiling a hook does not count against its guests. On a busy machine a first event needs that much.
const HOOK_EXCUSED: Duration = Duration::from_secs(10);
const PERSON_TIMEOUT: Duration = Duration::from_secs(120);
/// A guest of this size compiles in about half a second.
const SMALL: u64 = 512 << 10;
/// Compilers that one event may leave running.
const BACKGROUND_LIMIT: usize = 4;

/// On whose behalf guests run, which decides above all how long to wait for a compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// Can wait for minutes, and is told why.
    Person,
    /// Has to answer in time.
    Hook,
    Compiler,
}

pub struct Sandbox {
    caller: Caller,
    /// Time spent on compiling, or on waiting for it.
    compiling: Duration,
    left_compiling: usize,
    library: Library,
    linker: Linker<Host>,
    /// Linking WASI costs as much as running a guest, so it waits for a guest that imports it.
    has_wasi: bool,
    loaded: HashMap<Digest, Rc<Guest>>,
    /// Why compiled code could not be kept.
    pub cache_trouble: Option<String>,
}

impl Sandbox {
    pub fn new(cache: Cache, caller: Caller) -> Result<Self> {
        let mut config = engine_config(cfg!(windows));
        if has_little_address_space() {
            // Each memory then takes only the addresses that it uses, and the code checks its own bounds.
            config.memory_reservation(0).memory_guard_size(64 << 10).memory_reservation_for_growth(16 << 20);
            // The allocator reserves 64 MB for each compiling thread.
            config.parallel_compilation(false);
        }
        let engine = Engine::new(&config)?;
        let mut linker = Linker::new(&engine);
        bindings::EveryRole::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;

        let ticking = engine.weak();
        watchdog::on_tick(move || ticking.upgrade().inspect(Engine::increment_epoch).is_some());
        ensure!(watchdog::wake(), "cannot start the thread that keeps guests to their time limit");
        Ok(Self {
            caller,
            compiling: Duration::ZERO,
            left_compiling: 0,
            library: Library::new(engine, cache),
            linker,
            has_wasi: false,
            loaded: HashMap::new(),
            cache_trouble: None,
        })
    }

    pub fn load(&mut self, artifact: &Artifact, trusted: bool) -> Result<Rc<Guest>> {
        if let Some(guest) = self.loaded.get(&artifact.digest()) {
            return Ok(guest.clone());
        }
        let cached = self.library.load(artifact.digest());
        let component = cached.map_or_else(|| self.compile(artifact, trusted), Ok)?;
        let guest = Rc::new(self.link(&component)?);
        self.loaded.insert(artifact.digest(), guest.clone());
        Ok(guest)
    }

    /// Leaves a compiler at work on this guest if its code is missing, as it is after an upgrade of wasmtime.
    pub fn compile_ahead(&mut self, artifact: &Artifact) {
        let Some(file) = artifact.file().filter(|_| self.left_compiling < BACKGROUND_LIMIT) else { return };
        if self.library.load(artifact.digest()).is_some() {
            return;
        }
        let entry = self.library.entry(artifact.digest());
        let code = background::compile(&entry, file, self.library.cache.folder(), Instant::now());
        self.left_compiling += usize::from(code.is_err());
    }

    /// The time that compiling took, as far as it should not count against the guests.
    pub fn excused(&self) -> Duration {
        if self.caller == Caller::Hook { self.compiling.min(HOOK_EXCUSED) } else { self.compiling }
    }

    fn compile(&mut self, artifact: &Artifact, trusted: bool) -> Result<Component> {
        let (mut entry, started) = (self.library.entry(artifact.digest()), Instant::now());
        let size = artifact.file().and_then(|file| file.metadata().ok()).map_or(0, |metadata| metadata.len());
        let component = match (self.caller, artifact.file()) {
            // With no cache to leave the code in, another process would be of no use.
            (Caller::Hook, Some(file)) if size > SMALL || (!trusted && entry.is_being_compiled().is_ok()) => {
                ensure!(
                    self.left_compiling < BACKGROUND_LIMIT,
                    "it is not compiled yet; `tenter list` compiles all guests"
                );
                let latest = started + HOOK_TIMEOUT.saturating_sub(self.compiling);
                let component = background::compile(&entry, file, self.library.cache.folder(), latest);
                self.left_compiling += usize::from(component.is_err() && Instant::now() >= latest);
                component
            }
            (Caller::Hook, _) => entry.fill(artifact, HOOK_TIMEOUT),
            (Caller::Person, Some(file)) if size > SMALL => {
                let name = tenter_core::text::printable(&file.file_name().unwrap_or_default().to_string_lossy());
                eprint!("Compiling {name} ({:.1} MB), which is done only once… ", size as f64 / 1e6);
                let component = entry.fill(artifact, PERSON_TIMEOUT);
                eprintln!("{:.1} s", started.elapsed().as_secs_f64());
                component
            }
            _ => entry.fill(artifact, PERSON_TIMEOUT),
        };
        self.cache_trouble = entry.trouble.or(self.cache_trouble.take());
        self.compiling += started.elapsed();
        component
    }

    fn link(&mut self, component: &Component) -> Result<Guest> {
        let contract = Contract::of(&self.library.engine, component)?;
        if contract.needs_wasi() && !self.has_wasi {
            wasi::link(&mut self.linker)?;
            self.has_wasi = true;
        }
        let linked = self.linker.instantiate_pre(component).map_err(|error| contract.unmet(&error))?;
        Ok(Guest { contract, linked })
    }
}

fn engine_config(is_for_windows: bool) -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true).native_unwind_info(is_for_windows);
    config.wasm_backtrace_details(wasmtime::WasmBacktraceDetails::Disable);
    config
}

/// By default wasmtime reserves 4 GB of addresses for each memory, which `ulimit -v` may forbid.
#[cfg(unix)]
fn has_little_address_space() -> bool {
    use nix::sys::resource::{Resource, getrlimit};
    getrlimit(Resource::RLIMIT_AS).is_ok_and(|(limit, _)| limit < 128 << 30)
}

#[cfg(not(unix))]
fn has_little_address_space() -> bool {
    false
}
