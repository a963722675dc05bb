//! Cuts the text of `cmd` into words and operators.

use crate::shell::Result;
use crate::shell::limits::{MAX_DEPTH, MAX_WORDS, too_deep, too_many_words};

#[derive(Debug, PartialEq)]
pub enum Token {
    /// With its quotes, and without the carets that escape a letter.
    Word(String),
    /// What is in brackets.
    Group(Vec<Token>),
    Operator(&'static str),
    /// The stream, and `<`, `>` or `>>`.
    Redirect(u8, &'static str),
}

struct Reader<'a> {
    rest: &'a str,
    count: usize,
}

pub fn of(source: &str, depth: usize) -> Result<Vec<Token>> {
    Reader { rest: source, count: 0 }.tokens(depth, false)
}

impl Reader<'_> {
    fn eat(&mut self, marks: &[&'static str]) -> Option<&'static str> {
        let mark = marks.iter().find(|mark| self.rest.starts_with(**mark))?;
        self.rest = &self.rest[mark.len()..];
        Some(mark)
    }

    fn tokens(&mut self, depth: usize, is_in_group: bool) -> Result<Vec<Token>> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut tokens = Vec::new();
        loop {
            self.rest = self.rest.trim_start_matches(|letter: char| letter.is_whitespace() && letter != '\n');
            self.count += 1;
            if self.count > MAX_WORDS {
                return Err(too_many_words());
            }
            let starts_command = matches!(tokens.last(), None | Some(Token::Operator(_)));
            if self.rest.is_empty() || (is_in_group && self.eat(&[")"]).is_some()) {
                return Ok(tokens);
            } else if starts_command && self.is_at_remark() {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if let Some(operator) = self.eat(&["&&", "||", "&", "|", "\n"]) {
                tokens.push(Token::Operator(operator));
            } else if self.eat(&["(", "@("]).is_some() {
                tokens.push(Token::Group(self.tokens(depth + 1, true)?));
            } else if self.eat(&["2>&1", "1>&2", ">&2"]).is_none() {
                tokens.push(self.redirect().unwrap_or_else(|| Token::Word(self.word(is_in_group))));
            }
        }
    }

    fn is_at_remark(&self) -> bool {
        let rest = self.rest.strip_prefix('@').unwrap_or(self.rest);
        rest.starts_with(':') || rest.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("rem "))
    }

    fn redirect(&mut self) -> Option<Token> {
        let named =
            matches!(self.rest.as_bytes(), [b'0'..=b'9', b'>' | b'<', ..]).then(|| self.rest.as_bytes()[0] - b'0');
        self.rest = &self.rest[usize::from(named.is_some())..];
        let mark = self.eat(&[">>", ">", "<"])?;
        Some(Token::Redirect(named.unwrap_or(u8::from(mark != "<")), mark))
    }

    fn word(&mut self, is_in_group: bool) -> String {
        let (mut word, mut is_quoted) = (String::new(), false);
        let mut letters = self.rest.chars();
        while let Some(letter) = letters.clone().next() {
            let ends = letter.is_whitespace() || "&|<>".contains(letter) || (letter == ')' && is_in_group);
            if letter == '\n' || (ends && !is_quoted) {
                break;
            }
            letters.next();
            is_quoted ^= letter == '"';
            match letter {
                '^' if !is_quoted => word.extend(letters.find(|next| *next != '\r').filter(|next| *next != '\n')),
                _ => word.push(letter),
            }
        }
        self.rest = letters.as_str();
        word
    }
}
