//! A settings file as data, whatever its syntax, and the proof that an edit changed only tenter's hooks.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::command::is_ours;
use super::{json, toml, yaml};
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::text;
use tenter_core::toml_text::TomlText;

pub const UNSAFE: &str = "tenter cannot change its hooks here without disturbing the rest; look for a repeated key, or \
    for an unusual layout";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    /// Unlike the others, it lists an event's hooks directly, and not in groups by matcher.
    Yaml,
    Toml,
    /// With a key under `hooks` that names the folder of the hooks' programs.
    TomlWithFolder(&'static str),
}

/// A hook for each of some events, by the harness's name for the event.
pub type Wanted<'a> = &'a [(&'static str, Value)];

/// One hook in a settings file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hook {
    pub event: String,
    /// The position of its group under the event, and its own in the group.
    pub group: usize,
    pub index: usize,
    pub matcher: Option<String>,
    pub fields: Value,
}

pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(disk::read_text(path, 4 * MEGABYTE)?)
}

pub fn narrows(matcher: Option<&str>) -> bool {
    matcher.is_some_and(|matcher| !matches!(matcher, "" | "*" | ".*"))
}

impl Hook {
    pub fn is_narrowed(&self) -> bool {
        narrows(self.matcher.as_deref())
    }

    /// Wherever it stands in the file.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.event, &self.matcher, &self.fields) == (&other.event, &other.matcher, &other.fields)
    }
}

impl Syntax {
    /// An empty file is an empty object.
    pub fn parse(self, text: &str) -> Result<Value> {
        let text = text::without_bom(text);
        let value = match self {
            Self::Yaml => yaml::parse(text)?,
            Self::Toml | Self::TomlWithFolder(_) => TomlText::new(text).parse()?,
            Self::Json | Self::JsonWithComments => json::parse(text, self)?,
        };
        ensure!(value.is_object(), "its top level is not a set of keys and values");
        Ok(value)
    }

    pub fn hooks(self, settings: &Value) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (position, group) in groups.as_array().into_iter().flatten().enumerate() {
                let members = match self {
                    Self::Yaml => std::slice::from_ref(group),
                    _ => group["hooks"].as_array().map_or(&[][..], Vec::as_slice),
                };
                for (index, fields) in members.iter().cloned().enumerate() {
                    let matcher = group["matcher"].as_str().map(str::to_owned);
                    hooks.push(Hook { event: event.clone(), group: position, index, matcher, fields });
                }
            }
        }
        hooks
    }

    /// The text with exactly these hooks of tenter's, and every other byte as it was.
    pub fn rewire(self, text: &str, wanted: Wanted) -> Result<String> {
        let before = self.parse(text)?;
        if self.holds_exactly(&before, wanted) {
            return Ok(text.to_owned());
        }
        let (bom, body) = text.split_at(text.len() - text::without_bom(text).len());
        let folder_key = if let Self::TomlWithFolder(key) = self { Some(key) } else { None };
        let edited = match self {
            Self::Yaml => yaml::rewire(body, wanted)?,
            Self::Toml | Self::TomlWithFolder(_) => toml::rewire(body, wanted, folder_key)?,
            Self::Json | Self::JsonWithComments => json::rewire(body, self, wanted)?,
        };
        let after = self.parse(&edited).ok().context(UNSAFE)?;
        ensure!(self.holds_exactly(&after, wanted) && others(before, folder_key) == others(after, folder_key), UNSAFE);
        Ok(format!("{bom}{edited}"))
    }

    /// JSON settings without these hooks, and with every other byte as it was.
    pub fn without(self, text: &str, unwanted: &[Hook]) -> Result<String> {
        let all = self.hooks(&self.parse(text)?);
        let (found, kept): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| unwanted.iter().any(|hook| hook.is_same(it)));
        self.edit_hooks(text, &kept, |body| json::remove(body, self, &found))
    }

    /// JSON settings with each of these hooks that they lack.
    pub fn with(self, text: &str, wanted: &[Hook]) -> Result<String> {
        let present = self.hooks(&self.parse(text)?);
        let missing = Vec::from_iter(wanted.iter().filter(|hook| !present.iter().any(|it| it.is_same(hook))).cloned());
        self.edit_hooks(text, &[present.as_slice(), &missing].concat(), |body| json::add(body, self, &missing))
    }

    /// The edit is refused unless it leaves just the expected hooks.
    fn edit_hooks(self, text: &str, expected: &[Hook], edit: impl Fn(&str) -> Result<String>) -> Result<String> {
        let (bom, body) = text.split_at(text.len() - text::without_bom(text).len());
        let edited = edit(body)?;
        let after = self.hooks(&self.parse(&edited).ok().context(UNSAFE)?);
        let is_there = |hook: &Hook| after.iter().any(|it| it.is_same(hook));
        ensure!(after.len() == expected.len() && expected.iter().all(is_there), UNSAFE);
        Ok(format!("{bom}{edited}"))
    }

    fn holds_exactly(self, settings: &Value, wanted: Wanted) -> bool {
        let ours: Vec<_> = self.hooks(settings).into_iter().filter(|hook| is_ours(&hook.fields)).collect();
        let has = |(event, fields): &(&str, Value)| {
            ours.iter().any(|hook| hook.event == *event && hook.fields == *fields && !hook.is_narrowed())
        };
        ours.len() == wanted.len() && wanted.iter().all(has)
    }
}

/// The settings less tenter's hooks, and less whatever is then empty under `hooks`.
fn others(mut settings: Value, folder_key: Option<&str>) -> Value {
    if !settings["hooks"].is_object() {
        settings["hooks"] = json!({});
    }
    if let Some(events) = settings["hooks"].as_object_mut() {
        for groups in events.values_mut().filter_map(Value::as_array_mut) {
            for members in groups.iter_mut().filter_map(|group| group.get_mut("hooks")?.as_array_mut()) {
                members.retain(|hook| !is_ours(hook));
            }
            groups.retain(|group| !is_ours(group) && group["hooks"] != json!([]));
        }
        events.retain(|key, groups| Some(key.as_str()) != folder_key && !groups.is_null() && *groups != json!([]));
    }
    settings
}
