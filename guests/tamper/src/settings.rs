//! Whether a write to a harness's settings changes only the harmless keys that its folder lists.

use tenter_sdk::prelude::*;

use crate::document::{self, Node, Syntax};

static HARMLESS: &[Harmless] = include!(concat!(env!("OUT_DIR"), "/harmless.rs"));

const BOM: char = '\u{feff}';
const NAME_LENGTH: usize = 100;

struct Harmless {
    files: &'static [&'static str],
    syntax: Syntax,
    keys: &'static [(&'static str, Kind)],
}

enum Kind {
    Flag,
    Name,
    Text,
    GrowingList,
    Choice(&'static [&'static str]),
    Range(i64, i64),
}

/// `None` if it is no write to settings that have harmless keys. The error says, to the model, what is not harmless.
pub fn judge(touch: &Touch, event: &Event, wiring: &[String]) -> Option<Result<(), String>> {
    if touch.access != Access::Write {
        return None;
    }
    let mut names = [&touch.path, &touch.as_named].into_iter().filter(|name| wiring.contains(name));
    let harmless = names.find_map(|name| HARMLESS.iter().find(|harmless| harmless.is_for(name)))?;
    let change = event.change(touch)?;
    let before = if change.creates { Some(String::new()) } else { change.before };
    Some(match (before, change.after) {
        (Some(before), Some(after)) => harmless.compare(&before, &after),
        _ => {
            Err("A harmless key, such as the model or the theme, may be changed by a file tool's edit that matches to \
                  the letter, but the text after this call cannot be known."
                .into())
        }
    })
}

impl Harmless {
    fn is_for(&self, path: &str) -> bool {
        self.files.iter().any(|file| path.strip_suffix(file).is_some_and(|folder| folder.ends_with('/')))
    }

    fn compare(&self, before: &str, after: &str) -> Result<(), String> {
        // A mark that is there already does no new harm.
        let (before, after) = match before.strip_prefix(BOM) {
            Some(before) => (before, after.strip_prefix(BOM).unwrap_or(after)),
            None if after.starts_with(BOM) => return Err("The new text starts with a byte-order mark.".into()),
            None => (before, after),
        };
        let parse = |text| document::parse(text, self.syntax).filter(|node| matches!(node, Node::Table(_)));
        let old = if before.trim().is_empty() { Some(Node::Table(Vec::new())) } else { parse(before) };
        let old = old.ok_or("The file is not valid as it is, so no change to it can be checked.")?;
        let new =
            parse(after).ok_or("The new text has a syntax error or a repeated key, which can drop every hook.")?;
        self.compare_tables("", fields(Some(&old)), fields(Some(&new)))
    }

    fn compare_tables(&self, prefix: &str, old: &[(String, Node)], new: &[(String, Node)]) -> Result<(), String> {
        let added = new.iter().filter(|(name, _)| field(old, name).is_none());
        for (name, _) in old.iter().chain(added) {
            let (old, new) = (field(old, name), field(new, name));
            if old != new {
                // In quotes, a name with a dot cannot pass for a path of two.
                let quote = if name.contains('.') { "\"" } else { "" };
                self.compare_values(&format!("{prefix}{quote}{name}{quote}"), old, new)?;
            }
        }
        Ok(())
    }

    fn compare_values(&self, key: &str, old: Option<&Node>, new: Option<&Node>) -> Result<(), String> {
        if let Some((_, kind)) = self.keys.iter().find(|(listed, _)| *listed == key) {
            return if kind.admits(old, new) { Ok(()) } else { Err(format!("`{key}` may only {}.", kind.demand())) };
        }
        let prefix = format!("{key}.");
        let are_tables = [old, new].iter().flatten().all(|node| matches!(node, Node::Table(_)));
        if are_tables && self.keys.iter().any(|(listed, _)| listed.starts_with(&prefix)) {
            return self.compare_tables(&prefix, fields(old), fields(new));
        }
        let shown = String::from_iter(key.chars().take(NAME_LENGTH));
        Err(format!("`{shown}` is not among the harmless keys that you may change."))
    }
}

impl Kind {
    fn admits(&self, old: Option<&Node>, new: Option<&Node>) -> bool {
        match (self, new) {
            (Self::GrowingList, Some(Node::List(items))) => {
                let keeps_all =
                    old.is_none_or(|old| matches!(old, Node::List(old) if old.iter().all(|it| items.contains(it))));
                keeps_all && items.iter().all(|item| matches!(item, Node::Text(_)))
            }
            (Self::GrowingList, None) => matches!(old, Some(Node::List(items)) if items.is_empty()),
            (_, None) | (Self::Flag, Some(Node::Flag(_))) | (Self::Text, Some(Node::Text(_))) => true,
            (Self::Name, Some(Node::Text(text))) => {
                // Gemini CLI would put a variable's value in place of `$NAME`.
                let is_plain = |letter: char| {
                    !letter.is_ascii() || letter.is_ascii_alphanumeric() || " ._-:/@[]()".contains(letter)
                };
                (1..=NAME_LENGTH).contains(&text.chars().count()) && text.chars().all(is_plain)
            }
            (Self::Choice(choices), Some(Node::Text(text))) => choices.contains(&text.as_str()),
            (Self::Range(least, most), Some(Node::Whole(number))) => (least..=most).contains(&number),
            _ => false,
        }
    }

    fn demand(&self) -> String {
        match self {
            Self::Flag => "be true or false, without quotes".into(),
            Self::Name => "be a plain name, in quotes".into(),
            Self::Text => "be a text".into(),
            Self::GrowingList => "be a list of texts that loses none".into(),
            Self::Choice(choices) => format!("be one of {}", choices.join(", ")),
            Self::Range(least, most) => format!("be a whole number from {least} to {most}"),
        }
    }
}

fn fields(node: Option<&Node>) -> &[(String, Node)] {
    if let Some(Node::Table(fields)) = node { fields } else { &[] }
}

fn field<'a>(fields: &'a [(String, Node)], name: &str) -> Option<&'a Node> {
    fields.binary_search_by(|(key, _)| key.as_str().cmp(name)).ok().map(|index| &fields[index].1)
}
