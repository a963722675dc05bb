//! What is remembered of a run. A stop or an edit moves it on, and only a person resets or ends it.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

pub const KEY: &str = "run";
const NAME_LIMIT: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    /// When it was started or reset; none for the run that `always` keeps going.
    pub started: Option<u64>,
    /// The phases that were complete at the last stop, or that an edit has left behind since, in order.
    pub complete: Vec<String>,
    /// How often the agent has been sent back since it last made progress.
    pub tries: u32,
    /// The fewest checks that have failed at a stop in this phase.
    #[serde(default)]
    pub fewest_failing: Option<usize>,
    pub exhausted: bool,
}

impl Run {
    pub fn new(name: &str, started: Option<u64>) -> Self {
        Self { name: name.into(), started, complete: Vec::new(), tries: 0, fewest_failing: None, exhausted: false }
    }

    /// None while the gates are idle.
    pub fn current(always: bool) -> Result<Option<Self>> {
        let stored = State::project().get::<Self>(KEY)?.filter(|run| always || run.started.is_some());
        Ok(stored.or_else(|| always.then(|| Self::new("default", None))))
    }

    pub fn save(&self) -> Result<()> {
        State::project().set(KEY, self)
    }

    /// Its evidence goes with it.
    pub fn forget() -> Result<()> {
        State::project().keys("").iter().try_for_each(|key| State::project().remove(key))
    }
}

/// The name goes into paths, globs and commands, and must be one plain word in each.
pub fn validate_name(name: &str) -> Result<()> {
    let is_word = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    };
    if name.chars().count() <= NAME_LIMIT && name.split('.').all(is_word) {
        return Ok(());
    }
    Err(format!(
        "a run's name is used in paths, so it is up to {NAME_LIMIT} letters and digits, with `-`, `_` or `.` between"
    )
    .into())
}
