//! Reads one word: its quotes, escapes and tilde, and whether it is an assignment.

use super::cursor::{Cursor, missing};
use super::{Part, Result, Word, escapes, name_length, zsh};

/// Where a word stands in a simple command, which decides the forms of assignment that it can have.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Only assignments and redirections come before it.
    Start,
    /// It is an argument of `declare` or its kin, so it may assign an array.
    Declaration,
    Argument,
}

pub fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

fn starts_quoting(c: char) -> bool {
    matches!(c, '\\' | '\'' | '"' | '$' | '`')
}

impl Cursor<'_> {
    pub fn at_word(&self) -> bool {
        match self.peek() {
            Some('}') if self.is_zsh() => !self.at_closing_brace(),
            Some('<') if self.is_zsh() && zsh::range_length(self.rest()).is_some() => true,
            next => next.is_some_and(|c| !ends_word(c)) || self.at_process_substitution(),
        }
    }

    pub fn at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    pub fn word(&mut self, position: Position) -> Result<Word> {
        if let Some(length) = assignment_length(self.rest()) {
            let mut parts = vec![Part::Bare(self.take(length).to_owned())];
            if position != Position::Argument && self.eat("(") {
                parts.push(Part::Array(self.elements()?.into()));
            } else if self.is_zsh() && position != Position::Argument {
                let start = Vec::from_iter(self.tilde());
                parts.extend(self.rest_of_zsh_word(start, true)?);
            } else {
                parts.extend(self.word_parts()?);
            }
            return Ok(Word { parts, is_assignment: true });
        }
        let parts = if position == Position::Start && opens_subscript(self.rest()) {
            let mut start = vec![Part::Bare(self.take(name_length(self.rest()) + 1).to_owned())];
            self.add_bracketed(&mut start)?;
            self.rest_of_word(start, false)?
        } else {
            self.word_parts()?
        };
        Ok(Word { is_assignment: assigns_element(&parts), parts })
    }

    pub fn word_parts(&mut self) -> Result<Vec<Part>> {
        let start = Vec::from_iter(self.tilde());
        self.rest_of_word(start, false)
    }

    /// Reads the word after `=~`, in which brackets and `|` are ordinary characters.
    pub fn regular_expression(&mut self) -> Result<Vec<Part>> {
        self.count_token()?;
        self.rest_of_word(Vec::new(), true)
    }

    /// Reads through the `]` of `name[…]` or `$[…]`. Blanks and round brackets before it do not end the word.
    pub fn add_bracketed(&mut self, parts: &mut Vec<Part>) -> Result<()> {
        let is_special = |c| matches!(c, '[' | ']' | ';' | '&' | '|' | '\n');
        let mut brackets = 1_usize;
        while brackets > 0 {
            match self.peek() {
                Some(c @ ('[' | ']')) => {
                    brackets = if c == '[' { brackets + 1 } else { brackets - 1 };
                    self.bare_char(parts);
                }
                Some(c) if !is_special(c) => self.unquoted_part(parts, is_special)?,
                // Bash reads on past a separator, but other shells start a command there, which must not be hidden.
                _ => return Err(missing("]")),
            }
        }
        Ok(())
    }

    fn rest_of_word(&mut self, mut parts: Vec<Part>, is_regex: bool) -> Result<Vec<Part>> {
        if self.is_zsh() && !is_regex {
            return self.rest_of_zsh_word(parts, false);
        }
        // Within the brackets of an extended pattern, such as `!(a|b)`, nothing ends the word.
        let mut brackets = 0_usize;
        while let Some(c) = self.peek() {
            let after_pattern_sign =
                matches!(parts.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']));
            match c {
                _ if self.at_process_substitution() => parts.push(self.process_substitution()?),
                '|' if is_regex => self.bare_char(&mut parts),
                '(' if brackets > 0 || after_pattern_sign || is_regex => {
                    brackets += 1;
                    self.bare_char(&mut parts);
                }
                _ if ends_word(c) && brackets == 0 => break,
                _ if ends_word(c) => {
                    brackets -= usize::from(c == ')');
                    self.bare_char(&mut parts);
                }
                _ => self.unquoted_part(&mut parts, ends_word)?,
            }
        }
        if brackets > 0 {
            self.close(")")?;
        }
        Ok(parts)
    }

    /// The word after the operator in `${name:-word}`, up to one of `ends`.
    pub fn operand(&mut self, ends: &[char], quoted: bool) -> Result<Vec<Part>> {
        let mut parts = if quoted { Vec::new() } else { Vec::from_iter(self.tilde()) };
        while self.peek().is_some_and(|c| !ends.contains(&c)) {
            if quoted && self.eat("'") {
                // Within double quotes, single ones hide the closing brace but stop no substitution.
                let inside = self.take_until(|c| c == '\'');
                parts.extend(self.over(inside).expanding_text(None)?);
                self.close("'")?;
            } else {
                self.unquoted_part(&mut parts, |c| ends.contains(&c))?;
            }
        }
        Ok(parts)
    }

    /// The inside of double quotes or, with no `end`, of a here-document.
    pub fn expanding_text(&mut self, end: Option<char>) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        self.add_expanding_text(&mut parts, end)?;
        Ok(parts)
    }

    /// After an error, `parts` holds those that came before it.
    pub fn add_expanding_text(&mut self, parts: &mut Vec<Part>, end: Option<char>) -> Result<()> {
        while let Some(c) = self.peek()
            && Some(c) != end
        {
            let text = match c {
                '$' | '`' => {
                    self.expansion(parts, true)?;
                    continue;
                }
                '\\' if self.eat("\\\n") => continue,
                '\\' => {
                    let backslash = self.take(1);
                    let escapes = self.peek().is_some_and(|c| matches!(c, '$' | '`' | '\\') || Some(c) == end);
                    if escapes { self.take_char() } else { backslash }
                }
                _ => self.take_until(|c| matches!(c, '$' | '`' | '\\') || Some(c) == end),
            };
            self.push_text(parts, text, true);
        }
        Ok(())
    }

    pub fn bare_char(&mut self, parts: &mut Vec<Part>) {
        let text = self.take_char();
        self.push_text(parts, text, false);
    }

    pub fn unquoted_part(&mut self, parts: &mut Vec<Part>, ends: impl Fn(char) -> bool) -> Result<()> {
        match self.eat_any(&["\\\n", "\\", "'", "$'", "\"", "$\""]) {
            Some("\\\n") => {}
            Some("\\") => {
                let escaped = self.take_char();
                self.push_text(parts, escaped, true);
            }
            Some("'") => {
                let inside = self.take_until(|c| c == '\'');
                self.push_text(parts, inside, true);
                self.close("'")?;
            }
            Some("$'") => {
                let inside = escapes::decode(self.take_until_unescaped('\''));
                // The shell's strings end at a zero byte.
                self.push_text(parts, inside.split('\0').next().unwrap_or_default(), true);
                self.close("'")?;
            }
            Some(_) if self.eat("\"") => self.push_text(parts, "", true),
            Some(_) => {
                parts.extend(self.expanding_text(Some('"'))?);
                self.close("\"")?;
            }
            None if matches!(self.peek(), Some('$' | '`')) => self.expansion(parts, false)?,
            None => {
                let text = self.take_until(|c| starts_quoting(c) || ends(c));
                self.push_text(parts, text, false);
            }
        }
        Ok(())
    }

    pub fn tilde(&mut self) -> Option<Part> {
        let after = self.rest().strip_prefix('~')?;
        let length = after.find(|c: char| !c.is_ascii_alphanumeric() && !"._+-".contains(c)).unwrap_or(after.len());
        let ends = after[length..].chars().next().is_none_or(|c| ends_word(c) || "/:}".contains(c));
        ends.then(|| Part::Tilde(self.take(1 + length)[1..].to_owned()))
    }

    /// Reads the words of an array, from after its `(` through its `)`.
    pub fn elements(&mut self) -> Result<Vec<Vec<Part>>> {
        let mut elements = Vec::new();
        loop {
            self.skip_blanks();
            self.skip_comment();
            if self.at_argument() {
                self.count_token()?;
                elements.push(self.word_parts()?);
            } else if self.is_zsh() && self.eat(";") {
                self.note_slip(true);
            } else if !self.eat("\n") {
                self.close(")")?;
                return Ok(elements);
            }
        }
    }
}

/// The length of the `name=` or `name+=` that `text` starts with.
fn assignment_length(text: &str) -> Option<usize> {
    let name = name_length(text);
    let operator = ["=", "+="].into_iter().find(|operator| name > 0 && text[name..].starts_with(operator))?;
    Some(name + operator.len())
}

/// Whether `text` starts with `name[`.
fn opens_subscript(text: &str) -> bool {
    let name = name_length(text);
    name > 0 && text[name..].starts_with('[')
}

/// Whether the word has the form `name[…]=…`.
fn assigns_element(parts: &[Part]) -> bool {
    matches!(parts.first(), Some(Part::Bare(text)) if opens_subscript(text))
        && parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains("]=") || text.contains("]+=")))
}
