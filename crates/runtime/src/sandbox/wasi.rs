//! WASI for toolchains that need it to link. It gives a guest clocks, randomness and a place to print.

use std::time::Duration;

use wasmtime::component::{Linker, ResourceTable};
use wasmtime::{Result, StoreContextMut};
use wasmtime_wasi::clocks::WasiClocksView;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock::Host as _;
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::host::{Host, OUTPUT_LIMIT};

const MONOTONIC_CLOCK: &str = "wasi:clocks/monotonic-clock@0.2.12";
const HANDLE_LIMIT: usize = 10_000;

pub struct Wasi {
    context: WasiCtx,
    table: ResourceTable,
    pub output: MemoryOutputPipe,
}

impl Wasi {
    /// No arguments, variables, standard input or folders: the builder grants those only when told to.
    fn new() -> Self {
        let output = MemoryOutputPipe::new(OUTPUT_LIMIT);
        let context = WasiCtx::builder()
            .stdout(output.clone())
            .stderr(output.clone())
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(1 << 20)
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(HANDLE_LIMIT);
        Self { context, table, output }
    }
}

impl WasiView for Host {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let wasi = self.wasi.get_or_insert_with(Wasi::new);
        WasiCtxView { ctx: &mut wasi.context, table: &mut wasi.table }
    }
}

/// A sleeping guest runs no code, so nothing could interrupt it: a timer past its deadline is refused up front.
pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    wasmtime_wasi::p2::add_to_linker_sync(linker)?;
    let mut clock = linker.allow_shadowing(true).instance(MONOTONIC_CLOCK)?;
    clock.func_wrap("now", |mut store: StoreContextMut<'_, Host>, ()| Ok((store.data_mut().clocks().now()?,)))?;
    clock.func_wrap("resolution", |mut store: StoreContextMut<'_, Host>, ()| {
        Ok((store.data_mut().clocks().resolution()?,))
    })?;
    let timer = |host: &mut Host, nanos: u64| {
        host.budget.charge_timer(Duration::from_nanos(nanos))?;
        Ok((host.clocks().subscribe_duration(nanos)?,))
    };
    clock.func_wrap("subscribe-duration", move |mut store: StoreContextMut<'_, Host>, (nanos,)| {
        timer(store.data_mut(), nanos)
    })?;
    clock.func_wrap("subscribe-instant", move |mut store: StoreContextMut<'_, Host>, (when,): (u64,)| {
        let now = store.data_mut().clocks().now()?;
        timer(store.data_mut(), when.saturating_sub(now))
    })
}
