//! A configuration file's tables with their lines, parsed from its text or recalled from the cache.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::action::ActionTable;
use super::schema::{Document, FORMAT, Shell, Table};
use super::settings::Settings;
use super::team::{self, TeamKeys};
use crate::cache::Cache;
use crate::text;
use crate::toml_text::{Mistake, TomlText};

/// In bytes. A shorter text is parsed at once, and a longer one would crowd the guests' records out of their bundle.
const WORTH_CACHING: RangeInclusive<usize> = 1 << 10..=128 << 10;
const EXTENSION: &str = "outline";

/// The cache holds the tables as plain data, so that reading them checks them as the text would be checked.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Outline<G = Box<Table>, A = Box<ActionTable>> {
    pub max_blocks: Option<u32>,
    pub wrappers: Vec<String>,
    pub team: TeamKeys,
    pub guests: Vec<Named<G>>,
    pub actions: Vec<Named<A>>,
}

/// A table with its name and its line.
pub type Named<T> = (String, usize, T);

type Plain = Outline<toml::Value, toml::Value>;

impl Outline {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let toml = TomlText::new(text);
        let parsed = toml.parse::<Document>();
        let is_current = |document: &Document| document.format.as_ref().is_none_or(|it| *it.get_ref() <= FORMAT);
        // These two keys are read apart only when they matter, so that an event parses a sound file once.
        if !parsed.as_ref().is_ok_and(|document| is_current(document) && document.min_version.is_none()) {
            check_min_version(&toml)?;
            toml.check_format(FORMAT)?;
        }
        // Every field is named, so that a new key must find a place here, from where `tenter trust` shows it.
        let Document { format: _, min_version: _, max_blocks, shell, audit, ceiling, includes, guests, actions } =
            parsed?;
        let (Shell { wrappers }, team) = (shell, TeamKeys { audit, ceiling, includes });
        Ok(Self { max_blocks, wrappers, team, guests: in_order(guests, &toml), actions: in_order(actions, &toml) })
    }

    /// Parsing twenty tables of TOML would add a seventh to an ordinary call, and JSON is much quicker to read.
    pub fn recall_or_parse(text: &str, cache: &Cache) -> Result<Self, Mistake> {
        if !WORTH_CACHING.contains(&text.len()) {
            return Self::parse(text);
        }
        let inputs = [text.as_bytes(), team::VERSION.as_bytes()];
        if let Some((json, settings)) = cache.recall_bundled::<(String, Vec<String>)>(inputs, EXTENSION)
            && let Ok(mut outline) = serde_json::from_str::<Self>(&json)
        {
            for ((.., table), settings) in outline.guests.iter_mut().zip(settings) {
                table.settings = Settings(settings.into());
            }
            return Ok(outline);
        }
        let outline = Self::parse(text)?;
        if let Some(json) = outline.as_json(text) {
            let settings = Vec::from_iter(outline.guests.iter().map(|(.., table)| &*table.settings.0));
            cache.remember_bundled(inputs, EXTENSION, &(json, settings));
        }
        Ok(outline)
    }

    /// Without the guests' settings, which are JSON already. `None` if JSON would not give every value back.
    fn as_json(&self, text: &str) -> Option<String> {
        let document: toml::Table = text::without_bom(text).parse().ok()?;
        let mut plain = Plain {
            max_blocks: self.max_blocks,
            wrappers: self.wrappers.clone(),
            team: self.team.clone(),
            guests: as_data(&self.guests, document.get("guests"))?,
            actions: as_data(&self.actions, document.get("actions"))?,
        };
        for (.., table) in &mut plain.guests {
            table.as_table_mut()?.remove("settings");
        }
        serde_json::to_string(&plain).ok().filter(|json| serde_json::from_str(json).ok().as_ref() == Some(&plain))
    }
}

/// Reads only `min-version`: in a file for a later tenter, a key that is unknown here is no mistake of the writer's.
fn check_min_version(toml: &TomlText<'_>) -> Result<(), Mistake> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Header {
        min_version: Spanned<String>,
    }
    let Ok(Header { min_version }) = toml.parse() else { return Ok(()) };
    let line = Some(toml.line_at(min_version.span().start));
    team::check_version(min_version.get_ref()).map_err(|error| Mistake { line, message: error.to_string() })
}

fn in_order<T>(tables: BTreeMap<Spanned<String>, T>, toml: &TomlText<'_>) -> Vec<Named<T>> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(name, _)| name.span().start);
    let with_line = |(name, table): (Spanned<String>, T)| {
        let line = toml.line_at(name.span().start);
        (name.into_inner(), line, table)
    };
    tables.into_iter().map(with_line).collect()
}

fn as_data<T>(tables: &[Named<T>], section: Option<&toml::Value>) -> Option<Vec<Named<toml::Value>>> {
    tables.iter().map(|(name, line, _)| Some((name.clone(), *line, section?.get(name)?.clone()))).collect()
}
