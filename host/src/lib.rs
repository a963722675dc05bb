//! The command line of tenter, a hook host for coding agents. `ARCHITECTURE.md` maps the crates.
//!
//! This library serves the `tenter` binary, and promises no stable API.

pub mod cli;
mod doctor;
mod standard;
