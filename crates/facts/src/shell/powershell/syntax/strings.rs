//! Text in quotes, here-strings, and words without quotes.

use super::parser::{DOUBLE_QUOTES, LINE_ENDS, Parser, SINGLE_QUOTES, ends_word, is_name_letter, is_quote};
use super::{Expression, Result};
use crate::shell::syntax::missing;

const ESCAPES: [(&str, &str); 9] = [
    ("0", "\0"),
    ("a", "\x07"),
    ("b", "\x08"),
    ("e", "\x1b"),
    ("f", "\x0c"),
    ("n", "\n"),
    ("r", "\r"),
    ("t", "\t"),
    ("v", "\x0b"),
];

#[derive(Default)]
struct Parts(Vec<Expression>);

impl Parts {
    fn push(&mut self, run: &str) {
        match self.0.last_mut() {
            Some(Expression::Text(text)) => text.push_str(run),
            _ if run.is_empty() => {}
            _ => self.0.push(Expression::Text(run.to_owned())),
        }
    }

    fn finish(mut self) -> Expression {
        match self.0[..] {
            [] => Expression::Text(String::new()),
            [Expression::Text(_)] => self.0.remove(0),
            _ => Expression::Template(self.0),
        }
    }
}

impl Parser<'_> {
    pub fn string(&mut self) -> Result<Expression> {
        let mut parts = Parts::default();
        self.quoted(&mut parts)?;
        Ok(parts.finish())
    }

    fn quoted(&mut self, parts: &mut Parts) -> Result<()> {
        let expands = self.at(&DOUBLE_QUOTES);
        let quotes = if expands { &DOUBLE_QUOTES[..] } else { &SINGLE_QUOTES };
        self.cursor.take_char();
        loop {
            parts.push(self.cursor.take_until(|it| quotes.contains(&it) || (expands && "$`".contains(it))));
            if self.rest().is_empty() {
                return Err(missing(&quotes[0].to_string()));
            } else if self.at(quotes) {
                self.cursor.take_char();
                // A quote that is doubled stands for itself.
                if !self.at(quotes) {
                    return Ok(());
                }
                parts.push(self.cursor.take_char());
            } else {
                self.expansion(parts)?;
            }
        }
    }

    pub fn here_string(&mut self) -> Result<Expression> {
        let Some(opener) = self.cursor.eat_any(&["@\"", "@'"]) else { return Err(self.cursor.unexpected()) };
        let (expands, closer) = if opener == "@'" { (false, "'@") } else { (true, "\"@") };
        self.cursor.take_until(|letter| letter != ' ' && letter != '\t');
        if self.cursor.eat_any(&["\r\n", "\n", "\r"]).is_none() {
            return Err(self.cursor.unexpected());
        }
        let mut parts = Parts::default();
        if self.cursor.eat(closer) {
            return Ok(parts.finish());
        }
        loop {
            parts.push(self.cursor.take_until(|it| LINE_ENDS.contains(&it) || (expands && "$`".contains(it))));
            match self.cursor.eat_any(&["\r\n", "\n", "\r"]) {
                Some(_) if self.cursor.eat(closer) => return Ok(parts.finish()),
                Some(line_end) => parts.push(line_end),
                None if self.rest().is_empty() => return Err(missing(closer)),
                None => self.expansion(&mut parts)?,
            }
        }
    }

    pub fn bare_word(&mut self) -> Result<Expression> {
        let mut parts = Parts::default();
        loop {
            parts.push(self.cursor.take_until(|it| ends_word(it) || is_quote(it) || "$`".contains(it)));
            match self.cursor.peek() {
                Some('$' | '`') => self.expansion(&mut parts)?,
                Some(letter) if is_quote(letter) => self.quoted(&mut parts)?,
                _ => return Ok(parts.finish()),
            }
        }
    }

    /// What a `$` or a backtick starts.
    fn expansion(&mut self, parts: &mut Parts) -> Result<()> {
        if self.cursor.take_char() == "`" {
            self.escape(parts);
        } else if self.cursor.eat("(") {
            self.cursor.count_token()?;
            parts.0.push(self.group()?);
        } else if self.rest().starts_with(|letter| is_name_letter(letter) || "{$?^".contains(letter)) {
            self.cursor.count_token()?;
            parts.0.push(Expression::Variable(self.variable_name()?));
        } else {
            parts.push("$");
        }
        Ok(())
    }

    fn escape(&mut self, parts: &mut Parts) {
        let digits =
            self.rest().strip_prefix("u{").and_then(|rest| rest[..rest.floor_char_boundary(7)].split_once('}'));
        if let Some((digits, _)) = digits
            && let Some(letter) = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32)
        {
            self.cursor.take(digits.len() + 3);
            return parts.push(&letter.to_string());
        }
        let letter = self.cursor.take_char();
        parts.push(ESCAPES.iter().find(|(name, _)| *name == letter).map_or(letter, |(_, meaning)| meaning));
    }
}
