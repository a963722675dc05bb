//! A rule's regex. The settings are read at every event, and most events get to none of their patterns.

use std::cell::OnceCell;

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

    /// The host runs no guest whose manifest has refused its settings, so the pattern is valid.
    pub fn is_match(&self, text: &str) -> bool {
        self.compiled.get_or_init(|| Regex::new(&self.text)).as_ref().is_ok_and(|regex| regex.is_match(text))
    }
}

impl<'de> Deserialize<'de> for LazyRegex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { text: String::deserialize(deserializer)?, compiled: OnceCell::new() })
    }
}
