//! Pipelines, and a command with its arguments and redirections.

use super::operands::{Mode, number_length};
use super::parser::{DASHES, LINE_ENDS, Parser, ends_word, is_name_letter, is_quote};
use super::{Argument, Call, Expression, Redirect, Result, Stage, Statement};

const ASSIGNMENTS: [&str; 7] = ["=", "+=", "-=", "*=", "/=", "%=", "??="];

impl Parser<'_> {
    /// An assignment, or pipelines with `&&` and `||` between them.
    pub fn pipelines(&mut self) -> Result<Statement> {
        let first = match self.stage()? {
            Stage { call: Call::Expression(target), redirects } if redirects.is_empty() => {
                if let Some(operator) = self.cursor.eat_any(&ASSIGNMENTS) {
                    self.skip_lines()?;
                    return Ok(Statement::Assignment {
                        target,
                        operator,
                        value: Box::new(self.nested(Self::statement)?),
                    });
                }
                // Attributes stand before `param` with nothing between.
                if matches!(target, Expression::Type(_) | Expression::Cast(..)) && self.word_ahead() == "param" {
                    return Ok(Statement::of(target));
                }
                Stage { call: Call::Expression(target), redirects }
            }
            stage => stage,
        };
        let (mut pipelines, mut has_fallback) = (vec![self.pipeline(first)?], false);
        while let Some(link) = self.cursor.eat_any(&["&&", "||"]) {
            has_fallback |= link == "||";
            self.skip_lines()?;
            let first = self.stage()?;
            pipelines.push(self.pipeline(first)?);
        }
        let chain =
            if pipelines.len() == 1 { pipelines.remove(0) } else { Statement::Chain { pipelines, has_fallback } };
        if self.cursor.eat("&") {
            return Ok(Statement::Background(Box::new(chain)));
        }
        if self.is_at_statement_end() { Ok(chain) } else { Err(self.cursor.unexpected()) }
    }

    fn pipeline(&mut self, first: Stage) -> Result<Statement> {
        let mut stages = vec![first];
        while self.eat_pipe()? {
            self.skip_lines()?;
            if self.is_at_expression() {
                return Err(self.cursor.unexpected());
            }
            stages.push(self.stage()?);
        }
        Ok(Statement::Pipeline(stages))
    }

    /// The pipe may also start the next line.
    fn eat_pipe(&mut self) -> Result<bool> {
        let start = self.cursor.at;
        self.skip_lines()?;
        let is_next = !self.rest().starts_with("||") && self.cursor.eat("|");
        if !is_next {
            self.cursor.at = start;
        }
        Ok(is_next)
    }

    fn is_at_expression(&self) -> bool {
        let mut letters = self.rest().chars();
        match (letters.next(), letters.next()) {
            (Some('$'), Some(next)) => is_name_letter(next) || "({$?^:".contains(next),
            (Some('(' | '[' | '{' | '@' | '!' | '+' | ','), _) => true,
            (Some(first), Some(next)) if DASHES.contains(&first) && next.is_alphabetic() => {
                self.unary_ahead().is_some()
            }
            (Some(first), _) if DASHES.contains(&first) => true,
            _ => self.rest().starts_with(is_quote) || number_length(self.rest()) > 0,
        }
    }

    fn stage(&mut self) -> Result<Stage> {
        let mut redirects = Vec::new();
        if !self.is_at_expression() {
            let call = self.command(&mut redirects)?;
            return Ok(Stage { call, redirects });
        }
        let call = Call::Expression(self.expression()?);
        while self.redirect(&mut redirects)? {
            self.skip_blanks()?;
        }
        Ok(Stage { call, redirects })
    }

    fn command(&mut self, redirects: &mut Vec<Redirect>) -> Result<Call> {
        let is_operand = |letter| ends_word(letter) || "$\"'".contains(letter);
        let is_sourced = self.rest().strip_prefix('.').is_some_and(|rest| rest.starts_with(is_operand));
        let is_called = is_sourced || self.at(&['&']);
        if is_called {
            self.cursor.take(1);
            self.skip_blanks()?;
        }
        let (name, mut arguments) = (self.command_name(is_called)?, Vec::new());
        loop {
            self.skip_blanks()?;
            if self.is_at_statement_end() || self.at(&['|', '&']) {
                return Ok(Call::Command { name, arguments, is_sourced });
            }
            if !self.redirect(redirects)? {
                arguments.push(self.element()?);
            }
        }
    }

    fn command_name(&mut self, is_called: bool) -> Result<Expression> {
        let start = self.cursor.at;
        // A word that looks like a parameter ends at its colon, even in a command's place.
        if self.parameter_name().is_some() && self.cursor.eat(":") {
            return Ok(Expression::Text(self.cursor.since(start).into()));
        }
        self.cursor.at = start;
        Ok(match self.argument()? {
            // Without `&` or `.`, a variable in the name is not filled in.
            Expression::Template(_) if !is_called => {
                Expression::Text(self.cursor.since(start).replace(['"', '\''], ""))
            }
            name => name,
        })
    }

    /// False if none comes next. One that only joins two streams is left out.
    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Result<bool> {
        let (stream, length) = match self.rest().as_bytes() {
            [b'>', ..] => (b'1', 1),
            [stream @ (b'1'..=b'6' | b'*'), b'>', ..] => (*stream, 2),
            _ => return Ok(false),
        };
        self.cursor.take(length);
        if stream == b'1' || !self.cursor.eat("&1") {
            let appends = self.cursor.eat(">");
            self.skip_blanks()?;
            redirects.push(Redirect { takes_output: matches!(stream, b'1' | b'*'), appends, target: self.argument()? });
        }
        Ok(true)
    }

    fn element(&mut self) -> Result<Argument> {
        self.cursor.count_token()?;
        let rest = self.rest();
        if rest.strip_prefix("--%").is_some_and(|after| after.chars().next().is_none_or(ends_word)) {
            self.cursor.take(3);
            return Ok(Argument::Verbatim(self.verbatim().into()));
        }
        if let Some(after) = rest.strip_prefix('@')
            && let length @ 1.. = after.find(|letter| !is_name_letter(letter)).unwrap_or(after.len())
            && after[length..].chars().next().is_none_or(ends_word)
        {
            return Ok(Argument::Splat(self.cursor.take(1 + length)[1..].to_lowercase()));
        }
        let Some(name) = self.parameter_name() else { return self.argument_list().map(Argument::Value) };
        if !self.cursor.eat(":") {
            return Ok(Argument::Parameter(name, None));
        }
        self.skip_blanks()?;
        Ok(Argument::Parameter(name, Some(self.argument_list()?)))
    }

    /// The rest of the line, up to a pipe that is not in quotes.
    fn verbatim(&mut self) -> &str {
        let (rest, mut is_quoted) = (self.rest(), false);
        let end = rest.char_indices().find(|&(at, letter)| {
            is_quoted ^= letter == '"';
            LINE_ENDS.contains(&letter) || (!is_quoted && (letter == '|' || rest[at..].starts_with("&&")))
        });
        self.cursor.take(end.map_or(rest.len(), |(at, _)| at))
    }

    fn parameter_name(&mut self) -> Option<String> {
        let after = self.rest().strip_prefix(DASHES)?;
        if !after.starts_with(|letter: char| letter.is_alphabetic() || "_?".contains(letter)) {
            return None;
        }
        let length = after.find(|it| ends_word(it) || is_quote(it) || ".[:".contains(it)).unwrap_or(after.len());
        // With a quote in it, the whole is a plain word.
        if after[length..].starts_with(is_quote) {
            return None;
        }
        self.cursor.take_char();
        Some(format!("-{}", self.cursor.take(length)))
    }

    fn argument_list(&mut self) -> Result<Expression> {
        let mut items = vec![self.argument()?];
        self.skip_blanks()?;
        while self.cursor.eat(",") {
            self.skip_lines()?;
            items.push(self.argument()?);
            self.skip_blanks()?;
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Expression::List(items) })
    }

    /// One value where a word needs no quotes.
    pub fn argument(&mut self) -> Result<Expression> {
        self.cursor.count_token()?;
        let rest = self.rest();
        let is_operand = match rest.strip_prefix(['$', '@']) {
            Some(after) if rest.starts_with('$') => after.starts_with('(') || self.is_at_lone_variable(),
            Some(after) => after.starts_with(['(', '{', '"', '\'']),
            None => self.at(&['(', '{']) || self.rest().starts_with(is_quote),
        };
        if is_operand {
            return self.operand(Mode::Argument);
        }
        if rest.chars().next().is_none_or(|first| ends_word(first) || "<>".contains(first)) {
            return Err(self.cursor.unexpected());
        }
        // Each is a word of its own, so `.$name` is the working directory and then a name.
        let is_alone = rest.starts_with(']') || [".$", ".'", ".\""].iter().any(|start| rest.starts_with(start));
        if is_alone { Ok(Expression::Text(self.cursor.take(1).into())) } else { self.bare_word() }
    }

    /// In `$folder\name` and `${key}=1`, the variable is only the start of a longer word. `$key=1` is two words.
    fn is_at_lone_variable(&mut self) -> bool {
        let start = self.cursor.at;
        self.cursor.take(1);
        let ends = if self.at(&['{']) { ".[" } else { ".[=" };
        let is_lone = self.variable_name().is_ok()
            && self
                .cursor
                .peek()
                .is_none_or(|next| ends_word(next) || ends.contains(next) || self.rest().starts_with("::"));
        self.cursor.at = start;
        is_lone
    }
}
