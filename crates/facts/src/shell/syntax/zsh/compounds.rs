//! Reads zsh's branches and loops. A body may stand in braces, or be one command with no keyword before it.

use super::super::parser::Parser;
use super::super::words::ends_word;
use super::super::{Arm, Branch, Form, List, Result, Word};

impl Parser<'_, '_> {
    /// None for a keyword that starts no compound command, or one that is read as in bash.
    pub fn zsh_form(&mut self, keyword: &'static str) -> Result<Option<Form>> {
        let read: fn(&mut Self) -> Result<Form> = match keyword {
            "{" => Self::zsh_group,
            "if" => Self::zsh_branches,
            "case" => Self::zsh_case,
            "while" => |parser| parser.zsh_while(false),
            "until" => |parser| parser.zsh_while(true),
            "for" | "select" => |parser| parser.zsh_for(false),
            "foreach" => |parser| parser.zsh_for(true),
            "repeat" => |parser| Ok(Form::Repeat { count: parser.plain_word()?, body: parser.loop_body()? }),
            _ => return Ok(None),
        };
        self.expect(keyword)?;
        self.deeper(read).map(Some)
    }

    fn list_through(&mut self, closer: &'static str) -> Result<List> {
        self.enclosed(closer, Self::list)
    }

    fn zsh_group(&mut self) -> Result<Form> {
        let mut list = self.list_through("}")?;
        self.skip_space();
        if !self.cursor.rest().strip_prefix("always").is_some_and(|after| after.starts_with(ends_word)) {
            return Ok(Form::Group(list));
        }
        self.cursor.eat("always");
        self.skip_separators()?;
        self.expect("{")?;
        list.extend(self.list_through("}")?);
        Ok(Form::Always(list))
    }

    fn zsh_branches(&mut self) -> Result<Form> {
        let (mut branches, mut is_braced) = (Vec::new(), false);
        while branches.is_empty() || self.eat_keyword("elif") {
            let condition = self.list()?;
            is_braced = self.eat_keyword("{");
            let body = if is_braced {
                self.list_through("}")?
            } else if self.eat_keyword("then") {
                self.list()?
            } else {
                branches.push(Branch { condition, body: self.short_body()? });
                return Ok(Form::If { branches, otherwise: None });
            };
            branches.push(Branch { condition, body });
        }
        let mut otherwise = None;
        if self.eat_keyword("else") {
            self.skip_lines()?;
            let closer = if is_braced && self.eat_keyword("{") { "}" } else { "fi" };
            otherwise = Some(self.list_through(closer)?);
        } else if !self.eat_keyword("fi") && !is_braced {
            self.enclosed("fi", |_| Ok(()))?;
        }
        Ok(Form::If { branches, otherwise })
    }

    fn zsh_case(&mut self) -> Result<Form> {
        let subject = self.plain_word()?;
        self.skip_separators()?;
        let closer = if self.eat_keyword("{") { "}" } else { self.expect("in").map(|()| "esac")? };
        self.enclosed(closer, |parser| {
            let mut arms = Vec::new();
            parser.skip_separators()?;
            while parser.keyword() != Some(closer) {
                let (patterns, body) = (parser.zsh_patterns()?, parser.optional_list()?);
                let end = parser.cursor.eat_any(&[";;", ";&", ";|"]);
                arms.push(Arm { patterns, body, falls_through: matches!(end, Some(";&" | ";|")) });
                if end.is_none() {
                    break;
                }
                parser.skip_separators()?;
            }
            Ok(Form::Case { subject, arms })
        })
    }

    /// Reads through the `)` after an arm's patterns. In `(a|b)`, that is the end of the one word.
    fn zsh_patterns(&mut self) -> Result<Vec<Word>> {
        let is_bracketed = self.cursor.peek() == Some('(');
        let mut patterns = Vec::new();
        loop {
            self.skip_space();
            if !matches!(self.cursor.peek(), Some('|' | ')')) {
                patterns.push(self.plain_word()?);
                self.skip_space();
            }
            if !self.cursor.eat("|") {
                let is_closed = self.cursor.eat(")") || (is_bracketed && patterns.len() == 1);
                return if is_closed { Ok(patterns) } else { Err(self.unexpected()) };
            }
        }
    }

    fn zsh_while(&mut self, until: bool) -> Result<Form> {
        Ok(Form::While { until, condition: self.list()?, body: self.loop_body()? })
    }

    fn zsh_for(&mut self, needs_end: bool) -> Result<Form> {
        self.skip_space();
        if self.cursor.rest().starts_with("((") {
            return self.arithmetic_for();
        }
        let mut variables = Vec::new();
        loop {
            let rest = self.cursor.rest();
            let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
            let is_name = length > 0 && (length == rest.len() || rest[length..].starts_with(ends_word));
            if !is_name && variables.is_empty() {
                return Err(self.unexpected());
            }
            if !is_name || (!variables.is_empty() && self.keyword().is_some()) {
                break;
            }
            self.cursor.count_token()?;
            variables.push(self.cursor.take(length).to_owned());
            self.skip_space();
        }
        let mut values = None;
        if self.cursor.eat("(") {
            let elements = self.cursor.elements()?.into_iter();
            values = Some(elements.map(|parts| Word { parts, is_assignment: false }).collect());
        } else if !self.eat_semicolon() {
            self.skip_lines()?;
            values = self.for_values()?;
        }
        self.skip_separators()?;
        let has_own_closer = matches!(self.keyword(), Some("do" | "{"));
        let body = if needs_end && !has_own_closer { self.list_through("end")? } else { self.loop_body()? };
        Ok(Form::For { variables, values, body })
    }

    pub fn loop_body(&mut self) -> Result<List> {
        self.skip_separators()?;
        if self.eat_keyword("do") {
            self.list_through("done")
        } else if self.eat_keyword("{") {
            self.list_through("}")
        } else {
            self.short_body()
        }
    }

    fn short_body(&mut self) -> Result<List> {
        if self.lacks_body() { Ok(Vec::new()) } else { Ok(vec![self.deeper(Self::chain)?]) }
    }
}
