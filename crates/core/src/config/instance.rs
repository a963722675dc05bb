//! One guest as it will run: its table, cut down to what its file is trusted with.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ceiling::{self, Ceiling, Power};
use super::file::{ConfigFile, Entry, Layer, Location};
use super::schema::{Grant, Limits, Mode, OnError, Override, Table};
use super::when::When;
use crate::digest::Digest;
use crate::guest::standard::{self, Standard};
use crate::guest::{Manifest, Role, Rule, Source};
use crate::{places, text};

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub layer: Layer,
    /// `None` for a default guard with no table.
    pub location: Option<Location>,
    pub trusted: bool,
    pub trusted_digest: Option<Digest>,
    /// It is one of the default guards, or the table that takes that guard's place.
    pub is_default: bool,
    pub source: Source,
    pub pin: Option<Digest>,
    pub roles: Option<Vec<Role>>,
    pub when: When,
    pub on_error: Option<OnError>,
    pub observes: bool,
    pub overrides: BTreeMap<String, Override>,
    /// For a default guard whose other rules a managed table has taken over.
    pub only_rules: Option<Vec<String>>,
    /// As JSON.
    pub settings: Arc<str>,
    pub max_blocks: u32,
    asked_grant: Grant,
    asked_limits: Limits,
    forbidden: Vec<Power>,
}

impl Instance {
    pub fn default_guard(guest: &'static Standard) -> Self {
        let instance = Self::of_table(guest.name, Source::Standard(guest), Table::default());
        Self { is_default: true, ..instance }
    }

    pub fn of_entry(entry: &Entry, file: &ConfigFile) -> Self {
        Self {
            layer: file.layer,
            location: Some(Location { file: file.path.clone(), line: Some(entry.line) }),
            trusted: entry.trusted,
            trusted_digest: entry.trusted_digest,
            ..Self::of_table(&entry.name, entry.source.clone(), Table::clone(&entry.table))
        }
    }

    pub fn under(self, ceiling: &Ceiling) -> Self {
        Self { forbidden: ceiling.over(self.layer).to_vec(), ..self }
    }

    /// As it would be once its table is saved and trusted.
    pub fn on_trial(entry: &Entry, file: &ConfigFile) -> Self {
        Self { trusted: true, location: None, ..Self::of_entry(entry, file) }
    }

    /// One that no file names, for its author to try.
    pub fn alone(source: &Source, table: Table) -> Self {
        Self::of_table(&source.default_name(), source.clone(), table)
    }

    fn of_table(name: &str, source: Source, table: Table) -> Self {
        // Every field is named, so that a new key must find a place here, from where `describe::choices` shows it.
        let Table {
            sha256,
            roles,
            when,
            grant,
            on_error,
            limits,
            mode,
            overrides,
            settings,
            enabled: _,
            source: _,
            // They reach across layers, so the configuration holds them.
            except: _,
        } = table;
        Self {
            name: name.to_owned(),
            layer: Layer::Default,
            location: None,
            trusted: true,
            trusted_digest: None,
            is_default: false,
            source,
            pin: sha256,
            roles,
            when,
            on_error,
            observes: mode == Some(Mode::Observe),
            overrides,
            settings: settings.0,
            max_blocks: super::DEFAULT_MAX_BLOCKS,
            asked_grant: grant,
            asked_limits: limits,
            only_rules: None,
            forbidden: Vec::new(),
        }
    }

    /// Whose state it uses. A default guard keeps its state when it is given a table.
    pub fn state_owner(&self) -> String {
        if self.is_default {
            return format!("{}.{}", Layer::Default, self.name);
        }
        // Several managed files may each have a guest of this name.
        let file = self.location.as_ref().map(|location| &*location.file).filter(|_| self.layer == Layer::Managed);
        match file.filter(|file| places::is_drop_in(file)).and_then(|file| file.file_stem()) {
            Some(stem) => format!("{}-{}.{}", self.layer, stem.display(), self.name),
            None => format!("{}.{}", self.layer, self.name),
        }
    }

    /// What it would be granted if its file were trusted.
    pub fn asked_grant(&self, manifest: &Manifest) -> Grant {
        let mut grant = self.asked_grant.clone();
        if self.source.standard_name().is_some() {
            let Grant { read, create, secrets, approve, rewrite, redact, wiring, actions } = Grant::asked_by(manifest);
            grant.read = text::distinct(grant.read.into_iter().chain(read));
            grant.create = text::distinct(grant.create.into_iter().chain(create));
            grant.secrets |= secrets;
            grant.approve |= approve;
            grant.rewrite |= rewrite;
            grant.redact |= redact;
            grant.wiring |= wiring;
            grant.actions = text::distinct(grant.actions.into_iter().chain(actions));
        }
        grant
    }

    /// The same, without what the ceiling forbids.
    fn permitted_grant(&self, manifest: &Manifest) -> Grant {
        let mut grant = self.asked_grant(manifest);
        self.cap(&mut grant);
        grant
    }

    /// What the ceiling takes from it, in words that follow its name.
    pub fn over_ceiling(&self, manifest: &Manifest) -> Option<String> {
        if self.forbidden.is_empty() {
            return None;
        }
        self.cap(&mut self.asked_grant(manifest))
    }

    /// Takes out of a grant what the ceiling forbids this guest, and says so in the same way.
    pub fn cap(&self, grant: &mut Grant) -> Option<String> {
        ceiling::cap_grant(grant, &self.forbidden)
    }

    pub fn grant(&self, manifest: &Manifest) -> Grant {
        // Every field is named, so that a new grant does not compile until someone decides whether it needs trust.
        let Grant { read, create, secrets, approve, rewrite, redact, wiring, actions } = self.permitted_grant(manifest);
        if self.trusted {
            Grant { read, create, secrets, approve, rewrite, redact, wiring, actions }
        } else {
            Grant { read, ..Grant::default() }
        }
    }

    /// Whether its table lets it filter output. This is known even if it cannot be loaded.
    pub fn is_granted_redact(&self) -> bool {
        self.trusted && self.asked_grant.redact
    }

    pub fn limits(&self) -> Limits {
        let (Limits { time_ms, memory_mb }, usual) = (self.asked_limits, Limits::default());
        if self.trusted {
            return self.asked_limits;
        }
        Limits { time_ms: time_ms.min(usual.time_ms), memory_mb: memory_mb.min(usual.memory_mb) }
    }

    /// Whether no answer of its could refuse anything: by its own word, or because every rule is overridden so.
    pub fn only_warns(&self, manifest: &Manifest) -> bool {
        if self.overrides.values().any(|verdict| *verdict >= Override::Ask) {
            return false;
        }
        let is_overridden = |rule: &Rule| self.overrides.contains_key(&rule.name);
        manifest.only_warns() || (!manifest.rules.is_empty() && manifest.rules.iter().all(is_overridden))
    }

    /// Whether it gets less than it asks for, because its file is not trusted.
    pub fn is_held_back(&self, manifest: &Manifest) -> bool {
        // The default guard itself has what the manifest asks for, so nothing of that waits for trust.
        let manifest = if self.runs_beside_default() { &Manifest::default() } else { manifest };
        !self.trusted && (self.limits() != self.asked_limits || self.grant(manifest) != self.permitted_grant(manifest))
    }

    /// An untrusted table for a default guard does not take that guard's place.
    pub fn runs_beside_default(&self) -> bool {
        let is_that_guard = self.source.standard_name() == Some(self.name.as_str());
        !self.trusted && is_that_guard && standard::default_named(&self.name).is_some()
    }
}

impl Grant {
    pub fn asked_by(manifest: &Manifest) -> Self {
        let [secrets, approve, rewrite, redact, wiring] = ["secrets", "approve", "rewrite", "redact", "wiring"]
            .map(|name| manifest.wants.iter().any(|it| it == name));
        let [read, create] = [&manifest.reads, &manifest.creates].map(|globs| text::distinct(globs.iter().cloned()));
        let actions =
            text::distinct(manifest.wants.iter().filter_map(|it| it.strip_prefix("action:")).map(String::from));
        Self { read, create, secrets, approve, rewrite, redact, wiring, actions }
    }
}
