//! Blocks, and the statements that start with a keyword.

use super::parser::{DASHES, LINE_ENDS, Parser};
use super::{Block, Expression, Result, Statement};
use crate::shell::syntax::missing;

impl Parser<'_> {
    /// Statements up to and with the closing mark, or to the end of the text.
    pub fn body(&mut self, closer: Option<&str>) -> Result<Block> {
        let mut block = Block::default();
        loop {
            self.skip_separators()?;
            match closer {
                Some(closer) if self.cursor.eat(closer) => return Ok(block),
                Some(closer) if self.rest().is_empty() => return Err(missing(closer)),
                None if self.rest().is_empty() => return Ok(block),
                _ => {}
            }
            if self.word_ahead() == "param" && block.parameters.is_empty() {
                self.cursor.take("param".len());
                block.parameters = self.parameters()?;
            } else {
                block.statements.push(self.statement()?);
            }
        }
    }

    pub fn braces(&mut self) -> Result<Block> {
        self.expect("{")?;
        self.nested(|parser| parser.body(Some("}")))
    }

    /// Only a loop has one. Before anything else, `:name` is a command.
    fn skip_label(&mut self) -> Result<()> {
        let start = self.cursor.at;
        if self.cursor.eat(":") && self.name().is_ok() {
            self.skip_lines()?;
            if ["foreach", "for", "while", "do", "switch"].contains(&self.word_ahead().as_str()) {
                return Ok(());
            }
        }
        self.cursor.at = start;
        Ok(())
    }

    pub fn statement(&mut self) -> Result<Statement> {
        self.cursor.count_token()?;
        self.skip_label()?;
        let keyword = self.word_ahead();
        let parse: fn(&mut Self) -> Result<Statement> = match keyword.as_str() {
            "if" => Self::if_statement,
            "foreach" => Self::foreach_statement,
            "for" => Self::for_statement,
            "while" => Self::while_statement,
            "do" => Self::do_statement,
            "switch" => Self::switch_statement,
            "try" => Self::try_statement,
            "function" | "filter" => Self::function,
            "class" => Self::class,
            "enum" => Self::enumeration,
            // `using module` loads code, so it counts as a command.
            "using" if self.rest()[keyword.len()..].trim_start().starts_with(['n', 'N']) => |parser| {
                parser.cursor.take_until(|letter| letter == ';' || LINE_ENDS.contains(&letter));
                Ok(Statement::Deferred(Vec::new()))
            },
            "trap" => |parser| Ok(Statement::Deferred(vec![parser.handler()?])),
            "begin" | "process" | "end" | "clean" | "dynamicparam" if self.has_block_after(&keyword) => {
                |parser| parser.braces().map(Statement::Part)
            }
            "return" | "exit" | "throw" | "break" | "continue" => return self.jump(keyword),
            _ => return self.pipelines(),
        };
        self.cursor.take(keyword.len());
        parse(self)
    }

    fn has_block_after(&self, keyword: &str) -> bool {
        self.rest()[keyword.len()..].trim_start().starts_with('{')
    }

    fn jump(&mut self, keyword: String) -> Result<Statement> {
        self.cursor.take(keyword.len());
        self.skip_blanks()?;
        let value = match keyword.as_str() {
            _ if self.is_at_statement_end() => None,
            "break" | "continue" => Some(Statement::of(self.argument()?)),
            _ => Some(self.nested(Self::pipelines)?),
        };
        Ok(Statement::Jump { keyword, value: value.map(Box::new) })
    }

    pub fn condition(&mut self) -> Result<Statement> {
        self.expect("(")?;
        self.skip_lines()?;
        let condition = self.nested(Self::pipelines)?;
        self.expect(")").map(|()| condition)
    }

    fn if_statement(&mut self) -> Result<Statement> {
        let mut branches = vec![(self.condition()?, self.braces()?)];
        while self.eat_keyword("elseif")? {
            branches.push((self.condition()?, self.braces()?));
        }
        let otherwise = if self.eat_keyword("else")? { Some(self.braces()?) } else { None };
        Ok(Statement::If { branches, otherwise })
    }

    fn foreach_statement(&mut self) -> Result<Statement> {
        self.expect("(")?;
        self.expect("$")?;
        let variable = self.variable_name()?;
        if !self.eat_keyword("in")? {
            return Err(self.cursor.unexpected());
        }
        self.skip_lines()?;
        let values = Box::new(self.nested(Self::pipelines)?);
        self.expect(")")?;
        Ok(Statement::ForEach { variable, values, body: self.braces()? })
    }

    fn for_statement(&mut self) -> Result<Statement> {
        self.expect("(")?;
        let mut parts = [None, None, None];
        for (index, part) in parts.iter_mut().enumerate() {
            self.skip_lines()?;
            if !self.is_at_statement_end() {
                *part = Some(self.nested(Self::pipelines)?);
            }
            if index < 2 {
                self.cursor.eat(";");
            }
        }
        self.expect(")")?;
        let [start, condition, step] = parts;
        let conditions = condition.into_iter().chain(step).collect();
        Ok(Statement::Loop { start: start.map(Box::new), conditions, body: self.braces()? })
    }

    fn while_statement(&mut self) -> Result<Statement> {
        Ok(Statement::Loop { start: None, conditions: vec![self.condition()?], body: self.braces()? })
    }

    fn do_statement(&mut self) -> Result<Statement> {
        let body = self.braces()?;
        if !self.eat_keyword("while")? && !self.eat_keyword("until")? {
            return Err(self.cursor.unexpected());
        }
        Ok(Statement::Loop { start: None, conditions: vec![self.condition()?], body })
    }

    fn switch_statement(&mut self) -> Result<Statement> {
        let mut file = None;
        self.skip_lines()?;
        while self.at(&DASHES) {
            self.cursor.take_char();
            let option = self.name()?;
            self.skip_lines()?;
            if "file".starts_with(&option) {
                file = Some(self.argument()?);
                self.skip_lines()?;
            }
        }
        let reads_file = file.is_some();
        let subject = match file {
            Some(file) => file,
            None => Expression::Group(vec![self.condition()?], "switch".into()),
        };
        self.expect("{")?;
        let clauses = self.entries(|parser| Ok((parser.argument()?, parser.braces()?)))?;
        Ok(Statement::Switch { subject, reads_file, clauses })
    }

    /// What stands between braces, with semicolons or line ends between. The opening brace has been taken.
    pub fn entries<T>(&mut self, entry: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.nested(|parser| {
            let mut entries = Vec::new();
            parser.skip_separators()?;
            while !parser.rest().is_empty() && !parser.at(&['}']) {
                parser.cursor.count_token()?;
                entries.push(entry(parser)?);
                parser.skip_separators()?;
            }
            parser.expect("}").map(|()| entries)
        })
    }

    fn try_statement(&mut self) -> Result<Statement> {
        let (body, mut handlers) = (self.braces()?, Vec::new());
        while self.eat_keyword("catch")? {
            handlers.push(self.handler()?);
        }
        let finally = if self.eat_keyword("finally")? { Some(self.braces()?) } else { None };
        if handlers.is_empty() && finally.is_none() {
            return Err(self.cursor.unexpected());
        }
        Ok(Statement::Try { body, handlers, finally })
    }

    /// The types of error that are caught, and the block.
    fn handler(&mut self) -> Result<Block> {
        self.types()?;
        while self.cursor.eat(",") {
            self.types()?;
        }
        self.braces()
    }
}
