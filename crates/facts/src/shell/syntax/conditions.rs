//! Reads the inside of `[[ … ]]`. Only its words are kept, since the condition is never worked out.

use super::parser::Parser;
use super::{Form, Part, Result, Word};

const UNARY_LETTERS: &str = "abcdefghknoprstuvwxzGLNORS";
const BINARY_OPERATORS: [&str; 12] = ["=", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];

impl Parser<'_, '_> {
    pub fn test(&mut self) -> Result<Form> {
        let mut parts = Vec::new();
        self.condition(&mut parts)?;
        Ok(Form::Test(parts))
    }

    fn condition(&mut self, parts: &mut Vec<Part>) -> Result<()> {
        loop {
            self.skip_lines()?;
            if self.eat_keyword("!") {
                continue;
            }
            if self.cursor.eat("(") {
                self.block(")", |parser| parser.condition(parts))?;
            } else if self.cursor.is_zsh() {
                self.zsh_comparison(parts)?;
            } else {
                self.comparison(parts)?;
            }
            self.skip_lines()?;
            if self.cursor.eat_any(&["&&", "||"]).is_none() {
                return Ok(());
            }
        }
    }

    /// Reads one word, a unary operator with its word, or two words with an operator between them.
    fn comparison(&mut self, parts: &mut Vec<Part>) -> Result<()> {
        let first = self.operand()?;
        let is_unary = first.bare().is_some_and(is_unary_operator);
        parts.extend(first.parts);
        self.skip_space();
        if is_unary || (!self.cursor.at_word() && self.cursor.eat_any(&["<", ">"]).is_some()) {
            parts.extend(self.operand()?.parts);
            return Ok(());
        }
        if !self.cursor.at_word() || self.keyword() == Some("]]") {
            return Ok(());
        }
        let start = self.cursor.at;
        match self.operand()?.bare() {
            Some("=~") => {
                self.expect_operand()?;
                parts.extend(self.cursor.regular_expression()?);
            }
            Some(operator) if BINARY_OPERATORS.contains(&operator) => parts.extend(self.operand()?.parts),
            _ => {
                self.cursor.at = start;
                return Err(self.unexpected());
            }
        }
        Ok(())
    }

    /// Zsh takes any words, since a module may add an operator, and finds out what they mean when it runs.
    fn zsh_comparison(&mut self, parts: &mut Vec<Part>) -> Result<()> {
        let mut words = Vec::new();
        while self.keyword() != Some("]]") {
            if words.last().is_some_and(|last| last == "=~") {
                parts.extend(self.cursor.regular_expression()?);
                words.push(String::new());
            } else if self.cursor.at_argument() {
                let word = self.plain_word()?;
                words.push(word.bare().unwrap_or_default().to_owned());
                parts.extend(word.parts);
            } else if self.cursor.eat_any(&["<", ">"]).is_some() {
                words.push("=".into());
            } else {
                break;
            }
            self.skip_lines()?;
        }
        self.cursor.note_slip(match &words[..] {
            [only] => is_unary_operator(only),
            [first, _] => !is_unary_operator(first),
            [_, operator, _] => operator != "=~" && !BINARY_OPERATORS.contains(&operator.as_str()),
            _ => true,
        });
        Ok(())
    }

    fn operand(&mut self) -> Result<Word> {
        self.expect_operand()?;
        self.plain_word()
    }

    fn expect_operand(&mut self) -> Result<()> {
        self.skip_space();
        if self.keyword() == Some("]]") || self.cursor.peek() == Some('\n') { Err(self.unexpected()) } else { Ok(()) }
    }
}

fn is_unary_operator(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letter| letter.len() == 1 && UNARY_LETTERS.contains(letter))
}
