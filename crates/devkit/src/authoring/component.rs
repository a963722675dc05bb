//! From what a compiler leaves to a component.

use anyhow::{Context, Result};
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_component::ComponentEncoder;

const CORE_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// Wraps a core module that carries its bindings' type information. A component is returned as it is.
pub fn wrap(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !bytes.starts_with(CORE_MODULE) {
        return Ok(bytes);
    }
    encode(&bytes).context("cannot make a component of the compiled module")
}

/// The encoder leaves the adapter out of a module that imports no WASI.
fn encode(module: &[u8]) -> Result<Vec<u8>> {
    ComponentEncoder::default()
        .validate(true)
        .module(module)?
        .adapter(WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER)?
        .encode()
}
