//! The parser's state, and the steps that every rule of the grammar uses.

use super::cursor::{Cursor, missing};
use super::here_documents::HereDocument;
use super::words::ends_word;
use super::{Error, Expansion, List, Parsed, Result, Word, zsh};

const KEYWORDS: [&str; 22] = [
    "if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done", "case", "in", "esac", "{",
    "}", "[[", "]]", "!", "time", "function", "coproc",
];
const LONGEST_KEYWORD: usize = "function".len();

/// Reads one script. Each substitution in it has a parser of its own.
pub struct Parser<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    /// These were announced on the current line, so their bodies start on the next.
    pub here_documents: Vec<HereDocument>,
    /// The bracket that ends this script, if it is a substitution.
    end: Option<&'static str>,
    /// What closes the innermost open block, to name if the text ends too soon.
    closer: Option<&'static str>,
    /// How many of the script's own chains are on lines that have been read to their end.
    pub on_whole_lines: usize,
}

/// Reads to the end of the text.
pub fn whole_script(cursor: &mut Cursor<'_>) -> Parsed {
    let (mut parser, mut script) = (Parser::new(cursor, None), Vec::new());
    let error = parser.script(&mut script).err();
    Parsed { script, error, on_whole_lines: parser.on_whole_lines, has_slip: false }
}

/// Reads through the bracket `end` of a substitution.
pub fn script(cursor: &mut Cursor<'_>, end: &'static str) -> Result<List> {
    let mut list = Vec::new();
    Parser::new(cursor, Some(end)).script(&mut list)?;
    Ok(list)
}

/// Reads the text from between backquotes.
pub fn backquoted(cursor: &mut Cursor<'_>) -> Result<Expansion> {
    let mut list = Vec::new();
    match Parser::new(cursor, None).script(&mut list) {
        Ok(()) => Ok(Expansion::Command(list)),
        Err(Error::Syntax(_)) => Ok(Expansion::Faulty(list)),
        Err(limit) => Err(limit),
    }
}

impl<'c, 'a> Parser<'c, 'a> {
    fn new(cursor: &'c mut Cursor<'a>, end: Option<&'static str>) -> Self {
        Self { cursor, here_documents: Vec::new(), end, closer: end, on_whole_lines: 0 }
    }

    fn script(&mut self, list: &mut List) -> Result<()> {
        self.add_chains(list)?;
        let has_ended = match self.end {
            Some(bracket) => self.cursor.eat(bracket),
            None => self.cursor.peek().is_none(),
        };
        if has_ended { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Reads a block one level deeper, from after its opener through `closer`.
    pub fn block<T>(&mut self, closer: &'static str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deeper(|parser| parser.enclosed(closer, read))
    }

    /// Reads something that nests.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.descend()?;
        let inside = read(self)?;
        self.cursor.ascend();
        Ok(inside)
    }

    /// Reads through `closer`, on the same level.
    pub fn enclosed<T>(&mut self, closer: &'static str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.closer.replace(closer);
        let inside = read(self)?;
        self.expect(closer)?;
        self.closer = outer;
        Ok(inside)
    }

    pub fn is_in_block(&self) -> bool {
        self.closer.is_some()
    }

    /// Skips blanks and a comment, but no line break.
    pub fn skip_space(&mut self) {
        self.cursor.skip_blanks();
        self.cursor.skip_comment();
    }

    /// Skips line breaks as well, and reads the here-documents that follow them.
    pub fn skip_lines(&mut self) -> Result<()> {
        self.skip_space();
        while self.cursor.eat("\n") {
            for document in self.here_documents.drain(..) {
                document.read_body(self.cursor, self.end == Some(")"))?;
            }
            self.skip_space();
        }
        Ok(())
    }

    /// The keyword that the next word spells. The caller knows whether a keyword can stand here.
    pub fn keyword(&self) -> Option<&'static str> {
        self.keyword_and_length().map(|(keyword, _)| keyword)
    }

    fn keyword_and_length(&self) -> Option<(&'static str, usize)> {
        let text = self.cursor.rest().as_bytes();
        if self.end == Some("}") && text.starts_with(b"}") {
            // The word around `${ …; }` may go on right after the brace.
            return Some(("}", 1));
        }
        let is_zsh = self.cursor.is_zsh();
        if is_zsh && text.starts_with(b"{") && !self.at_descriptor() {
            // Zsh needs no blank after it.
            return Some(("{", 1));
        }
        let mut letters = [0; LONGEST_KEYWORD];
        let (mut count, mut length) = (0, 0);
        loop {
            match text[length..] {
                [b'\\', b'\n', ..] => length += 2,
                [b'<' | b'>', b'(', ..] => return None,
                [byte, ..] if !ends_word(char::from(byte)) => {
                    *letters.get_mut(count)? = byte;
                    count += 1;
                    length += 1;
                }
                _ => break,
            }
        }
        let further = if is_zsh { &zsh::KEYWORDS[..] } else { &[] };
        let keyword = KEYWORDS.iter().chain(further).find(|keyword| keyword.as_bytes() == &letters[..count])?;
        Some((keyword, length))
    }

    pub fn eat_keyword(&mut self, wanted: &str) -> bool {
        self.skip_space();
        match self.keyword_and_length() {
            Some((keyword, length)) if keyword == wanted => {
                self.cursor.take(length);
                true
            }
            _ => false,
        }
    }

    /// Reads a keyword or a `)` that has to come next.
    pub fn expect(&mut self, wanted: &str) -> Result<()> {
        self.skip_space();
        let found = if wanted == ")" { self.cursor.eat(wanted) } else { self.eat_keyword(wanted) };
        if found { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Moves to a word that has to come next.
    pub fn expect_word(&mut self) -> Result<()> {
        self.skip_space();
        if !self.cursor.at_argument() || self.at_descriptor() {
            return Err(self.unexpected());
        }
        self.cursor.count_token()
    }

    /// Reads a word that has to come next, in a place where it cannot be an assignment.
    pub fn plain_word(&mut self) -> Result<Word> {
        self.expect_word()?;
        Ok(Word { parts: self.cursor.word_parts()?, is_assignment: false })
    }

    /// The error for whatever comes next.
    pub fn unexpected(&self) -> Error {
        match self.closer {
            Some(closer) if self.cursor.peek().is_none() => missing(closer),
            _ => self.cursor.unexpected(),
        }
    }
}
