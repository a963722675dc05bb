//! Makes, tests and publishes guests.
//!
//! This crate is a part of tenter, and promises no stable API.

pub mod authoring;
pub mod remote;
