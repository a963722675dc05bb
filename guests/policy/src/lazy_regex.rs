//! A rule's regex. The settings are read at every event, and most events get to none of their patterns.

use std::cell::{Cell, OnceCell};

use tenter_sdk::Regex;
use tenter_sdk::prelude::*;
use tenter_sdk::serde::{Deserialize, Deserializer};

pub struct LazyRegex {
    text: String,
    compiled: OnceCell<Result<Regex>>,
}

impl LazyRegex {
    pub fn validate(&self) -> Result<()> {
        Regex::new(&self.text).map(drop)
    }

    /// None if it runs out of steps.
    pub fn is_match(&self, text: &str, steps: &Cell<u64>) -> Option<bool> {
        // The host runs no guest whose manifest has refused its settings, so the pattern is valid.
        let regex = self.compiled.get_or_init(|| Regex::new(&self.text)).as_ref().ok()?;
        let mut left = steps.get();
        let found = regex.is_match_within(text, &mut left);
        steps.set(left);
        found
    }
}

impl<'de> Deserialize<'de> for LazyRegex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { text: String::deserialize(deserializer)?, compiled: OnceCell::new() })
    }
}
