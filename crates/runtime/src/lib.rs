//! Runs the guests and actions for an event, and keeps their state and the log.
//!
//! This crate is a part of tenter, and promises no stable API.

pub mod actions;
pub mod audit;
pub mod event_context;
pub mod managed;
pub mod pause;
pub mod pipeline;
mod processes;
mod reading;
pub mod replay;
pub mod retention;
pub mod sandbox;
pub mod signing;
pub mod state;
pub mod targets;
pub mod view;
pub mod workspace;
