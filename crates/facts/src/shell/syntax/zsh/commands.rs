//! Reads one command of zsh. A function may have any command for a body, and several names or none.

use std::rc::Rc;

use super::super::parser::Parser;
use super::super::{Chain, Command, Compound, Form, Part, Pipeline, Result, Simple, Word};
use super::qualifiers;

impl Parser<'_, '_> {
    pub fn zsh_command(&mut self) -> Result<Command> {
        if self.eat_keyword("function") {
            let mut names = Vec::new();
            self.skip_space();
            while self.cursor.at_word() && self.keyword() != Some("{") {
                names.push(self.plain_word()?);
                self.skip_space();
            }
            self.eat_empty_brackets();
            return self.zsh_function(names);
        }
        if self.eat_keyword("coproc") {
            return self.deeper(|parser| Ok(Command::Coprocess(Box::new(parser.zsh_command()?))));
        }
        if self.cursor.eat("()") {
            return self.zsh_function(Vec::new());
        }
        let redirects = self.redirects()?;
        if let Some(mut compound) = self.compound()? {
            compound.redirects.splice(..0, redirects);
            return Ok(Command::Compound(compound));
        }
        let mut simple = if redirects.is_empty() || self.cursor.at_word() { self.simple()? } else { Simple::default() };
        simple.redirects.splice(..0, redirects);
        if !simple.words.is_empty() && simple.assignments.is_empty() && self.eat_empty_brackets() {
            // `echo run main() now` is far more likely a message than two functions.
            self.cursor.note_slip(simple.words.len() > 1);
            return self.zsh_function(simple.words);
        }
        let is_odd = |(index, word): (usize, &Word)| qualifiers::has_odd_brackets(&word.parts, index == 0);
        self.cursor.note_slip(simple.words.iter().enumerate().any(is_odd));
        Ok(Command::Simple(simple))
    }

    fn zsh_function(&mut self, mut names: Vec<Word>) -> Result<Command> {
        // No other function can have this name.
        let unique = format!("(anonymous {})", self.cursor.at);
        let unique = || Word { parts: vec![Part::Quoted(unique.clone())], is_assignment: false };
        self.skip_separators()?;
        let body = if self.lacks_body() { None } else { Some(self.deeper(Self::zsh_command)?) };
        let body = Rc::new(match body {
            Some(Command::Compound(compound)) => compound,
            other => group(Vec::from_iter(other)),
        });
        let mut call = None;
        if names.is_empty() {
            names.push(unique());
            let call = call.insert(Simple { words: vec![unique()], ..Simple::default() });
            loop {
                match self.redirect()? {
                    Some(redirect) => call.redirects.push(redirect),
                    None if self.cursor.at_argument() => call.words.push(self.plain_word()?),
                    None => break,
                }
            }
        }
        let definitions = names.into_iter().map(|name| Command::Function { name, body: body.clone() });
        Ok(Command::Compound(group(definitions.chain(call.map(Command::Simple)).collect())))
    }

    /// Whether no command comes next, where zsh would take one for a body.
    pub fn lacks_body(&self) -> bool {
        let rest = self.cursor.rest();
        let lacks = self.at_list_end() || (rest.starts_with(['&', '|']) && !rest.starts_with("&>"));
        self.cursor.note_slip(lacks);
        lacks
    }

    /// Skips any number of semicolons and line breaks.
    pub fn skip_separators(&mut self) -> Result<()> {
        self.skip_lines()?;
        while self.eat_semicolon() {
            self.skip_lines()?;
        }
        Ok(())
    }
}

fn group(commands: Vec<Command>) -> Compound {
    let chain = |command| Chain {
        first: Pipeline { commands: vec![command], ..Pipeline::default() },
        links: Vec::new(),
        background: false,
    };
    Compound { form: Form::Group(commands.into_iter().map(chain).collect()), redirects: Vec::new() }
}
