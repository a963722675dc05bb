//! The host: the real one in a component, a fake anywhere else. Both offer the same names.

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod bindings;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod exports;
#[cfg(not(target_family = "wasm"))]
mod fake;
#[cfg(not(target_family = "wasm"))]
mod fake_catalogue;
#[cfg(target_family = "wasm")]
mod imports;

#[cfg(target_family = "wasm")]
pub use imports::*;
#[cfg(not(target_family = "wasm"))]
pub use {fake::*, fake_catalogue::*};
