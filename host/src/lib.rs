//! A hook host for coding agents. `ARCHITECTURE.md` maps the modules.
//!
//! This library serves the `tenter` binary and its fuzzers, and promises no stable API.

mod audit;
mod authoring;
mod cache;
pub mod cli;
pub mod config;
mod decision;
mod digest;
mod disk;
mod doctor;
mod event;
pub mod facts;
mod guest;
pub mod harness;
mod json_text;
mod names;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod nss;
mod paths;
mod pause;
mod pipeline;
mod places;
mod project;
mod remote;
mod replay;
mod retention;
mod sandbox;
mod state;
mod stored;
mod text;
mod toml_text;
mod trust;
mod view;
mod watchdog;
mod wiring;
mod workspace;
