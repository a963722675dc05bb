//! A guest's own settings.

use std::sync::Arc;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

const EMPTY: &str = "{}";

/// They are kept as the JSON that the guest gets. As a tree of values, 500 rules would double the time of an event.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings(pub Arc<str>);

impl Settings {
    pub fn is_empty(&self) -> bool {
        &*self.0 == EMPTY
    }

    /// Each key of `further` replaces that of the same name.
    pub fn extend(&mut self, further: toml::Table) {
        let mut all: serde_json::Map<String, Value> = serde_json::from_str(&self.0).unwrap_or_default();
        all.extend(further.into_iter().map(|(key, value)| (key, json(value))));
        self.0 = Value::from(all).to_string().into();
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self(EMPTY.into())
    }
}

impl From<toml::Table> for Settings {
    fn from(table: toml::Table) -> Self {
        Self(json(table.into()).to_string().into())
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        toml::Table::deserialize(deserializer).map(Self::from)
    }
}

/// Not serde's own conversion, which would hand a guest a date as a private table.
fn json(value: toml::Value) -> serde_json::Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(json).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, json(value))).collect(),
    }
}
