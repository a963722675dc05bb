//! Text of which only some may be known: an argument, a variable's value, or what a command prints.

use std::rc::Rc;

use super::Result;
use super::limits::{MAX_WORDS, too_many_words};
use crate::Word;
use crate::programs::words::WILDCARDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Literal,
    /// Stands for the names of the files that it matches.
    Pattern,
    /// Known only when it runs, and kept as it was written.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub pieces: Vec<Piece>,
    /// The commands whose output it holds.
    pub from: Rc<Vec<u32>>,
    /// There is more than the pieces, and nothing is known of it.
    pub partial: bool,
    /// The pieces describe the paths that a program lists, and are not its very words.
    pub listing: bool,
}

impl Text {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { pieces: if text.is_empty() { Vec::new() } else { vec![Piece { kind, text }] }, ..Self::default() }
    }

    pub fn literal(text: impl Into<String>) -> Self {
        Self::new(Kind::Literal, text)
    }

    /// What an edit has left of known text. A pattern stays one as long as it has a wildcard.
    pub fn edited(text: &str, was_pattern: bool) -> Self {
        Self::new(if was_pattern && text.contains(WILDCARDS) { Kind::Pattern } else { Kind::Literal }, text)
    }

    /// Text of which nothing is known.
    pub fn opaque() -> Self {
        Self { partial: true, ..Self::default() }
    }

    pub fn joined(texts: &[Self], separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.iter().enumerate() {
            joined.push(Kind::Literal, if index == 0 { "" } else { separator });
            joined.append(text);
        }
        joined
    }

    /// The same text, counted as coming from the commands that `source` comes from.
    pub fn fed_by(self, source: &Self) -> Self {
        Self { from: source.from.clone(), ..self }
    }

    /// The same text, counted as the output of this command alone.
    pub fn printed_by(self, command: u32) -> Self {
        Self { from: Rc::new(vec![command]), ..self }
    }

    pub fn push(&mut self, kind: Kind, text: &str) {
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == Kind::Literal && kind == Kind::Literal => last.text.push_str(text),
            _ => self.pieces.push(Piece { kind, text: text.to_owned() }),
        }
    }

    pub fn append(&mut self, other: &Self) {
        for piece in &other.pieces {
            self.push(piece.kind, &piece.text);
        }
        self.add_sources(other);
        self.partial |= other.partial;
        self.listing |= other.listing;
    }

    pub fn add_sources(&mut self, other: &Self) {
        if self.from.is_empty() {
            self.from = other.from.clone();
        } else if !other.from.is_empty() && !Rc::ptr_eq(&self.from, &other.from) {
            Rc::make_mut(&mut self.from).extend(other.from.iter());
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.pieces.iter().any(|piece| piece.kind == kind)
    }

    /// Whether none of it is missing or unknown. It may hold patterns.
    pub fn is_complete(&self) -> bool {
        !self.partial && !self.has(Kind::Unknown)
    }

    /// Whether more than blanks is known of it.
    pub fn has_known_text(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind != Kind::Unknown && !piece.text.trim().is_empty())
    }

    /// The whole text, if all of it is literal.
    pub fn known(&self) -> Option<&str> {
        (!self.partial && self.pieces.iter().all(|piece| piece.kind == Kind::Literal)).then(|| self.head())
    }

    /// The start of the text, up to anything unknown. Enough to tell an option by.
    pub fn head(&self) -> &str {
        self.pieces.first().filter(|piece| piece.kind != Kind::Unknown).map_or("", |piece| &piece.text)
    }

    pub fn written(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect()
    }

    /// What a reader of this output is known to get.
    pub fn content(&self) -> Option<String> {
        let nothing_known = self.listing || (self.partial && self.pieces.is_empty());
        (!nothing_known).then(|| self.written())
    }

    pub fn word(&self) -> Word {
        Word { text: self.written(), literal: self.is_complete(), glob: self.has(Kind::Pattern) }
    }

    /// About how many bytes a copy takes.
    pub fn size(&self) -> usize {
        32 + self.from.len() + self.pieces.iter().map(|piece| piece.text.len() + 8).sum::<usize>()
    }

    /// Without its first bytes.
    pub fn skip(&self, mut bytes: usize) -> Self {
        let mut rest = self.clone();
        for piece in &mut rest.pieces {
            let skipped = bytes.min(piece.text.len());
            piece.text.drain(..skipped);
            bytes -= skipped;
        }
        rest.pieces.retain(|piece| !piece.text.is_empty());
        rest
    }

    pub fn trim_final_newlines(&mut self) {
        if let Some(last) = self.pieces.last_mut() {
            last.text.truncate(last.text.trim_end_matches('\n').len());
            self.pieces.pop_if(|last| last.text.is_empty());
        }
    }

    /// Cuts it at each separator in its literal pieces, and leaves out what is empty.
    pub fn split(&self, separators: &str) -> Result<Vec<Self>> {
        let empty = || Self::default().fed_by(self);
        let (mut items, mut item) = (Vec::new(), empty());
        for Piece { kind, text } in &self.pieces {
            for (index, run) in text.split(|c| *kind == Kind::Literal && separators.contains(c)).enumerate() {
                if index > 0 && !item.pieces.is_empty() {
                    items.push(std::mem::replace(&mut item, empty()));
                }
                if items.len() > MAX_WORDS {
                    return Err(too_many_words());
                }
                item.push(*kind, run);
            }
        }
        items.extend((!item.pieces.is_empty()).then_some(item));
        Ok(items)
    }

    /// Its lines, if all are accounted for.
    pub fn lines(&self) -> Result<Option<Vec<Self>>> {
        if self.partial { Ok(None) } else { self.split("\n\0").map(Some) }
    }

    pub fn replace(&self, placeholder: &str, with: &Self) -> Self {
        let mut replaced = Self::default().fed_by(self);
        for Piece { kind, text } in &self.pieces {
            for (index, run) in text.split(placeholder).enumerate() {
                if index > 0 {
                    replaced.append(with);
                }
                replaced.push(*kind, run);
            }
        }
        replaced
    }
}

impl From<&Word> for Text {
    /// A word does not say which of its parts are open. It may be a whole script, as in `find -exec sh -c 'rm {}'`,
    /// so only the runs that look open are taken to be.
    fn from(word: &Word) -> Self {
        let mut text = Self::default();
        let is_boundary = |c: char| c.is_whitespace() || "\"';".contains(c);
        for chunk in word.text.split_inclusive(is_boundary) {
            let run = chunk.trim_end_matches(is_boundary);
            let kind = match run {
                _ if !word.literal && run.contains(['$', '`']) => Kind::Unknown,
                _ if word.glob && run.contains('*') => Kind::Pattern,
                _ => Kind::Literal,
            };
            text.push(kind, run);
            text.push(Kind::Literal, &chunk[run.len()..]);
        }
        match word {
            Word { literal: false, .. } if !text.has(Kind::Unknown) => Self::new(Kind::Unknown, &word.text),
            Word { literal: true, glob: true, .. } if !text.has(Kind::Pattern) => Self::new(Kind::Pattern, &word.text),
            _ => text,
        }
    }
}
