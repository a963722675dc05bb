//! The standard workflow guests.

mod gates;
mod memory;
mod plugin_lint;
mod project;
mod rules;
mod safety;
mod tasks;
