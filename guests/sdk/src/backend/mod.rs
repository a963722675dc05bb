//! The host: the real one in a component, a fake anywhere else. Both offer the same names.

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod bindings;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod exports;
#[cfg(not(target_family = "wasm"))]
mod fake;
#[cfg(target_family = "wasm")]
mod imports;

#[cfg(not(target_family = "wasm"))]
pub use fake::*;
#[cfg(target_family = "wasm")]
pub use imports::*;
