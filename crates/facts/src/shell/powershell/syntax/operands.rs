//! What operators act on: values in their brackets or quotes, variables, numbers, and the members of each.

use std::rc::Rc;

use super::parser::{Parser, is_name_letter, is_quote};
use super::{Expression, Result, Statement, Step};
use crate::shell::syntax::missing;

const NUMBER_TYPES: [&str; 10] = ["ul", "us", "uy", "d", "l", "n", "s", "u", "y", ""];
const MULTIPLIERS: [&str; 6] = ["kb", "mb", "gb", "tb", "pb", ""];
/// So much of a group's text is kept, to stand for its value.
const WRITTEN_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Expression,
    /// Among a command's arguments, a blank always ends the value.
    Argument,
}

/// Zero if the text starts with no number, as `7z` does not.
pub fn number_length(text: &str) -> usize {
    let digits = |from: usize, radix| from + text[from..].chars().take_while(|it| it.is_digit(radix)).count();
    let has = |at: usize, mark: &str| text.get(at..at + mark.len()).is_some_and(|it| it.eq_ignore_ascii_case(mark));
    let mut length = if has(0, "0x") || has(0, "0b") { digits(2, 16) } else { digits(0, 10) };
    if has(length, ".") && digits(length + 1, 10) > length + 1 {
        length = digits(length + 1, 10);
    }
    if length == 0 {
        return 0;
    }
    if let Some(mark) = ["e+", "e-", "e"].into_iter().find(|mark| has(length, mark))
        && digits(length + mark.len(), 10) > length + mark.len()
    {
        length = digits(length + mark.len(), 10);
    }
    for suffixes in [&NUMBER_TYPES[..], &MULTIPLIERS] {
        length += suffixes.iter().find(|suffix| has(length, suffix)).map_or(0, |suffix| suffix.len());
    }
    let goes_on =
        text[length..].starts_with(|it| is_name_letter(it) || it == '\\') || (has(length, ".") && !has(length, ".."));
    if goes_on { 0 } else { length }
}

impl Parser<'_> {
    pub fn operand(&mut self, mode: Mode) -> Result<Expression> {
        let base = self.plain_operand()?;
        self.members(base, mode)
    }

    fn plain_operand(&mut self) -> Result<Expression> {
        if self.cursor.eat("$(") {
            return self.group();
        }
        if self.cursor.eat("@(") {
            return Ok(Expression::List(vec![self.group()?]));
        }
        if self.cursor.eat("@{") {
            return self.entries(Self::table_entry).map(Expression::Table);
        }
        let start = self.cursor.at;
        match self.cursor.peek() {
            Some('(') => {
                let inside = self.condition()?;
                Ok(Expression::Group(vec![inside], self.written_since(start + 1)))
            }
            Some('{') => Ok(Expression::Block(Rc::new(self.braces()?))),
            Some('$') => {
                self.cursor.take(1);
                self.variable_name().map(Expression::Variable)
            }
            Some('@') => self.here_string(),
            Some(quote) if is_quote(quote) => self.string(),
            _ => match number_length(self.rest()) {
                0 => Err(self.cursor.unexpected()),
                length => Ok(Expression::Number(self.cursor.take(length).into())),
            },
        }
    }

    /// What follows `$(` or `@(`.
    pub fn group(&mut self) -> Result<Expression> {
        let start = self.cursor.at;
        let body = self.nested(|parser| parser.body(Some(")")))?;
        Ok(Expression::Group(body.statements, self.written_since(start)))
    }

    /// Without the closing bracket.
    fn written_since(&self, start: usize) -> String {
        let text = self.cursor.since(start);
        text[..text.floor_char_boundary(WRITTEN_BYTES.min(text.len() - 1))].trim().to_owned()
    }

    fn table_entry(&mut self) -> Result<(Expression, Statement)> {
        let is_bare = self.rest().starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
        let key = if is_bare { Expression::Text(self.name()?) } else { self.unary()? };
        self.expect("=")?;
        self.skip_lines()?;
        Ok((key, self.statement()?))
    }

    /// What follows `$`, with its scope or drive, as in `env:path`.
    pub fn variable_name(&mut self) -> Result<String> {
        if self.cursor.eat("{") {
            let name = self.cursor.take_until(|letter| letter == '}');
            return if self.cursor.eat("}") { Ok(name.to_lowercase()) } else { Err(missing("}")) };
        }
        if let Some(special) = self.cursor.eat_any(&["$", "?", "^"]) {
            return Ok(special.into());
        }
        self.cursor.eat(":");
        let start = self.cursor.at;
        loop {
            if self.cursor.take_until(|letter| !is_name_letter(letter) && letter != '?').is_empty() {
                return Err(self.cursor.unexpected());
            }
            if self.rest().starts_with("::") || !self.cursor.eat(":") {
                return Ok(self.cursor.since(start).to_lowercase());
            }
        }
    }

    pub fn members(&mut self, base: Expression, mode: Mode) -> Result<Expression> {
        let mut steps = Vec::new();
        loop {
            if self.cursor.eat_any(&["[", "?["]).is_some() {
                self.skip_lines()?;
                steps.push(Step::Index(self.nested(Self::expression)?));
                self.expect("]")?;
            } else if self.eat_member_mark(mode) {
                self.skip_lines()?;
                steps.push(self.member_step()?);
            } else {
                return Ok(if steps.is_empty() { base } else { Expression::Access(Box::new(base), steps) });
            }
            self.cursor.count_token()?;
        }
    }

    fn eat_member_mark(&mut self, mode: Mode) -> bool {
        let rest = self.rest();
        let Some(after) = [".", "?.", "::"].into_iter().find_map(|mark| rest.strip_prefix(mark)) else { return false };
        let has_name = after.starts_with(|letter| is_name_letter(letter) || "$(\"'".contains(letter))
            || (mode == Mode::Expression && after.starts_with(char::is_whitespace));
        if has_name {
            self.cursor.take(rest.len() - after.len());
        }
        has_name
    }

    fn member_step(&mut self) -> Result<Step> {
        let is_bare = self.rest().starts_with(is_name_letter);
        let name = if is_bare { Expression::Text(self.name()?) } else { self.plain_operand()? };
        if self.cursor.eat("(") {
            return Ok(Step::Method(name, self.separated(")", Self::expression_without_commas)?));
        }
        // As in `.Where{ … }`.
        if self.at(&['{']) {
            return Ok(Step::Method(name, vec![self.plain_operand()?]));
        }
        Ok(Step::Property(name))
    }
}
