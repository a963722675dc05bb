//! The line of a key within a guest's table. It is looked up only for a message, so no event pays for it.

use toml_edit::{Document, Item};

use super::file::Location;
use crate::disk::{self, MEGABYTE};
use crate::text;
use crate::toml_text::TomlText;

impl Location {
    /// For this guest's table, the place of the key in it, such as `except[1]`. Otherwise it stays as it is.
    pub fn of_key(&self, guest: &str, key: &str) -> Self {
        let text = disk::read_text(&self.file, MEGABYTE).ok().flatten().unwrap_or_default();
        Self { file: self.file.clone(), line: line_of_key(&text, guest, key).or(self.line) }
    }

    /// Likewise for the setting that a guest's message is about.
    pub fn of_message(&self, guest: &str, message: &str) -> Self {
        key_of_message(message).map_or_else(|| self.clone(), |key| self.of_key(guest, &key))
    }
}

/// A guest's message about a setting starts as in "setting `rules[2].host`: ".
pub fn key_of_message(message: &str) -> Option<String> {
    let (setting, _) = message.strip_prefix("setting `")?.split_once('`')?;
    Some(format!("settings.{setting}"))
}

/// That of the innermost part of the key that is written.
pub fn line_of_key(text: &str, guest: &str, key: &str) -> Option<usize> {
    let document = Document::parse(text::without_bom(text)).ok()?;
    let mut item: &Item = document.get("guests")?.get(guest)?;
    let mut start = None;
    for part in key.split(['.', '[']) {
        let inner = match part.strip_suffix(']').and_then(|index| index.parse::<usize>().ok()) {
            Some(index) => item.get(index),
            None => item.get(part),
        };
        let Some(inner) = inner else { break };
        item = inner;
        start = item.span().map(|span| span.start).or(start);
    }
    Some(TomlText::new(text).line_at(start?))
}
