//! The list of harnesses. `build.rs` makes each line a variant of [`Harness`], and messages name them in this order.

pub mod claude;
pub mod codex;
pub mod gemini;
pub mod hermes;

pub mod cursor;

pub mod copilot;
pub mod neutral;

include!(concat!(env!("OUT_DIR"), "/harnesses.rs"));
