//! Configuration: which guests and actions run, and with what. A lower layer adds, and never weakens a higher one.

mod action;
mod audit;
mod ceiling;
mod command_line;
mod defaults;
mod editing;
mod exception;
mod file;
mod instance;
pub mod lines;
mod list;
mod outline;
mod schema;
mod settings;
mod team;
mod trigger;
mod when;

use std::borrow::Cow;

pub use action::{Action, ActionTable, OnFailure, OutputUse, Protocol, ScriptGrant, Timeout};
pub use audit::Audit;
pub use ceiling::{Ceiling, Power};
pub use command_line::{CommandLine, Filling, MESSAGE_VARIABLE};
pub use editing::Draft;
pub use exception::{Except, Exception};
pub use file::{ConfigFile, Entry, Fault, Layer, Location};
pub use instance::Instance;
pub use list::List;
pub use schema::{Document, Grant, Limits, Mode, OnError, Override, Table};
pub use settings::Settings;
pub use team::Include;
pub use trigger::Trigger;
pub use when::{Pattern, When};

use crate::digest::Digest;
use crate::text;
use defaults::Defaults;

const DEFAULT_MAX_BLOCKS: u32 = 3;

#[derive(Debug, Default)]
pub struct Config {
    /// Highest layer first, and in the order of each file.
    pub guests: Vec<Instance>,
    /// In the same order.
    pub actions: Vec<Action>,
    /// Those that are trusted.
    pub exceptions: Vec<Exception>,
    pub wrappers: Vec<String>,
    pub audit: Audit,
    pub ceiling: Ceiling,
    /// What the ceiling has taken from actions, in sentences for the person.
    pub capped_actions: Vec<String>,
    /// The files that were read, each with only those of its actions that are switched off.
    pub files: Vec<ConfigFile>,
    /// Why the other files could not be read.
    pub faults: Vec<Fault>,
    /// An untrusted file has exceptions, or tries to loosen a default guard or to change `max-blocks`.
    pub loosening_ignored: bool,
}

impl Config {
    /// `files` are highest first.
    pub fn combine(mut files: Vec<ConfigFile>, faults: Vec<Fault>) -> Self {
        let mut config =
            Self { faults, audit: Audit::combine(&files), ceiling: Ceiling::of(&files), ..Self::default() };
        let mut defaults = Defaults::new();
        config.guests.reserve(defaults.count() + files.iter().map(|file| file.entries.len()).sum::<usize>());
        let mut max_blocks = DEFAULT_MAX_BLOCKS;
        for file in &mut files {
            match file.max_blocks {
                Some(chosen) if file.trusted => max_blocks = chosen,
                chosen => config.loosening_ignored |= chosen.is_some(),
            }
            // Wrappers only ever add facts, so they need no trust.
            config.wrappers.extend_from_slice(&file.wrappers);
            let enabled = file.actions.extract_if(.., |action| action.table.enabled != Some(false));
            let permitted = enabled.filter_map(|action| config.ceiling.cap(action, &mut config.capped_actions));
            config.actions.extend(permitted.map(|action| Action { trusted: file.trusted, max_blocks, ..action }));
            for exception in &file.exceptions {
                if file.trusted || file.entry(&exception.guest).is_some_and(|entry| entry.trusted) {
                    config.exceptions.push(exception.clone());
                } else {
                    config.loosening_ignored = true;
                }
            }
            for entry in &file.entries {
                config.loosening_ignored |= !entry.trusted && defaults.has(&entry.name) && entry.may_loosen_a_default();
                let is_default = defaults.give_way(entry, file.layer);
                if entry.table.is_on() {
                    let mut instance = Instance::of_entry(entry, file).under(&config.ceiling);
                    (instance.is_default, instance.max_blocks) = (is_default, max_blocks);
                    config.guests.push(instance);
                }
            }
        }
        config.guests.extend(defaults.into_instances());
        // An instance is large, and this sort needs no second buffer of them.
        config.guests.sort_by_cached_key(|guest| guest.layer);
        Self { files, ..config }
    }

    /// Names the configuration in force. It is the same wherever the same texts are in force, with any line endings.
    pub fn digest(&self) -> Digest {
        digest_of(self.files.iter())
    }

    /// The same for the managed layer alone, so that a fleet can compare machines. `None` if there is no such layer.
    pub fn managed_digest(&self) -> Option<Digest> {
        let mut managed = self.files.iter().filter(|file| file.layer == Layer::Managed).peekable();
        managed.peek().is_some().then(|| digest_of(managed))
    }

    /// Each guest that has a setting for further secret files, with what that lists.
    pub fn secret_paths(&self) -> impl Iterator<Item = (&Instance, Vec<String>)> {
        self.guests.iter().filter_map(|guest| {
            let key = guest.source.standard()?.secret_paths?;
            let settings: serde_json::Value = serde_json::from_str(&guest.settings).unwrap_or_default();
            let entries = settings[key].as_array().map_or(std::slice::from_ref(&settings[key]), Vec::as_slice);
            Some((guest, entries.iter().filter_map(|entry| entry.as_str().map(str::to_owned)).collect()))
        })
    }

    /// A guest's name, with its layer if another layer has a guest of that name.
    pub fn label(&self, name: &str, layer: Layer) -> String {
        let has_namesake = self.guests.iter().any(|other| other.name == name && other.layer != layer);
        if has_namesake { format!("{name} ({layer})") } else { name.to_owned() }
    }

    /// The error for a name that a person typed and that no running guest has.
    pub fn unknown_guest(&self, name: &str) -> anyhow::Error {
        let configured = text::joined(text::distinct(self.guests.iter().map(|instance| &instance.name)), ", ");
        let faults: String = self.faults.iter().map(|fault| format!("\nA file is broken: {fault}")).collect();
        anyhow::anyhow!("no guest named `{name}` is configured; there are: {configured}{faults}")
    }
}

fn digest_of<'a>(files: impl Iterator<Item = &'a ConfigFile>) -> Digest {
    Digest::of_parts(files.flat_map(|file| {
        let trust = if file.trusted { "trusted" } else { "untrusted" };
        let text = text::without_bom(&file.text);
        let text = if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n")) } else { Cow::Borrowed(text) };
        [file.layer.name().into(), trust.into(), text].map(|part| Digest::of(&*part).0)
    }))
}
