//! The guests that are built into the binary. It registers them, so that no library names one.

use std::sync::OnceLock;

use crate::digest::Digest;

/// `guests/standard.toml` says what the fields after `bytes` mean.
#[derive(Debug, PartialEq)]
pub struct Standard {
    pub name: &'static str,
    pub digest: Digest,
    pub bytes: &'static [u8],
    /// Its place among the guards that run with no configuration.
    pub default_position: Option<usize>,
    pub asks_on_failure: bool,
    pub stays_awake: bool,
    pub idle_by_default: bool,
    pub secret_paths: Option<&'static str>,
}

static REGISTERED: OnceLock<&[Standard]> = OnceLock::new();

/// Only the first call counts.
pub fn register(guests: &'static [Standard]) {
    REGISTERED.get_or_init(|| guests);
}

pub fn all() -> &'static [Standard] {
    REGISTERED.get().expect("the program registers its guests before it reads a configuration")
}

pub fn named(name: &str) -> Option<&'static Standard> {
    all().iter().find(|guest| guest.name == name)
}

/// The guards that run with no configuration, in their order.
pub fn defaults() -> Vec<&'static Standard> {
    let mut defaults = Vec::from_iter(all().iter().filter(|guest| guest.default_position.is_some()));
    defaults.sort_by_key(|guest| guest.default_position);
    defaults
}

pub fn default_named(name: &str) -> Option<&'static Standard> {
    named(name).filter(|guest| guest.default_position.is_some())
}

pub fn is_default(name: &str) -> bool {
    default_named(name).is_some()
}
