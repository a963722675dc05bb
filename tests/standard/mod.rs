//! The standard workflow guests.

mod gates;
mod plugin_lint;
mod safety;
mod tasks;
