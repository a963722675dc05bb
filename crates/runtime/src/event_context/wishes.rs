//! The actions that guests ask for at one event, and what came of each.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tenter_core::config::Layer;

#[derive(Clone, Debug)]
pub struct ActionRun {
    pub succeeded: bool,
    pub output: String,
}

/// An error says why it could not run.
pub type ActionResult = Result<ActionRun, String>;
/// By the action's name.
pub type ActionResults = BTreeMap<String, ActionResult>;

#[derive(Debug)]
pub struct ActionWish {
    pub name: String,
    /// The guest's. Two layers may each have an action of that name.
    pub layer: Layer,
    pub result: Option<ActionResult>,
}

/// In the order in which they were asked for.
#[derive(Debug, Default)]
pub struct Wishes(Mutex<Vec<ActionWish>>);

impl Wishes {
    /// Notes the wish, if it is new.
    pub fn ask(&self, name: String, layer: Layer) -> Option<ActionResult> {
        let mut all = self.all();
        if let Some(known) = all.iter().find(|wish| (&wish.name, wish.layer) == (&name, layer)) {
            return known.result.clone();
        }
        all.push(ActionWish { name, layer, result: None });
        None
    }

    pub fn all(&self) -> MutexGuard<'_, Vec<ActionWish>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
