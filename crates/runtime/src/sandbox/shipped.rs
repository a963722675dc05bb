//! Native code for the standard guests, which a release binary carries, so that the first event after an upgrade
//! compiles nothing.

use std::sync::OnceLock;

use anyhow::Result;
use wasmtime::Engine;

use tenter_core::digest::Digest;
use tenter_core::guest::standard;

/// Each guest's digest and its code.
type Table<'a> = Vec<([u8; 32], &'a [u8])>;

static REGISTERED: OnceLock<&[u8]> = OnceLock::new();

/// Takes what [`compile`] gave when the binary was built, and nothing else: the code is run as it is.
pub fn register(table: &'static [u8]) {
    REGISTERED.get_or_init(|| table);
}

pub(super) fn code_of(guest: Digest) -> Option<&'static [u8]> {
    let table: Table = postcard::from_bytes(REGISTERED.get()?).ok()?;
    table.into_iter().find_map(|(digest, code)| (digest == guest.0).then_some(code))
}

/// For every processor of this target, which must be of the kind that this binary runs on.
pub fn compile(target: &str) -> Result<Vec<u8>> {
    let mut config = super::engine_config(target.contains("windows"));
    let engine = Engine::new(config.target(target)?)?;
    let mut table = Vec::new();
    for guest in standard::all() {
        table.push((guest.digest.0, engine.precompile_component(guest.bytes)?));
    }
    Ok(postcard::to_allocvec(&table)?)
}
