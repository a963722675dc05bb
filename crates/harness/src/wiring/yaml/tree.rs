//! YAML as a tree that knows where each node is in the text.

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const DEPTH_LIMIT: usize = 64;

pub struct Node {
    /// In bytes. Only a collection in flow style knows its end.
    pub start: usize,
    pub end: usize,
    pub is_flow: bool,
    pub kind: Kind,
}

pub enum Kind {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// `None` if the text holds only comments.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let mut reader = Reader::new(text);
        let mut root = None;
        loop {
            match reader.next()? {
                (Event::StreamEnd, _) => return Ok(root),
                (Event::DocumentStart, _) if root.is_some() => bail!("it holds more than one YAML document"),
                (Event::DocumentStart, _) => root = reader.node(0)?.ok(),
                _ => {}
            }
        }
    }

    /// The key and its value. Of a repeated key the last counts, as it does for Hermes.
    pub fn get(&self, name: &str) -> Option<&(Self, Self)> {
        self.pairs().iter().rfind(|(key, _)| key.value() == name)
    }

    pub fn pairs(&self) -> &[(Self, Self)] {
        if let Kind::Map(pairs) = &self.kind { pairs } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn value(&self) -> Value {
        let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
        match &self.kind {
            Kind::Scalar(value) => value.clone(),
            Kind::List(items) => items.iter().map(Self::value).collect(),
            Kind::Map(pairs) => pairs.iter().map(|(key, value)| (name(key.value()), value.value())).collect(),
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    parser: Parser<std::str::Chars<'a>>,
    /// The parser counts in characters: the byte at which each starts, and the first character of each line.
    characters: Vec<usize>,
    lines: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        let breaks = text.chars().enumerate().filter(|(_, character)| *character == '\n');
        let lines = [0].into_iter().chain(breaks.map(|(index, _)| index + 1)).collect();
        let characters = text.char_indices().map(|(byte, _)| byte).collect();
        Self { text, parser: Parser::new_from_str(text), characters, lines }
    }

    fn next(&mut self) -> Result<(Event, usize)> {
        let (event, mark) =
            self.parser.next_token().map_err(|error| anyhow!("line {}: {}", error.marker().line(), error.info()))?;
        let line = self.lines.get(mark.line().saturating_sub(1));
        let byte = line.and_then(|first| self.characters.get(first + mark.col()));
        Ok((event, byte.copied().unwrap_or(self.text.len())))
    }

    /// The next node, or else where the enclosing collection closes.
    fn node(&mut self, depth: usize) -> Result<Result<Node, usize>> {
        ensure!(depth < DEPTH_LIMIT, "it is nested more than {DEPTH_LIMIT} deep");
        let (event, start) = self.next()?;
        let scalar = |value| Ok(Ok(Node { start, end: start, is_flow: false, kind: Kind::Scalar(value) }));
        let is_map = match event {
            Event::Scalar(text, TScalarStyle::Plain, ..) => return scalar(plain(text)),
            Event::Scalar(text, ..) => return scalar(text.into()),
            // Not followed, so a few lines cannot grow into gigabytes.
            Event::Alias(anchor) => return scalar(format!("*{anchor}").into()),
            Event::SequenceStart(..) => false,
            Event::MappingStart(..) => true,
            _ => return Ok(Err(start)),
        };
        let mut children = Vec::new();
        let close = loop {
            match self.node(depth + 1)? {
                Ok(child) => children.push(child),
                Err(close) => break close,
            }
        };
        let (opener, closer) = if is_map { ('{', '}') } else { ('[', ']') };
        let end = self.text[close..].find(closer).map_or(close, |offset| close + offset + 1);
        // A block list that is not indented is marked at its first item, which may itself open with a bracket.
        let is_flow = self.text[start..].starts_with(opener) && children.first().is_none_or(|it| it.start > start);
        let kind = if is_map {
            let mut children = children.into_iter();
            Kind::Map(std::iter::from_fn(|| children.next().zip(children.next())).collect())
        } else {
            Kind::List(children)
        };
        Ok(Ok(Node { start, end, is_flow, kind }))
    }
}

fn plain(text: String) -> Value {
    match Yaml::from_str(&text) {
        Yaml::Null => Value::Null,
        Yaml::Boolean(flag) => flag.into(),
        Yaml::Integer(number) => number.into(),
        _ => text.into(),
    }
}
