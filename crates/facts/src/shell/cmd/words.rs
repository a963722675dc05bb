//! Fills in `%NAME%` and the variables of loops, and takes the quotes off.

use super::Prompt;
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

/// A longer run between two marks is plain text.
const MAX_NAME_BYTES: usize = 128;

impl Prompt<'_, '_> {
    pub fn word(&mut self, written: &str, context: &Context) -> Result<Text> {
        let unquoted = written.replace('"', "");
        let (mut text, mut rest) = (Text::default(), unquoted.as_str());
        while let Some(at) = rest.find(['%', '!']) {
            text.append(&self.holes.fill(&rest[..at]));
            let (value, after) = self.variable(&rest[at..], context);
            self.walker.budget.spend(value.size())?;
            text.append(&value);
            rest = after;
        }
        text.append(&self.holes.fill(rest));
        Ok(text)
    }

    /// The value of what starts with `%` or `!`, and the text after it.
    fn variable<'t>(&self, text: &'t str, context: &Context) -> (Text, &'t str) {
        let (mark, after) = text.split_at(1);
        if mark == "%"
            && let Some(found) = self.counter(after.strip_prefix('%').unwrap_or(after))
        {
            return found;
        }
        let is_name = |name: &str| {
            name.starts_with(|first: char| first.is_alphabetic() || first == '_') && !name.contains([' ', '\\', '/'])
        };
        let near = &after[..after.floor_char_boundary(MAX_NAME_BYTES)];
        match near.split_once(mark).map(|(name, _)| name).filter(|name| is_name(name)) {
            Some(name) if name.eq_ignore_ascii_case("cd") => {
                (Text::from(&*self.walker.shell.cwd), &after[name.len() + 1..])
            }
            Some(name) => (self.walker.windows_variable(name, context), &after[name.len() + 1..]),
            // These are a script's arguments, as in `%1` and `%~dp0`.
            None if mark == "%" && after.starts_with(|it: char| it.is_ascii_digit() || it == '~' || it == '*') => {
                let length = near.find(|it: char| it.is_ascii_digit() || it == '*').map_or(1, |at| at + 1);
                (Text::new(Kind::Unknown, "${argument}"), &after[length..])
            }
            None => (Text::literal(mark), after),
        }
    }

    /// `f` or `~f` is the whole value. A part of it, such as `~nf`, is not known.
    fn counter<'t>(&self, text: &'t str) -> Option<(Text, &'t str)> {
        let letters = text
            .strip_prefix('~')
            .map_or(1, |rest| 1 + rest.bytes().take(12).take_while(u8::is_ascii_alphabetic).count());
        let (letter, value) = self
            .counters
            .iter()
            .rev()
            .find(|(letter, _)| text.get(..letters).is_some_and(|it| it.ends_with(*letter)))?;
        let is_whole = matches!(text[..letters].strip_suffix(*letter), Some("" | "~" | "~f"));
        Some((if is_whole { value.clone() } else { Text::new(Kind::Unknown, format!("${letter}")) }, &text[letters..]))
    }
}
