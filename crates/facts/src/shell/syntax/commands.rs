//! Reads lists, pipelines, simple commands and function definitions.

use std::rc::Rc;

use super::parser::Parser;
use super::words::{Position, ends_word};
use super::{Chain, Command, Link, List, Pipeline, Result, Simple, Word, name_length};

const LIST_ENDS: [&str; 9] = ["then", "elif", "else", "fi", "do", "done", "esac", "}", "end"];
/// Bash reads `name=(…)` among the arguments of these builtins only.
const ARRAY_BUILTINS: [&str; 8] = ["declare", "typeset", "local", "export", "readonly", "alias", "eval", "let"];

impl Parser<'_, '_> {
    /// Reads a list of at least one command. Zsh accepts an empty one.
    pub fn list(&mut self) -> Result<List> {
        let list = self.optional_list()?;
        self.cursor.note_slip(list.is_empty());
        if list.is_empty() && !self.cursor.is_zsh() { Err(self.unexpected()) } else { Ok(list) }
    }

    /// Stops before whatever ends the list. The caller checks that it is the right closer.
    pub fn optional_list(&mut self) -> Result<List> {
        let mut list = Vec::new();
        self.add_chains(&mut list)?;
        Ok(list)
    }

    /// After an error, `list` holds the chains that came before it.
    pub fn add_chains(&mut self, list: &mut List) -> Result<()> {
        loop {
            let start = self.cursor.at;
            self.skip_lines()?;
            if !self.is_in_block() && self.cursor.since(start).contains('\n') {
                self.on_whole_lines = list.len();
            }
            if self.cursor.is_zsh() && self.eat_semicolon() {
                self.cursor.note_slip(true);
                continue;
            }
            if self.at_list_end() {
                return Ok(());
            }
            let mut chain = self.chain()?;
            let disowns = self.cursor.is_zsh() && self.cursor.eat_any(&["&!", "&|"]).is_some();
            chain.background = disowns || self.cursor.eat("&");
            let is_separated = chain.background || self.eat_semicolon() || self.cursor.peek() == Some('\n');
            list.push(chain);
            if !is_separated {
                return Ok(());
            }
        }
    }

    pub fn at_list_end(&self) -> bool {
        matches!(self.cursor.peek(), None | Some(')' | ';'))
            || self.keyword().is_some_and(|keyword| LIST_ENDS.contains(&keyword))
    }

    /// A `;;` or `;&` is left for the `case` that it belongs to.
    pub fn eat_semicolon(&mut self) -> bool {
        self.skip_space();
        !self.at_arm_end() && self.cursor.eat(";")
    }

    fn at_arm_end(&self) -> bool {
        let rest = self.cursor.rest();
        rest.starts_with(";;") || rest.starts_with(";&") || (self.cursor.is_zsh() && rest.starts_with(";|"))
    }

    pub fn chain(&mut self) -> Result<Chain> {
        let mut chain = Chain { first: self.pipeline()?, links: Vec::new(), background: false };
        while let Some(operator) = self.cursor.eat_any(&["&&", "||"]) {
            self.skip_lines()?;
            if self.cursor.is_zsh() {
                self.cursor.note_slip(self.at_list_end());
                self.skip_separators()?;
                if self.at_list_end() {
                    break;
                }
            }
            let pipeline = self.pipeline()?;
            chain.links.push(if operator == "&&" { Link::And(pipeline) } else { Link::Or(pipeline) });
        }
        Ok(chain)
    }

    fn pipeline(&mut self) -> Result<Pipeline> {
        self.cursor.count_token()?;
        let mut pipeline = Pipeline::default();
        loop {
            if self.eat_keyword("!") {
                pipeline.negated = true;
            } else if self.eat_time() {
                pipeline.timed = true;
            } else {
                break;
            }
        }
        let at_end = matches!(self.cursor.peek(), None | Some('\n' | ';')) && !self.at_arm_end();
        let at_end = at_end || (self.cursor.is_zsh() && self.at_list_end());
        if at_end && (pipeline.negated || pipeline.timed) {
            return Ok(pipeline);
        }
        pipeline.commands = vec![self.command()?];
        while !self.cursor.rest().starts_with("||") && self.cursor.eat_any(&["|&", "|"]).is_some() {
            self.skip_lines()?;
            if self.cursor.is_zsh() && self.cursor.peek() == Some(';') {
                self.cursor.note_slip(true);
                self.skip_separators()?;
            }
            pipeline.commands.push(self.command()?);
        }
        Ok(pipeline)
    }

    /// With options before a simple command, `time` is left to be a wrapper, since other shells run the program.
    fn eat_time(&mut self) -> bool {
        let start = self.cursor.at;
        if !self.eat_keyword("time") {
            return false;
        }
        self.skip_space();
        if self.cursor.peek() != Some('-') {
            return true;
        }
        for option in ["-p", "--"] {
            if self.cursor.rest().strip_prefix(option).is_some_and(|after| after.starts_with(ends_word)) {
                self.cursor.take(option.len());
                self.skip_space();
            }
        }
        if self.cursor.peek() == Some('(') || self.keyword().is_some() {
            return true;
        }
        self.cursor.at = start;
        false
    }

    /// Also skips the blanks after the command.
    fn command(&mut self) -> Result<Command> {
        if self.cursor.is_zsh() {
            self.zsh_command()
        } else if self.eat_keyword("function") {
            let name = self.plain_word()?;
            self.eat_empty_brackets();
            self.function(name)
        } else if self.eat_keyword("coproc") {
            self.coprocess()
        } else if let Some(compound) = self.compound()? {
            Ok(Command::Compound(compound))
        } else {
            let mut simple = self.simple()?;
            let is_one_word = simple.words.len() == 1 && simple.assignments.is_empty() && simple.redirects.is_empty();
            if is_one_word && self.eat_empty_brackets() {
                return self.function(simple.words.remove(0));
            }
            Ok(Command::Simple(simple))
        }
    }

    pub fn eat_empty_brackets(&mut self) -> bool {
        self.skip_space();
        let start = self.cursor.at;
        if self.cursor.eat("(") {
            self.cursor.skip_blanks();
            if self.cursor.eat(")") {
                return true;
            }
        }
        self.cursor.at = start;
        false
    }

    fn function(&mut self, name: Word) -> Result<Command> {
        self.skip_lines()?;
        let body = self.compound()?.ok_or_else(|| self.unexpected())?;
        Ok(Command::Function { name, body: Rc::new(body) })
    }

    /// The word after `coproc` is its name only if a compound command follows that word.
    fn coprocess(&mut self) -> Result<Command> {
        self.skip_space();
        let start = self.cursor.at;
        let after_name = &self.cursor.rest()[name_length(self.cursor.rest())..];
        if self.keyword().is_none() && after_name.starts_with(ends_word) {
            self.cursor.take(name_length(self.cursor.rest()));
        }
        let command = match self.compound()? {
            Some(compound) => Command::Compound(compound),
            None => {
                self.cursor.at = start;
                Command::Simple(self.simple()?)
            }
        };
        Ok(Command::Coprocess(Box::new(command)))
    }

    pub fn simple(&mut self) -> Result<Simple> {
        let is_program = |keyword| keyword == "time" || (self.cursor.is_zsh() && matches!(keyword, "in" | "]]"));
        self.cursor.note_slip(matches!(self.keyword(), Some("in" | "]]")));
        if self.keyword().is_some_and(|keyword| !is_program(keyword)) {
            return Err(self.unexpected());
        }
        let start = self.cursor.at;
        let mut simple = Simple::default();
        let mut position = Position::Start;
        loop {
            if let Some(redirect) = self.redirect()? {
                simple.redirects.push(redirect);
                // Bash reads no array after a redirection among the arguments.
                if position == Position::Declaration {
                    position = Position::Argument;
                }
                continue;
            }
            if !self.cursor.at_word() && (position == Position::Start || !self.cursor.at_argument()) {
                break;
            }
            // To zsh, a keyword is still one after an assignment.
            if position == Position::Start && self.cursor.is_zsh() && self.at_list_end() {
                break;
            }
            self.cursor.count_token()?;
            let word = self.cursor.word(position)?;
            if position == Position::Start {
                if word.is_assignment {
                    simple.assignments.push(word);
                    continue;
                }
                let takes_arrays = word.bare().is_some_and(|name| ARRAY_BUILTINS.contains(&name));
                position = if takes_arrays { Position::Declaration } else { Position::Argument };
            }
            simple.words.push(word);
        }
        if self.cursor.at == start { Err(self.unexpected()) } else { Ok(simple) }
    }
}
