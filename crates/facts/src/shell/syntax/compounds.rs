//! Reads groups, branches and loops.

use super::parser::Parser;
use super::{Arm, Branch, Compound, Form, List, Result, Word};

impl Parser<'_, '_> {
    pub fn redirects(&mut self) -> Result<Vec<super::Redirect>> {
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(redirects)
    }

    /// Reads a compound command with its redirections, if one comes next.
    pub fn compound(&mut self) -> Result<Option<Compound>> {
        let Some(form) = self.form()? else { return Ok(None) };
        self.cursor.count_token()?;
        let redirects = self.redirects()?;
        // A keyword may follow the closer at once, as in `if (a) then`, but it may not follow a redirection.
        if !redirects.is_empty() && self.cursor.at_word() && !self.cursor.is_zsh() {
            return Err(self.unexpected());
        }
        Ok(Some(Compound { form, redirects }))
    }

    fn form(&mut self) -> Result<Option<Form>> {
        self.skip_space();
        let start = self.cursor.at;
        if let Some(arithmetic) = self.cursor.arithmetic()? {
            return Ok(Some(Form::Test(vec![self.cursor.part(arithmetic, start, true)])));
        }
        if self.cursor.eat("(") {
            return Ok(Some(Form::Subshell(self.block(")", Self::list)?)));
        }
        let Some(keyword) = self.keyword() else { return Ok(None) };
        if self.cursor.is_zsh()
            && let Some(form) = self.zsh_form(keyword)?
        {
            return Ok(Some(form));
        }
        let (closer, read): (_, fn(&mut Self) -> Result<Form>) = match keyword {
            "{" => ("}", |parser| parser.list().map(Form::Group)),
            "[[" => ("]]", Self::test),
            "if" => ("fi", Self::branches),
            "case" => ("esac", Self::case),
            "while" => ("done", |parser| parser.while_loop(false)),
            "until" => ("done", |parser| parser.while_loop(true)),
            "for" | "select" => return self.for_loop(keyword).map(Some),
            _ => return Ok(None),
        };
        self.expect(keyword)?;
        self.block(closer, read).map(Some)
    }

    fn branches(&mut self) -> Result<Form> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat_keyword("elif") {
            let condition = self.list()?;
            self.expect("then")?;
            branches.push(Branch { condition, body: self.list()? });
        }
        let otherwise = if self.eat_keyword("else") { Some(self.list()?) } else { None };
        Ok(Form::If { branches, otherwise })
    }

    fn case(&mut self) -> Result<Form> {
        let subject = self.plain_word()?;
        self.skip_lines()?;
        self.expect("in")?;
        self.skip_lines()?;
        let mut arms = Vec::new();
        while self.keyword() != Some("esac") {
            self.cursor.eat("(");
            let mut patterns = Vec::new();
            while patterns.is_empty() || self.cursor.eat("|") {
                patterns.push(self.plain_word()?);
                self.skip_space();
            }
            self.expect(")")?;
            let body = self.optional_list()?;
            let end = self.cursor.eat_any(&[";;&", ";;", ";&"]);
            arms.push(Arm { patterns, body, falls_through: matches!(end, Some(";;&" | ";&")) });
            if end.is_none() {
                break;
            }
            self.skip_lines()?;
        }
        Ok(Form::Case { subject, arms })
    }

    fn while_loop(&mut self, until: bool) -> Result<Form> {
        let condition = self.list()?;
        self.expect("do")?;
        Ok(Form::While { until, condition, body: self.list()? })
    }

    fn for_loop(&mut self, keyword: &str) -> Result<Form> {
        self.expect(keyword)?;
        self.skip_space();
        if keyword == "for" && self.cursor.rest().starts_with("((") {
            return self.arithmetic_for();
        }
        // Bash refuses a variable that is no plain name only when the loop is run.
        let variable = self.plain_word()?.bare().unwrap_or_default().to_owned();
        let mut values = None;
        self.skip_space();
        // A body in braces needs a separator before it.
        if self.keyword() == Some("{") {
            return Err(self.unexpected());
        }
        if !self.eat_semicolon() {
            self.skip_lines()?;
            values = self.for_values()?;
        }
        Ok(Form::For { variables: vec![variable], values, body: self.for_body()? })
    }

    /// Reads `in` and the words after it, if that comes next.
    pub fn for_values(&mut self) -> Result<Option<Vec<Word>>> {
        if !self.eat_keyword("in") {
            return Ok(None);
        }
        let mut words = Vec::new();
        while !self.eat_semicolon() && self.cursor.peek() != Some('\n') {
            words.push(self.plain_word()?);
        }
        Ok(Some(words))
    }

    pub fn arithmetic_for(&mut self) -> Result<Form> {
        let start = self.cursor.at;
        let arithmetic = self.cursor.arithmetic()?.ok_or_else(|| self.unexpected())?;
        let clauses: Vec<&str> = self.cursor.since(start).split(';').collect();
        // A substitution in the header may hold semicolons of its own.
        let substitutes = self.cursor.since(start).contains(['$', '`']);
        if clauses.len() < 3 || (clauses.len() > 3 && !substitutes) {
            self.cursor.at = start;
            return Err(self.unexpected());
        }
        let header = vec![self.cursor.part(arithmetic, start, true)];
        self.eat_semicolon();
        Ok(Form::ArithmeticFor { header, has_condition: !clauses[1].trim().is_empty(), body: self.for_body()? })
    }

    fn for_body(&mut self) -> Result<List> {
        if self.cursor.is_zsh() {
            return self.loop_body();
        }
        self.skip_lines()?;
        if self.eat_keyword("{") {
            return self.block("}", Self::list);
        }
        self.block("done", |parser| {
            parser.expect("do")?;
            parser.list()
        })
    }
}
