//! Reads a word of zsh, in which round brackets and `<1-9>` are patterns, and a last `}` closes a block.

use super::super::cursor::Cursor;
use super::super::words::ends_word;
use super::super::{Part, Result};

/// No number in a range is longer.
const MAX_DIGITS: usize = 20;

/// The length of the `<1-9>` or `<->` that `text` starts with.
pub fn range_length(text: &str) -> Option<usize> {
    fn after_digits(text: &str) -> &str {
        &text[text.bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit).count()..]
    }
    let rest = after_digits(after_digits(text.strip_prefix('<')?).strip_prefix('-')?).strip_prefix('>')?;
    Some(text.len() - rest.len())
}

impl Cursor<'_> {
    /// A word can start with a bracket only where no command can.
    pub fn at_argument(&self) -> bool {
        self.at_word() || (self.is_zsh() && self.at_group())
    }

    /// Empty brackets define a function.
    fn at_group(&self) -> bool {
        self.rest().strip_prefix('(').is_some_and(|inside| !inside.starts_with(')'))
    }

    pub fn at_closing_brace(&self) -> bool {
        self.rest().strip_prefix('}').is_some_and(|after| after.chars().next().is_none_or(ends_word))
    }

    /// In the value of an assignment, a last `}` is an ordinary character.
    pub fn rest_of_zsh_word(&mut self, mut parts: Vec<Part>, is_value: bool) -> Result<Vec<Part>> {
        if parts.is_empty() && self.rest().starts_with("=(") {
            parts.push(self.process_substitution()?);
        }
        let (mut brackets, mut braces) = (0_usize, 0_usize);
        while let Some(c) = self.peek() {
            if let Some(length) = range_length(self.rest()) {
                let range = self.take(length);
                self.push_text(&mut parts, range, false);
                continue;
            }
            match c {
                _ if self.at_process_substitution() => {
                    parts.push(self.process_substitution()?);
                    continue;
                }
                '(' if brackets > 0 || self.at_group() => brackets += 1,
                ')' if brackets > 0 => brackets -= 1,
                '{' => braces += 1,
                '}' if braces == 0 && brackets == 0 && !is_value && self.at_closing_brace() => break,
                '}' => braces = braces.saturating_sub(1),
                ' ' | '\t' | '\n' | '|' if brackets > 0 => {}
                _ if ends_word(c) => break,
                _ => {
                    self.unquoted_part(&mut parts, |c| ends_word(c) || matches!(c, '{' | '}'))?;
                    continue;
                }
            }
            self.bare_char(&mut parts);
        }
        self.note_slip(brackets > 0);
        Ok(parts)
    }

    /// The word after the operator in `${name:-word}`, up to one of `ends`. Outside quotes, braces nest in it.
    pub fn zsh_operand(&mut self, ends: &[char], quoted: bool) -> Result<Vec<Part>> {
        let mut parts = if quoted { Vec::new() } else { Vec::from_iter(self.tilde()) };
        let mut braces = 0_usize;
        while let Some(c) = self.peek().filter(|c| braces > 0 || !ends.contains(c)) {
            match c {
                '{' => braces += usize::from(!quoted),
                '}' => braces = braces.saturating_sub(1),
                // Within double quotes, single ones hide nothing.
                '\'' if quoted => {}
                _ if ends.contains(&c) => {}
                _ if !quoted && self.at_process_substitution() => {
                    parts.push(self.process_substitution()?);
                    continue;
                }
                _ => {
                    self.unquoted_part(&mut parts, |c| matches!(c, '{' | '}') || ends.contains(&c))?;
                    continue;
                }
            }
            self.bare_char(&mut parts);
        }
        Ok(parts)
    }
}
