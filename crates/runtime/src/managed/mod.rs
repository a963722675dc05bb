//! The managed policy in force. A file that has changed takes effect only if it parses and all its guests load. Until
//! then its last good version stands in, so that one mistake does not stop a whole fleet.

mod choice;
mod files;
mod last_good;

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;

pub(crate) use choice::choose;
pub use files::{Family, check_publishable, is_included, keep_policy, read_included, with_included};
use last_good::{Shelf, Versions};
use tenter_core::digest::Digest;
use tenter_core::text;

const CAUSE_LIMIT: usize = 1000;

/// A broken file for which the last good policy stands in.
#[derive(Clone, Debug)]
pub struct Setback {
    pub file: PathBuf,
    pub cause: String,
    /// If not, the last good policy did not have this file.
    pub has_earlier_version: bool,
}

impl fmt::Display for Setback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = text::clip(&self.cause, CAUSE_LIMIT);
        let cause = cause.trim_end().trim_end_matches('.');
        write!(formatter, "The managed configuration is broken, so the last good one is in force. {cause}.")
    }
}

/// What is known of the managed layer, beside its tables.
#[derive(Debug, Default)]
pub struct Managed {
    pub setbacks: Vec<Setback>,
    /// Every managed file that is there, in force or not.
    pub files: Vec<PathBuf>,
    /// The policy in force is good, and the store still has an earlier one as the last good one.
    pub is_ahead_of_store: bool,
    /// The pins of the last good policy. Their signatures were checked then, and a later change of keys must not make
    /// a managed guard fail, which would deny every call.
    pub(crate) vouched: Vec<Digest>,
    updates: Vec<(Shelf, Versions)>,
    /// Those of families that have no file any more.
    deserted: Vec<Shelf>,
}

impl Managed {
    /// Saves the policy in force as the last good one. Commands that only look do not call this.
    pub fn remember(&self) -> Result<()> {
        self.deserted.iter().for_each(Shelf::clear);
        self.updates.iter().try_for_each(|(shelf, versions)| shelf.save(versions))
    }

    /// For a command that tries a policy out, which an earlier one must not stand in for.
    pub fn ensure_current(&self) -> Result<()> {
        self.setbacks.first().map_or(Ok(()), |setback| Err(anyhow::anyhow!(setback.cause.clone())))
    }
}
