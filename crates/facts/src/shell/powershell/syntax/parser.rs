//! What all parts of the parser share: blanks, comments, names and the limit on nesting.

use super::Result;
use crate::shell::syntax::{Cursor, missing};

/// PowerShell takes the dashes and quotes of a word processor for the plain ones.
pub const DASHES: [char; 4] = ['-', '\u{2013}', '\u{2014}', '\u{2015}'];
pub const SINGLE_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];
pub const DOUBLE_QUOTES: [char; 4] = ['"', '\u{201c}', '\u{201d}', '\u{201e}'];
pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
}

/// Whether the character ends a word that has no quotes.
pub fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || "{}();,|&\0".contains(letter)
}

pub fn is_quote(letter: char) -> bool {
    SINGLE_QUOTES.contains(&letter) || DOUBLE_QUOTES.contains(&letter)
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.descend()?;
        let parsed = parse(self)?;
        self.cursor.ascend();
        Ok(parsed)
    }

    pub fn rest(&self) -> &'a str {
        self.cursor.rest()
    }

    pub fn at(&self, letters: &[char]) -> bool {
        self.rest().starts_with(letters)
    }

    /// Skips comments too, but stays on the line.
    pub fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.cursor.take_until(|letter| !(letter.is_whitespace() || letter == '\0') || LINE_ENDS.contains(&letter));
            if self.cursor.eat("<#") {
                let length = self.rest().find("#>").ok_or_else(|| missing("#>"))?;
                self.cursor.take(length + 2);
            } else if self.at(&['#']) {
                self.cursor.take_until(|letter| LINE_ENDS.contains(&letter));
            } else if self.cursor.eat_any(&["`\r\n", "`\n", "`\r", "` ", "`\t"]).is_none() {
                return Ok(());
            }
        }
    }

    pub fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks()?;
        while self.cursor.eat_any(&["\n", "\r"]).is_some() {
            self.skip_blanks()?;
        }
        Ok(())
    }

    pub fn skip_separators(&mut self) -> Result<()> {
        self.skip_lines()?;
        while self.cursor.eat(";") {
            self.skip_lines()?;
        }
        Ok(())
    }

    /// Takes a mark that must come next, on this line or a later one.
    pub fn expect(&mut self, mark: &str) -> Result<()> {
        self.skip_lines()?;
        match self.cursor.eat(mark) {
            true => Ok(()),
            false if self.rest().is_empty() && matches!(mark, ")" | "]" | "}") => Err(missing(mark)),
            false => Err(self.cursor.unexpected()),
        }
    }

    /// The word that comes next, in lower case, if it has only letters and so may be a keyword.
    pub fn word_ahead(&self) -> String {
        let rest = self.rest();
        let length = rest.bytes().take(16).take_while(u8::is_ascii_alphabetic).count();
        let is_whole = rest[length..].chars().next().is_none_or(ends_word);
        if is_whole { rest[..length].to_ascii_lowercase() } else { String::new() }
    }

    /// Takes the keyword if it comes next, on this line or a later one.
    pub fn eat_keyword(&mut self, keyword: &str) -> Result<bool> {
        let start = self.cursor.at;
        self.skip_lines()?;
        let rest = self.rest();
        let is_next = rest.get(..keyword.len()).is_some_and(|word| word.eq_ignore_ascii_case(keyword))
            && !rest[keyword.len()..].starts_with(|letter| is_name_letter(letter) || letter == '-');
        self.cursor.at = if is_next { self.cursor.at + keyword.len() } else { start };
        Ok(is_next)
    }

    pub fn name(&mut self) -> Result<String> {
        match self.cursor.take_until(|letter| !is_name_letter(letter)) {
            "" => Err(self.cursor.unexpected()),
            name => Ok(name.to_lowercase()),
        }
    }

    pub fn is_at_statement_end(&self) -> bool {
        self.rest().is_empty() || self.at(&[';', '\n', '\r', ')', '}'])
    }

    /// Items with commas between them, up to and with the closing mark.
    pub fn separated<T>(&mut self, closer: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.nested(|parser| {
            let mut items = Vec::new();
            parser.skip_lines()?;
            if parser.cursor.eat(closer) {
                return Ok(items);
            }
            loop {
                items.push(item(parser)?);
                parser.skip_lines()?;
                if !parser.cursor.eat(",") {
                    return parser.expect(closer).map(|()| items);
                }
                parser.skip_lines()?;
            }
        })
    }
}
