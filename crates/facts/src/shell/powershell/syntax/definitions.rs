//! Functions, classes, parameters and the names of types.

use std::rc::Rc;

use super::parser::{Parser, ends_word, is_name_letter};
use super::{Block, Expression, Parameter, Result, Statement};

impl Parser<'_> {
    pub fn function(&mut self) -> Result<Statement> {
        self.skip_lines()?;
        let name = self.cursor.take_until(ends_word).to_lowercase();
        if name.is_empty() {
            return Err(self.cursor.unexpected());
        }
        let body = self.function_body()?;
        // The scope in `global:name` is no part of the name.
        Ok(Statement::Function { name: name.rsplit(':').next().unwrap_or_default().into(), body: Rc::new(body) })
    }

    fn function_body(&mut self) -> Result<Block> {
        self.skip_lines()?;
        let parameters = if self.at(&['(']) { self.parameters()? } else { Vec::new() };
        self.skip_lines()?;
        if self.cursor.eat(":") && self.eat_keyword("base")? {
            self.expect("(")?;
            self.separated(")", Self::expression_without_commas)?;
        }
        let mut body = self.braces()?;
        body.parameters.extend(parameters);
        Ok(body)
    }

    pub fn parameters(&mut self) -> Result<Vec<Parameter>> {
        self.expect("(")?;
        self.separated(")", |parser| {
            let start = parser.cursor.at;
            let is_switch = parser.types()?.iter().any(|name| name == "switch");
            let is_piped = parser.cursor.since(start).to_ascii_lowercase().contains("valuefrompipeline");
            parser.expect("$")?;
            Ok(Parameter { name: parser.variable_name()?, is_switch, is_piped, default: parser.default_value()? })
        })
    }

    fn default_value(&mut self) -> Result<Option<Expression>> {
        self.skip_blanks()?;
        if !self.cursor.eat("=") {
            return Ok(None);
        }
        self.skip_lines()?;
        self.expression_without_commas().map(Some)
    }

    pub fn class(&mut self) -> Result<Statement> {
        self.opening_of_type()?;
        self.entries(Self::member).map(Statement::Deferred)
    }

    pub fn enumeration(&mut self) -> Result<Statement> {
        self.opening_of_type()?;
        self.entries(|parser| parser.name().and_then(|_| parser.default_value()))?;
        Ok(Statement::Deferred(Vec::new()))
    }

    /// Skips the name of a class and of what it inherits.
    fn opening_of_type(&mut self) -> Result<()> {
        self.skip_lines()?;
        self.name()?;
        self.cursor
            .take_until(|letter| !is_name_letter(letter) && !letter.is_whitespace() && !":,.[]".contains(letter));
        self.expect("{")
    }

    /// The code of a method, or of a property's first value.
    fn member(&mut self) -> Result<Block> {
        self.types()?;
        while self.eat_keyword("static")? || self.eat_keyword("hidden")? {
            self.types()?;
        }
        if !self.cursor.eat("$") {
            self.name()?;
            return self.function_body();
        }
        self.variable_name()?;
        self.skip_blanks()?;
        let mut value = Vec::new();
        if self.cursor.eat("=") {
            self.skip_lines()?;
            value.push(Statement::of(self.expression()?));
        }
        Ok(Block::of(value))
    }

    /// Any number of types and attributes, each in its brackets.
    pub fn types(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.skip_lines()?;
        while self.cursor.eat("[") {
            names.push(self.type_name()?);
            self.skip_lines()?;
        }
        Ok(names)
    }

    /// What follows `[`, up to and with `]`. The name has no `System.` before it, and no type arguments.
    pub fn type_name(&mut self) -> Result<String> {
        self.cursor.count_token()?;
        self.skip_blanks()?;
        let name = self.cursor.take_until(|letter| !is_name_letter(letter) && !".+`\\".contains(letter)).to_lowercase();
        if name.is_empty() {
            return Err(self.cursor.unexpected());
        }
        if self.cursor.eat("(") {
            self.separated(")", Self::attribute_argument)?;
        } else {
            let mut open = 0_usize;
            self.cursor.take_until(|letter| match letter {
                '[' | ']' if letter == '[' || open > 0 => {
                    open = if letter == '[' { open + 1 } else { open - 1 };
                    false
                }
                _ => !is_name_letter(letter) && !" .,+`=".contains(letter),
            });
        }
        self.expect("]")?;
        Ok(name.strip_prefix("system.").unwrap_or(&name).to_owned())
    }

    fn attribute_argument(&mut self) -> Result<()> {
        if self.rest().starts_with(char::is_alphabetic) {
            self.name()?;
            return self.default_value().map(drop);
        }
        self.expression_without_commas().map(drop)
    }
}
