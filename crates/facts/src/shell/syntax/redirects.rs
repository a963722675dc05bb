//! Reads a redirection: its descriptor, its operator and its target.

use super::here_documents::HereDocument;
use super::parser::Parser;
use super::{Operator, Part, Redirect, Result, Target, name_length, zsh};

/// The longer comes first, where one starts another.
const OPERATORS: [&str; 12] = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"];
/// For `{name}>file` the shell picks a descriptor from this one up.
const FIRST_PICKED_DESCRIPTOR: u32 = 10;

impl Parser<'_, '_> {
    /// Skips blanks, and reads a redirection if one comes next.
    pub fn redirect(&mut self) -> Result<Option<Redirect>> {
        self.skip_space();
        let mut number = None;
        if let Some((found, length)) = self.descriptor() {
            number = Some(found);
            self.cursor.take(length);
        } else if self.cursor.at_word() {
            return Ok(None);
        }
        let further = if self.cursor.is_zsh() { &zsh::REDIRECTIONS[..] } else { &[] };
        let operator = further.iter().find(|(written, _)| self.cursor.eat(written)).map(|(_, meaning)| *meaning);
        let Some(operator) = operator.or_else(|| self.cursor.eat_any(&OPERATORS)) else { return Ok(None) };
        Ok(Some(Redirect { descriptor: number, target: self.target(operator)? }))
    }

    pub fn at_descriptor(&self) -> bool {
        self.descriptor().is_some()
    }

    fn descriptor(&self) -> Option<(u32, usize)> {
        let rest = self.cursor.rest();
        // To zsh, only one digit is a descriptor, and not before a range of numbers.
        let is_word = |length| (length > 1 && !rest.starts_with('{')) || zsh::range_length(&rest[length..]).is_some();
        descriptor(rest).filter(|(_, length)| !self.cursor.is_zsh() || !is_word(*length))
    }

    fn target(&mut self, operator: &str) -> Result<Target> {
        self.skip_space();
        // In `>&2>log`, the number is the target of the first redirection.
        if operator.ends_with('&') && self.at_descriptor() {
            self.cursor.count_token()?;
        } else {
            self.expect_word()?;
        }
        let mut parts = self.cursor.word_parts()?;
        Ok(match operator {
            "<<" | "<<-" => {
                let document = HereDocument::new(parts, operator == "<<-")?;
                let body = document.body.clone();
                self.here_documents.push(document);
                Target::HereDocument(body)
            }
            "<<<" => {
                parts.push(Part::Quoted("\n".into()));
                Target::HereString(parts)
            }
            "<" => Target::File(Operator::Read, parts),
            "<>" => Target::File(Operator::ReadAndWrite, parts),
            "<&" => Target::File(Operator::DuplicateInput, parts),
            ">&" => Target::File(Operator::DuplicateOutput, parts),
            ">>" | "&>>" => Target::File(Operator::Append, parts),
            _ => Target::File(Operator::Write, parts),
        })
    }
}

/// The number and the length of the `2` or `{name}` that `text` starts with, if a redirection follows it at once.
fn descriptor(text: &str) -> Option<(u32, usize)> {
    let (number, length) = if let Some(inside) = text.strip_prefix('{') {
        let name = name_length(inside);
        if name == 0 || !inside[name..].starts_with('}') {
            return None;
        }
        (FIRST_PICKED_DESCRIPTOR, name + 2)
    } else {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        // To bash, a number that does not fit a C `int` is an ordinary word.
        (text[..digits].parse::<i32>().ok()?.unsigned_abs(), digits)
    };
    let after = text[length..].strip_prefix(['<', '>'])?;
    if after.starts_with('(') { None } else { Some((number, length)) }
}
