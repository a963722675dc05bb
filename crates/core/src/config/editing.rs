//! Changing a configuration file's text, keeping its comments, order and line endings.

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use super::team::Include;
use crate::text;

/// The keys of a guest's table. Any other key that a person sets is one of the guest's settings.
const TABLE_KEYS: [&str; 12] = [
    "enabled", "source", "sha256", "roles", "when", "grant", "on-error", "limits", "mode", "override", "except",
    "settings",
];
const LIST_KEYS: [&str; 5] = ["roles", "grant.read", "grant.create", "when.events", "when.kinds"];

const GUESTS: &str = "guests";
const ACTIONS: &str = "actions";
const INCLUDES: &str = "includes";

pub struct Draft {
    document: DocumentMut,
    has_bom: bool,
    line_ending: &'static str,
}

impl Draft {
    pub fn new(text: &str) -> Result<Self> {
        let body = text::without_bom(text);
        let document = body.replace("\r\n", "\n").parse()?;
        Ok(Self { document, has_bom: body.len() < text.len(), line_ending: text::line_ending(body) })
    }

    pub fn text(&self) -> String {
        let body = self.document.to_string().replace('\n', self.line_ending);
        if self.has_bom { format!("\u{feff}{body}") } else { body }
    }

    fn has(&self, section: &str, name: &str) -> bool {
        self.document.get(section).and_then(|tables| tables.get(name)).is_some()
    }

    /// Whether the tables are written as in `guests = { … }`.
    fn is_inline(&self, section: &str) -> bool {
        self.document.get(section).is_some_and(Item::is_value)
    }

    /// Makes the table if there is none.
    fn table(&mut self, section: &str, name: &str) -> Result<&mut dyn TableLike> {
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        let is_inline = self.is_inline(section);
        // Comments at the end of the file would otherwise slide below the new table.
        let lead = if self.has(section, name) || is_inline { String::new() } else { self.take_trailing() };
        let is_first = self.document.is_empty() && lead.is_empty();
        let tables = self.document.entry(section).or_insert(unwritten.into());
        let fresh = if !is_inline {
            let mut table = Table::new();
            table.decor_mut().set_prefix(if is_first { lead } else { lead + "\n" });
            table.set_position(Some(isize::MAX));
            table.into()
        } else {
            Item::from(InlineTable::new())
        };
        let tables = tables.as_table_like_mut().with_context(|| format!("`{section}` is not a table"))?;
        let table = tables.entry(name).or_insert(fresh).as_table_like_mut();
        table.with_context(|| format!("`{section}.{name}` is not a table"))
    }

    pub fn set(&mut self, guest: &str, keys: &[&str], value: impl Into<Value>) -> Result<()> {
        self.set_in(GUESTS, guest, keys, value)
    }

    pub fn set_include(&mut self, name: &str, Include { source, sha256 }: &Include) -> Result<()> {
        self.set_in(INCLUDES, name, &["source"], source)?;
        self.set_in(INCLUDES, name, &["sha256"], sha256.to_string())
    }

    fn set_in(&mut self, section: &str, name: &str, keys: &[&str], value: impl Into<Value>) -> Result<()> {
        let Some((last, parents)) = keys.split_last() else { bail!("a key is empty") };
        let mut table = self.table(section, name)?;
        for parent in parents {
            let mut dotted = InlineTable::new();
            dotted.set_dotted(true);
            let inner = table.entry(parent).or_insert(dotted.into()).as_table_like_mut();
            table = inner.with_context(|| format!("`{parent}` is not a table"))?;
        }
        let mut value = value.into().decorated(" ", "");
        match table.get_mut(last) {
            Some(old) => {
                if let Some(old) = old.as_value() {
                    value.decor_mut().clone_from(old.decor());
                }
                *old = value.into();
            }
            None => {
                value.decor_mut().clear();
                table.insert(last, value.into());
            }
        }
        Ok(())
    }

    /// Adds to a list, which it makes if there is none.
    pub fn append(&mut self, guest: &str, keys: &[&str], mut value: Value) -> Result<()> {
        value.decor_mut().clear();
        let mut list = match (self.get_mut(guest, keys), &value) {
            (Some(Item::ArrayOfTables(tables)), Value::InlineTable(table)) => {
                tables.push(table.clone().into_table());
                return Ok(());
            }
            (Some(Item::Value(Value::Array(items))), _) => items.clone(),
            (Some(Item::Value(Value::String(one))), _) => Array::from_iter([one.value()]),
            (Some(_), _) => bail!("`{}` is no list that this value could be added to", keys.join(".")),
            (None, _) => Array::new(),
        };
        // A table is long, so each gets a line. What follows the last comma may be a comment on the line before.
        if value.is_inline_table() {
            let comment = list.trailing().as_str().unwrap_or_default().trim_end().to_owned();
            value.decor_mut().set_prefix(comment + "\n    ");
            list.push_formatted(value);
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        } else {
            list.push(value);
        }
        self.set(guest, keys, list)
    }

    /// Whether [`Self::assign`] would only add to one of the guest's own settings.
    pub fn adds_to_setting(assignment: &str) -> bool {
        let key = assignment.split_once('=').and_then(|(key, _)| key.strip_suffix('+'));
        let first = key.and_then(|key| Key::parse(key.trim()).ok()?.into_iter().next());
        first.is_some_and(|first| first.get() == "settings" || !TABLE_KEYS.contains(&first.get()))
    }

    fn get_mut(&mut self, guest: &str, keys: &[&str]) -> Option<&mut Item> {
        let mut path = [GUESTS, guest].into_iter().chain(keys.iter().copied());
        path.try_fold(self.document.as_item_mut(), |item, key| item.as_table_like_mut()?.get_mut(key))
    }

    /// Takes out the item at this place of a list, and then the list if it is empty.
    pub fn remove_item(&mut self, guest: &str, key: &str, index: usize) -> Result<()> {
        let is_empty = match self.get_mut(guest, &[key]) {
            Some(Item::ArrayOfTables(tables)) => {
                tables.remove(index);
                tables.is_empty()
            }
            Some(Item::Value(Value::Array(items))) => {
                items.remove(index);
                items.is_empty()
            }
            _ => false,
        };
        if is_empty { self.unset(guest, &[key]) } else { Ok(()) }
    }

    /// Whether the guest's table sets nothing.
    pub fn is_blank(&self, guest: &str) -> bool {
        let table = self.document.get(GUESTS).and_then(|tables| tables.get(guest));
        table.into_iter().flat_map(members).all(|(_, item)| item.as_table_like().is_some_and(TableLike::is_empty))
    }

    /// From `KEY=VALUE`, or `KEY+=VALUE` to add to a list. The value is TOML or else plain text. Returns the key and its
    /// old value, if that was a list which is now gone.
    pub fn assign(&mut self, guest: &str, assignment: &str) -> Result<Option<String>> {
        let (key, value) = assignment.split_once('=').with_context(|| format!("`{assignment}` is not KEY=VALUE"))?;
        let (key, appends) = key.strip_suffix('+').map_or((key, false), |key| (key, true));
        let parsed = Key::parse(key.trim()).ok().with_context(|| format!("`{key}` is not a valid key"))?;
        let mut keys: Vec<_> = parsed.iter().map(Key::get).collect();
        if !keys.first().is_some_and(|first| TABLE_KEYS.contains(first)) {
            keys.insert(0, "settings");
        }
        let value = match value.trim().parse::<Value>() {
            Ok(Value::Datetime(_)) => value.trim().into(),
            Ok(parsed) => parsed,
            Err(_) => {
                ensure!(
                    !value.trim_start().starts_with(['[', '{']),
                    "`{value}` is not valid TOML; quote the strings in it"
                );
                value.trim().into()
            }
        };
        if appends {
            let items = value.as_array().map_or_else(|| vec![value.clone()], |all| all.iter().cloned().collect());
            return items.into_iter().try_for_each(|item| self.append(guest, &keys, item)).map(|()| None);
        }
        let old = self.get_mut(guest, &keys).and_then(|old| old.clone().into_value().ok());
        let is_kept = |item: &Value| value.to_string().contains(item.to_string().trim());
        let lost = old.filter(|old| old.as_array().is_some_and(|items| !items.iter().all(is_kept)));
        let wants_list = value.is_str() && LIST_KEYS.contains(&keys.join(".").as_str());
        self.set(guest, &keys, if wants_list { Array::from_iter([value]).into() } else { value })?;
        Ok(lost.map(|old| format!("{} = {}", key.trim(), old.decorated("", ""))))
    }

    pub fn unset(&mut self, guest: &str, keys: &[&str]) -> Result<()> {
        let Some((last, parents)) = keys.split_last() else { return Ok(()) };
        let inner =
            parents.iter().try_fold(self.table(GUESTS, guest)?, |table, key| table.get_mut(key)?.as_table_like_mut());
        if let Some(table) = inner {
            table.remove(last);
        }
        Ok(())
    }

    /// Takes over the other file's tables for guests and actions that have none here, and returns their names. That of
    /// an action is `actions.NAME`.
    pub fn adopt_missing(&mut self, other: &Self) -> Result<Vec<String>> {
        let mut adopted = self.adopt(GUESTS, other)?;
        adopted.extend(self.adopt(ACTIONS, other)?.iter().map(|name| format!("{ACTIONS}.{name}")));
        Ok(adopted)
    }

    fn adopt(&mut self, section: &str, other: &Self) -> Result<Vec<String>> {
        let (mut adopted, is_inline) = (Vec::new(), self.is_inline(section));
        for (name, table) in other.document.get(section).into_iter().flat_map(members) {
            if self.has(section, name) {
                continue;
            }
            let own = self.table(section, name)?;
            for (key, item) in members(table) {
                let mut item = item.clone();
                if is_inline {
                    item.make_value();
                }
                move_to_end(&mut item);
                own.insert(key, item);
            }
            adopted.push(name.to_owned());
        }
        Ok(adopted)
    }

    pub fn remove(&mut self, guest: &str) {
        self.remove_from(GUESTS, guest);
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.has(ACTIONS, name)
    }

    /// Each one's table, by its name.
    pub fn actions(&self) -> Result<serde_json::Map<String, serde_json::Value>> {
        let mut document: serde_json::Value = toml::from_str(&self.document.to_string())?;
        Ok(serde_json::from_value(document[ACTIONS].take()).unwrap_or_default())
    }

    pub fn add_action(&mut self, name: &str, fields: &serde_json::Value) -> Result<()> {
        let table = self.table(ACTIONS, name)?;
        for (key, value) in fields.as_object().into_iter().flatten() {
            let mut value: Value = toml::Value::try_from(value)?.to_string().parse()?;
            value.decor_mut().clear();
            table.insert(key, value.into());
        }
        Ok(())
    }

    pub fn remove_action(&mut self, name: &str) {
        self.remove_from(ACTIONS, name);
    }

    pub fn remove_include(&mut self, name: &str) {
        self.remove_from(INCLUDES, name);
    }

    /// Comments above the table stay, since they may be about more than this one.
    fn remove_from(&mut self, section: &str, name: &str) {
        let Some(tables) = self.document.get_mut(section).and_then(Item::as_table_like_mut) else { return };
        let Some(Item::Table(removed)) = tables.remove(name) else { return };
        let above = prefix(&removed);
        if !above.contains('#') {
            return;
        }
        let later = tables.iter_mut().filter_map(|(_, item)| item.as_table_mut());
        match later.filter(|table| table.position() > removed.position()).min_by_key(|table| table.position()) {
            Some(next) => {
                let joined = above + &prefix(next);
                next.decor_mut().set_prefix(joined);
            }
            None => {
                let joined = above + &self.take_trailing();
                self.document.set_trailing(joined);
            }
        }
    }

    fn take_trailing(&mut self) -> String {
        let trailing = self.document.trailing().as_str().unwrap_or_default().to_owned();
        self.document.set_trailing("");
        trailing
    }
}

fn members(table: &Item) -> impl Iterator<Item = (&str, &Item)> {
    table.as_table_like().into_iter().flat_map(TableLike::iter)
}

fn prefix(table: &Table) -> String {
    table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().to_owned()
}

/// A table from another file would otherwise be written at the position that it had there.
fn move_to_end(item: &mut Item) {
    let tables: Vec<_> = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        Item::None | Item::Value(_) => Vec::new(),
    };
    for table in tables {
        table.set_position(Some(isize::MAX));
        table.iter_mut().for_each(|(_, inner)| move_to_end(inner));
    }
}
