//! What an expression or a command gives: any number of items. None at all is `$null`.

use crate::programs::words::UNKNOWN;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::syntax::Block;
use crate::shell::text::{Kind, Text};
use tenter_core::paths::MAX_PATH_BYTES;

/// With more than this, a value is unknown.
const MAX_CHOICES: usize = 64;

pub type Values = Vec<Item>;
/// The keys are in lower case. No value is a table itself, so that tables cannot nest without end.
pub type Entries = Vec<(String, Values)>;

#[derive(Clone)]
pub enum Item {
    /// If it is `partial`, it stands for any number of items.
    Text(Text),
    /// A file or a folder, by its path. A pattern stands for each one that it matches.
    File(Text),
    /// One of these texts, as after two branches have set a variable. As text, it is the first field, which is unknown.
    Either(Text, Rc<Vec<Text>>),
    Block(Rc<Block>),
    Table(Rc<Entries>),
    Type(String),
}

impl Item {
    pub fn literal(text: impl Into<String>) -> Self {
        Self::Text(Text::literal(text))
    }

    /// A value that is known only at run time, and is made from `sources`. `written` starts with `$`.
    pub fn unknown(written: &str, sources: &Text) -> Self {
        Self::Text(Text::new(Kind::Unknown, written).fed_by(sources))
    }

    /// A key that comes twice may have either value.
    pub fn table(entries: impl IntoIterator<Item = (String, Values)>) -> Self {
        let flat = |item: Self| if matches!(item, Self::Table(_)) { Self::Text(item.text()) } else { item };
        let (mut table, mut places) = (Entries::new(), BTreeMap::new());
        for (key, values) in entries {
            let (key, values) = (key.to_lowercase(), Vec::from_iter(values.into_iter().map(flat)));
            let place = *places.entry(key.clone()).or_insert(table.len());
            match table.get_mut(place) {
                Some((_, held)) if joined(held, "\n") == joined(&values, "\n") => {}
                Some((_, held)) => *held = vec![Self::either(&[&held[..], &values].concat())],
                None => table.push((key, values)),
            }
        }
        Self::Table(Rc::new(table))
    }

    pub fn text(&self) -> Text {
        match self {
            Self::Text(text) | Self::File(text) | Self::Either(text, _) => text.clone(),
            Self::Block(_) => Text::new(Kind::Unknown, "${block}"),
            Self::Type(name) => Text::literal(name),
            Self::Table(entries) => {
                let entry =
                    |(key, values): &(String, Values)| Text::joined(&[Text::literal(key), joined(values, ",")], ": ");
                Text::joined(&Vec::from_iter(entries.iter().map(entry)), "\n")
            }
        }
    }

    /// As one word of a command, even if it stands for many.
    pub fn word(&self) -> Text {
        Text { partial: false, listing: false, ..self.text() }
    }

    /// About how many bytes it takes as text.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::File(text) => text.size(),
            Self::Table(entries) => entries.iter().map(|(key, values)| 32 + key.len() + size(values)).sum(),
            Self::Either(_, texts) => texts.iter().map(Text::size).sum(),
            Self::Block(_) | Self::Type(_) => 32,
        }
    }

    /// One of the items, of which it is not known which.
    pub fn either(items: &[Self]) -> Self {
        let mut texts = Vec::new();
        for text in items.iter().flat_map(Self::choices) {
            if texts.len() > MAX_CHOICES {
                return derived(items);
            } else if !texts.contains(&text) {
                texts.push(text);
            }
        }
        if texts.len() == 1 { Self::Text(texts.remove(0)) } else { Self::Either(derived(items).text(), Rc::new(texts)) }
    }

    pub fn choices(&self) -> Vec<Text> {
        if let Self::Either(_, texts) = self { texts.to_vec() } else { vec![self.text()] }
    }
}

pub fn size(values: &[Item]) -> usize {
    values.iter().map(Item::size).sum()
}

pub fn joined(values: &[Item], separator: &str) -> Text {
    Text::joined(&Vec::from_iter(values.iter().map(Item::text)), separator)
}

/// As a string holds them.
pub fn text(values: &[Item]) -> Text {
    joined(values, " ")
}

/// The text, if there is one item and all of it is known.
pub fn known(values: &[Item]) -> Option<&str> {
    match values {
        [Item::Text(text)] => text.known(),
        _ => None,
    }
}

/// As a program or a file gets them.
pub fn lines(values: &[Item]) -> Text {
    let mut lines = Text::default();
    for text in values.iter().map(Item::text) {
        lines.append(&text);
        lines.listing |= text.has(Kind::Pattern);
        if !text.pieces.is_empty() || !text.partial {
            lines.push(Kind::Literal, "\n");
        }
    }
    lines
}

/// Empty text that comes from all the commands that these come from, each once.
pub fn sources<'v>(values: impl IntoIterator<Item = &'v Item>) -> Text {
    let mut all = Vec::new();
    for item in values {
        match item {
            Item::Text(text) | Item::File(text) | Item::Either(text, _) => all.extend(text.from.iter()),
            Item::Table(_) => all.extend(item.text().from.iter()),
            Item::Block(_) | Item::Type(_) => {}
        }
    }
    all.sort_unstable();
    all.dedup();
    Text { from: Rc::new(all), ..Text::default() }
}

/// One unknown value that is made from these. It keeps their unknown parts, so that a guard sees a variable's name.
pub fn derived<'v>(values: impl IntoIterator<Item = &'v Item> + Clone) -> Item {
    let pieces = values.clone().into_iter().flat_map(|item| item.text().pieces);
    let mut names = Vec::from_iter(pieces.filter(|piece| piece.kind == Kind::Unknown).map(|piece| piece.text).take(8));
    names.dedup();
    let written = names.concat();
    let written = if written.is_empty() { UNKNOWN } else { &written[..written.floor_char_boundary(256)] };
    Item::unknown(written, &sources(values))
}

pub fn is_false(values: &[Item]) -> bool {
    values.is_empty() || matches!(known(values), Some("False" | "0" | ""))
}

/// For tables that are written as words with blanks between them.
pub fn is_listed(table: &str, name: &str) -> bool {
    table.split(' ').any(|known| known == name)
}

/// The two as one text. If either is one of several, so is the whole.
pub fn concatenated(start: Item, end: &[Item]) -> Item {
    let ends = if let [end] = end { end.choices() } else { vec![text(end)] };
    let whole = |mut start: Text, end: &Text| {
        start.append(end);
        Item::Text(Text { partial: false, ..start })
    };
    match (start, &ends[..]) {
        (Item::Text(start), [end]) => whole(start, end),
        (start, _) if start.size() > MAX_PATH_BYTES || size(end) > MAX_PATH_BYTES => whole(start.text(), &text(end)),
        (start, _) => {
            let starts = start.choices();
            Item::either(&Vec::from_iter(
                starts.iter().flat_map(|start| ends.iter().map(|end| whole(start.clone(), end))),
            ))
        }
    }
}
