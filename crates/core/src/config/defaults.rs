//! Which default guards still run once the tables have been read.

use super::file::{Entry, Layer};
use super::instance::Instance;
use super::schema::{Mode, Override};
use crate::guest::standard::{self, Standard};

/// Each guard with the only rules that are left to it, if a table has taken over the others.
pub struct Defaults(Vec<(&'static Standard, Option<Vec<String>>)>);

impl Defaults {
    pub fn new() -> Self {
        Self(standard::defaults().into_iter().map(|guest| (guest, None)).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(guest, _)| guest.name == name)
    }

    /// Whether the table takes the place of a default guard, and with it that guard's state. What an administrator only
    /// observes is left to the guard, so that trying a policy out takes no protection from anyone.
    pub fn give_way(&mut self, entry: &Entry, layer: Layer) -> bool {
        let Some(index) = self.0.iter().position(|(guest, _)| entry.trusted && guest.name == entry.name) else {
            return false;
        };
        let (table, left) = (&entry.table, &mut self.0[index].1);
        let is_first = left.is_none();
        if layer == Layer::Managed && table.is_on() {
            if table.mode == Some(Mode::Observe) {
                return false;
            }
            let observed = table.overrides.iter().filter(|(_, verdict)| **verdict == Override::Observe);
            let mut observed = Vec::from_iter(observed.map(|(rule, _)| rule.clone()));
            observed.retain(|rule| left.as_ref().is_none_or(|left| left.contains(rule)));
            if !observed.is_empty() {
                *left = Some(observed);
                return is_first;
            }
        }
        self.0.remove(index);
        is_first
    }

    pub fn into_instances(self) -> impl Iterator<Item = Instance> {
        self.0.into_iter().map(|(guest, only_rules)| {
            let mut instance = Instance::default_guard(guest);
            instance.only_rules = only_rules;
            instance
        })
    }
}
