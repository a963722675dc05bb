//! The guests that are built into the binary.

use crate::digest::Digest;

#[derive(Debug, PartialEq)]
pub struct Standard {
    pub name: &'static str,
    pub digest: Digest,
    pub bytes: &'static [u8],
}

pub static ALL: &[Standard] = include!(concat!(env!("OUT_DIR"), "/standard.rs"));

/// The guards that run with no configuration.
pub const DEFAULTS: [&str; 4] = ["careful", "secrets", "tamper", "freeze"];

pub fn named(name: &str) -> Option<&'static Standard> {
    ALL.iter().find(|guest| guest.name == name)
}
