//! The standard workflow guests.

mod gates;
mod tasks;
