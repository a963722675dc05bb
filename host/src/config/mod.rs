//! Configuration: which guests run, and with what. A lower layer adds guests and never weakens a higher one's.

mod file;
mod instance;
mod schema;
mod when;

pub use file::{ConfigFile, Entry, Fault, Layer, Location};
pub use instance::Instance;
pub use schema::{Document, Grant, Limits, Mode, OnError, Override, Table};
pub use when::{Pattern, When};

use crate::guest::standard;

const DEFAULT_MAX_BLOCKS: u32 = 3;

#[derive(Debug, Default)]
pub struct Config {
    /// Highest layer first, and in the order of each file.
    pub guests: Vec<Instance>,
    pub wrappers: Vec<String>,
    /// The files that were read, and those that could not be.
    pub files: Vec<ConfigFile>,
    pub faults: Vec<Fault>,
    /// An untrusted file tries to loosen a default guard or to change `max-blocks`.
    pub loosening_ignored: bool,
}

impl Config {
    /// `files` are highest first.
    pub fn combine(files: Vec<ConfigFile>, faults: Vec<Fault>) -> Self {
        let mut config = Self { faults, ..Self::default() };
        let mut defaults: Vec<_> = standard::DEFAULTS.into_iter().filter_map(standard::named).collect();
        let mut max_blocks = DEFAULT_MAX_BLOCKS;
        for file in &files {
            match file.max_blocks {
                Some(chosen) if file.trusted => max_blocks = chosen,
                chosen => config.loosening_ignored |= chosen.is_some(),
            }
            // Wrappers only ever add facts, so they need no trust.
            config.wrappers.extend_from_slice(&file.wrappers);
            for entry in &file.entries {
                let default = defaults.iter().position(|guest| guest.name == entry.name);
                let is_default = file.trusted && default.map(|index| defaults.remove(index)).is_some();
                config.loosening_ignored |= !file.trusted && default.is_some() && may_loosen(entry);
                if entry.table.enabled != Some(false) {
                    let mut instance = Instance::of_entry(entry, file);
                    (instance.is_default, instance.max_blocks) = (is_default, max_blocks);
                    config.guests.push(instance);
                }
            }
        }
        config.guests.extend(defaults.into_iter().map(Instance::default_guard));
        config.guests.sort_by_key(|guest| guest.layer);
        Self { files, ..config }
    }
}

/// Whether this table, in a default guard's place, might let through what that guard would not.
fn may_loosen(entry: &Entry) -> bool {
    let table = &entry.table;
    // With no settings `freeze` is idle, so its settings can only tighten.
    let has_settings = !table.settings.is_empty() && entry.name != "freeze";
    has_settings
        || table.enabled == Some(false)
        || table.source.is_some()
        || table.mode == Some(Mode::Observe)
        || table.when != When::default()
        || table.on_error.is_some_and(|choice| choice != OnError::Deny)
        || table.overrides.values().any(|verdict| *verdict != Override::Deny)
}
