//! A position in shell text, and the limits on reading it.

use std::cell::Cell;

use super::super::limits::{MAX_DEPTH, MAX_WORDS, too_deep, too_many_words};
use super::super::text::Text;
use super::{Dialect, Error, Part, Result};

/// Where text is parsed a second time, as for `bash -c "rm $x"`, each open piece of it is a hole. A character of
/// Unicode's last private plane marks its place.
const FIRST_HOLE: u32 = 0x10_0000;

pub fn hole_mark(index: usize) -> Result<char> {
    let mark = u32::try_from(index).ok().and_then(|index| char::from_u32(FIRST_HOLE + index));
    mark.ok_or_else(|| Error::Limit("a script in the command has too many unknown parts".into()))
}

pub fn hole_index(mark: char) -> Option<usize> {
    u32::from(mark).checked_sub(FIRST_HOLE).map(|index| index as usize)
}

pub fn missing(closer: &str) -> Error {
    Error::Syntax(format!(": a closing {closer} is missing"))
}

/// What all the cursors on one text have in common.
#[derive(Default)]
pub struct Shared {
    pub dialect: Dialect,
    pub tokens: Cell<usize>,
    pub has_slip: Cell<bool>,
}

pub struct Cursor<'a> {
    source: &'a str,
    holes: &'a [Text],
    shared: &'a Shared,
    pub at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, holes: &'a [Text], depth: usize, shared: &'a Shared) -> Self {
        Self { source, holes, shared, at: 0, depth }
    }

    /// A cursor on text that was cut out of this one's, under the same limits.
    pub fn over<'b>(&self, source: &'b str) -> Cursor<'b>
    where
        'a: 'b,
    {
        Cursor::new(source, self.holes, self.depth, self.shared)
    }

    pub fn dialect(&self) -> Dialect {
        self.shared.dialect
    }

    pub fn is_zsh(&self) -> bool {
        self.dialect() == Dialect::Zsh
    }

    pub fn note_slip(&self, is_slip: bool) {
        self.shared.has_slip.set(self.shared.has_slip.get() || is_slip);
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.source[start..self.at]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        self.at += bytes;
        self.since(self.at - bytes)
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.peek().map_or(0, char::len_utf8))
    }

    pub fn take_until(&mut self, stop: impl FnMut(char) -> bool) -> &'a str {
        self.take(self.rest().find(stop).unwrap_or(self.rest().len()))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    pub fn close(&mut self, closer: &str) -> Result<()> {
        if self.eat(closer) { Ok(()) } else { Err(missing(closer)) }
    }

    pub fn skip_blanks(&mut self) {
        while self.eat_any(&[" ", "\t", "\r", "\\\n"]).is_some() {}
    }

    pub fn skip_comment(&mut self) {
        if self.peek() == Some('#') {
            self.take_until(|c| c == '\n');
        }
    }

    pub fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Error::Limit(too_deep())) } else { Ok(()) }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn count_token(&self) -> Result<()> {
        let tokens = &self.shared.tokens;
        tokens.set(tokens.get() + 1);
        if tokens.get() > MAX_WORDS { Err(Error::Limit(too_many_words())) } else { Ok(()) }
    }

    /// The error for whatever comes next.
    pub fn unexpected(&self) -> Error {
        let (before, after) = self.source.split_at(self.at);
        let near: String = after.chars().take_while(|c| !c.is_control()).take(30).collect();
        let line = before.matches('\n').count() + 1;
        if near.is_empty() {
            Error::Syntax(format!(" at the end of line {line}"))
        } else {
            Error::Syntax(format!(" in line {line} near `{near}`"))
        }
    }

    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// Adds plain text to a word, and puts back what its holes stand for.
    pub fn push_text(&self, parts: &mut Vec<Part>, mut text: &str, quoted: bool) {
        let hole = |(at, mark): (usize, char)| Some((at, mark, self.holes.get(hole_index(mark)?)?));
        while self.has_holes()
            && let Some((at, mark, open)) = text.char_indices().find_map(hole)
        {
            push_run(parts, &text[..at], quoted);
            parts.push(Part::Open(open.clone()));
            text = &text[at + mark.len_utf8()..];
        }
        push_run(parts, text, quoted);
    }
}

fn push_run(parts: &mut Vec<Part>, run: &str, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(text)), true) | (Some(Part::Bare(text)), false) => text.push_str(run),
        (_, true) => parts.push(Part::Quoted(run.to_owned())),
        (_, false) if run.is_empty() => {}
        (_, false) => parts.push(Part::Bare(run.to_owned())),
    }
}
