//! How each command stands in the call's text. The host's facts do not tell whether a command's output is captured,
//! which stream a redirection takes, or that `${KEY:-unset}` may print more than its default.
//!
//! This only cuts the text into pieces. A command that cannot be found among them counts as one whose output is shown.

use common::words::listed;
use tenter_sdk::prelude::*;

/// Scripts in quotes are followed this deep.
const MAX_DEPTH: usize = 3;
/// Each command is compared with each piece, so with more pieces than this none is found.
const MAX_PIECES: usize = 500;

/// One simple command.
#[derive(Clone, Default)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// The same without what is in quotes or in a substitution.
    bare: String,
    /// It is in a substitution.
    pub captured: bool,
    /// Its standard output goes to a file.
    pub redirected: bool,
    /// It follows a `|`.
    pub piped: bool,
    /// It is in quotes or a here-document, and so is a command only if a wrapper runs that text.
    quoted: bool,
}

pub struct Written<'a> {
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Written<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut written = Self { pieces: Vec::new() };
        written.script(text, None, &Piece::default(), 0);
        if written.pieces.len() > MAX_PIECES {
            written.pieces.retain(|piece| !piece.quoted);
        }
        written
    }

    /// The pieces that name the program and have the most of its words.
    pub fn of(&self, command: &Command) -> Vec<&Piece<'a>> {
        let is_wrapped = !command.wrappers.is_empty();
        let names_it = |piece: &&Piece| words(&piece.bare).any(|word| path::file_name(word) == command.program());
        let candidates = self.searched().iter().filter(|piece| is_wrapped || !piece.quoted).filter(names_it);
        let score = |piece: &Piece| command.argv.iter().filter(|word| piece.text.contains(&word.text)).count();
        let scored = Vec::from_iter(candidates.map(|piece| ((score(piece), piece.quoted), piece)));
        let best = scored.iter().map(|(score, _)| *score).max();
        scored.into_iter().filter(|(score, _)| Some(*score) == best).map(|(_, piece)| piece).collect()
    }

    /// Whether the call gives the variable a value of its own.
    pub fn sets(&self, name: &str) -> bool {
        self.searched().iter().any(|piece| {
            let mut words =
                piece.text.split_whitespace().skip_while(|word| listed("do then while export local IFS=*", word));
            match words.next() {
                Some("for") => words.next() == Some(name),
                Some("read") => words.any(|word| word == name),
                Some(first) => first.split_once('=').is_some_and(|(own, value)| own == name && !value.contains(name)),
                None => false,
            }
        })
    }

    fn searched(&self) -> &[Piece<'a>] {
        if self.pieces.len() > MAX_PIECES { &[] } else { &self.pieces }
    }

    /// Cuts up to `closer`, and returns the length. `outer` tells where the script's output goes.
    fn script(&mut self, text: &'a str, closer: Option<u8>, outer: &Piece<'a>, depth: usize) -> usize {
        let bytes = text.as_bytes();
        let (mut at, mut start, mut piece) = (0, 0, outer.clone());
        // Where each open group's pieces start, and where those start that a redirection here applies to.
        let (mut groups, mut first) = (Vec::new(), self.pieces.len());
        let (mut in_quotes, mut document_end) = (None, None);
        while at < bytes.len() {
            let (byte, next) = (bytes[at], bytes.get(at + 1).copied());
            let before = at.checked_sub(1).map_or(b' ', |at| bytes[at]);
            let opens = (byte == b'$' || (byte == b'<' && in_quotes.is_none())) && next == Some(b'(');
            match byte {
                b'\\' => at += 1,
                _ if Some(byte) == closer && in_quotes.is_none() && (groups.is_empty() || byte == b'`') => break,
                _ if (opens || byte == b'`') && depth < 4 * MAX_DEPTH => {
                    at += if opens { 2 } else { 1 };
                    let inner = Piece { captured: true, quoted: outer.quoted, ..Piece::default() };
                    at += self.script(&text[at..], Some(if opens { b')' } else { b'`' }), &inner, depth + 1);
                }
                b'"' => match in_quotes.take() {
                    Some(from) => self.quoted(&text[from..at], outer, depth),
                    None => in_quotes = Some(at + 1),
                },
                _ if in_quotes.is_some() => {}
                b'\'' => {
                    let inside = text[at + 1..].split('\'').next().unwrap_or_default();
                    self.quoted(inside, outer, depth);
                    at += inside.len() + 1;
                }
                b'#' if before.is_ascii_whitespace() => at += text[at..].find('\n').unwrap_or(text.len() - at) - 1,
                b'<' if next == Some(b'<') && before != b'<' && bytes.get(at + 2) != Some(&b'<') => {
                    document_end = words(text[at + 2..].trim_start_matches('-')).next();
                }
                b'>' => {
                    piece.redirected |= !matches!(before, b'2' | b'>') && !matches!(next, Some(b'&' | b'('));
                    piece.bare.push(' ');
                }
                b'&' if before == b'>' || next == Some(b'>') => {}
                b';' | b'&' | b'|' | b'\n' | b'(' | b')' => {
                    self.end(Piece { text: &text[start..at], ..piece }, first, &mut groups);
                    first = self.pieces.len();
                    match byte {
                        b'(' => groups.push(first),
                        b')' => first = groups.pop().unwrap_or(first),
                        b'\n' => {
                            at += document_end.take().map_or(0, |end| self.document(&text[at + 1..], end, outer, depth))
                        }
                        _ => {}
                    }
                    piece = Piece { piped: byte == b'|' && before != b'|', ..outer.clone() };
                    start = at + 1;
                }
                _ => piece.bare.push(char::from(byte)),
            }
            at += 1;
        }
        let end = at.min(text.len());
        self.end(Piece { text: text.get(start..end).unwrap_or_default(), ..piece }, first, &mut groups);
        end
    }

    /// A redirection holds for the pieces from `first` on, and after the end of a group for all that is in it.
    fn end(&mut self, piece: Piece<'a>, mut first: usize, groups: &mut Vec<usize>) {
        for word in piece.text.split_whitespace().take_while(|word| listed("{ } do done if then else fi", word)) {
            match word {
                "{" | "do" | "if" => groups.push(first),
                "}" | "done" | "fi" => first = groups.pop().unwrap_or(first),
                _ => {}
            }
        }
        if piece.redirected {
            self.pieces[first..].iter_mut().for_each(|piece| piece.redirected = true);
        }
        self.pieces.push(piece);
    }

    fn quoted(&mut self, text: &'a str, outer: &Piece<'a>, depth: usize) {
        if depth < MAX_DEPTH && text.contains(' ') {
            self.script(text, None, &Piece { quoted: true, ..outer.clone() }, depth + 1);
        }
    }

    /// Returns the length of a here-document, with the line that ends it.
    fn document(&mut self, text: &'a str, end: &str, outer: &Piece<'a>, depth: usize) -> usize {
        let length: usize = text.split_inclusive('\n').take_while(|line| line.trim() != end).map(str::len).sum();
        self.quoted(&text[..length], outer, depth);
        length
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || "\"'<>;|&".contains(letter)).filter(|word| !word.is_empty())
}
