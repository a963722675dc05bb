//! The standard workflow guests.

mod tasks;
