//! A settings file as a tree, read at least as strictly as its harness reads it.

use std::fmt;

use tenter_sdk::serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use tenter_sdk::serde_json;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy)]
pub enum Syntax {
    Json,
    JsonWithComments,
    Toml,
}

#[derive(PartialEq)]
pub enum Node {
    Flag(bool),
    Whole(i64),
    Text(String),
    List(Vec<Node>),
    /// In the order of its keys.
    Table(Vec<(String, Node)>),
    /// Any other value, in a form that can be compared.
    Other(String),
}

/// `None` if it is not valid, or has a key twice.
pub fn parse(text: &str, syntax: Syntax) -> Option<Node> {
    match syntax {
        Syntax::Json => serde_json::from_str(text).ok(),
        Syntax::JsonWithComments => serde_json::from_str(&without_comments(text)?).ok(),
        Syntax::Toml => of_toml(&DeValue::Table(DeTable::parse(text).ok()?.into_inner())),
    }
}

fn table(fields: impl IntoIterator<Item = (String, Node)>) -> Option<Node> {
    let mut sorted: Vec<(String, Node)> = Vec::new();
    for (key, value) in fields {
        let place = sorted.binary_search_by(|(other, _)| other.cmp(&key)).err()?;
        sorted.insert(place, (key, value));
    }
    Some(Node::Table(sorted))
}

fn of_toml(value: &DeValue) -> Option<Node> {
    Some(match value {
        DeValue::Boolean(flag) => Node::Flag(*flag),
        DeValue::Integer(number) => Node::Whole(i64::from_str_radix(number.as_str(), number.radix()).ok()?),
        DeValue::String(text) => Node::Text(text.to_string()),
        DeValue::Float(number) => Node::Other(number.as_str().to_owned()),
        DeValue::Datetime(time) => Node::Other(time.to_string()),
        DeValue::Array(items) => Node::List(items.iter().map(|item| of_toml(item.get_ref())).collect::<Option<_>>()?),
        DeValue::Table(fields) => {
            let fields = fields.iter().map(|(key, value)| Some((key.get_ref().to_string(), of_toml(value.get_ref())?)));
            table(fields.collect::<Option<Vec<_>>>()?)?
        }
    })
}

fn without_comments(mut rest: &str) -> Option<String> {
    let mut plain = String::new();
    while let Some(mark) = rest.find(['"', '/']) {
        plain += &rest[..mark];
        rest = &rest[mark..];
        let end = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/")? + 4,
            _ => string_length(rest)?,
        };
        plain += if rest.starts_with('"') { &rest[..end] } else { " " };
        rest = &rest[end..];
    }
    Some(plain + rest)
}

/// With its quotes.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = text.strip_prefix('"')?.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    Some(end? + 2)
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Json)
    }
}

struct Json;

impl<'de> Visitor<'de> for Json {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Other("null".into()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Whole(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(number.try_into().map_or_else(|_| Node::Other(number.to_string()), Node::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Other(format!("bits {}", number.to_bits())))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Node, A::Error> {
        let fields = std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<Vec<_>, _>>()?;
        table(fields).ok_or_else(|| A::Error::custom("a key is there twice"))
    }
}
