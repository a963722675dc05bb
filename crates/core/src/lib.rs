//! Events, decisions, configuration and trust, and the plumbing that the other crates share.
//!
//! This crate is a part of tenter, and promises no stable API.

pub mod action;
pub mod cache;
pub mod config;
pub mod decision;
pub mod digest;
pub mod disk;
pub mod event;
pub mod git;
pub mod guest;
pub mod json_text;
pub mod names;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod nss;
pub mod output;
pub mod paths;
pub mod places;
pub mod project;
pub mod stored;
pub mod text;
pub mod toml_text;
pub mod trust;
pub mod watchdog;
