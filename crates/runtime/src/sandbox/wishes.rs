//! The actions that guests ask for at one event, and what came of each.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Clone, Debug)]
pub struct ActionRun {
    pub succeeded: bool,
    pub output: String,
}

/// By the action's name. An error says why it could not run.
pub type ActionResults = BTreeMap<String, Result<ActionRun, String>>;

#[derive(Debug, Default)]
pub struct Wishes(Mutex<Known>);

#[derive(Debug, Default)]
struct Known {
    /// In the order in which they were asked for.
    open: Vec<String>,
    results: ActionResults,
}

impl Wishes {
    pub fn result(&self, name: &str) -> Option<Result<ActionRun, String>> {
        self.known().results.get(name).cloned()
    }

    pub fn add(&self, name: String) {
        let open = &mut self.known().open;
        if !open.contains(&name) {
            open.push(name);
        }
    }

    /// Those that were asked for since the last time, and have no result.
    pub fn take_open(&self) -> Vec<String> {
        std::mem::take(&mut self.known().open)
    }

    pub fn settle(&self, results: ActionResults) {
        self.known().results.extend(results);
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
