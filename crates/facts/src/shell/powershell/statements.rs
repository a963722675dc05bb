//! Sequences, branches and loops. Every branch is followed, whatever its condition.

use std::rc::Rc;

use super::session::Session;
use super::syntax::{Block, Expression, Statement};
use super::value::{self, Item, Values};
use crate::shell::Result;
use crate::shell::lists::is_failure;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

impl Session<'_, '_> {
    /// A whole script, whose output is printed.
    pub fn script(&mut self, script: &Block, context: &Context) -> Result<Text> {
        self.bind_parameters(script, Vec::new(), context)?;
        let mut printed = Text::default();
        for (index, statement) in script.statements.iter().enumerate() {
            let is_last = index + 1 == script.statements.len();
            let output = self.statement(statement, &context.undecided_if(!is_last))?;
            let output = self.shown(output, context)?;
            printed.append(&value::lines(&output));
        }
        Ok(printed)
    }

    pub fn sequence(&mut self, statements: &[Statement], context: &Context) -> Result<Values> {
        self.nested(|session| {
            let mut output = Vec::new();
            for (index, statement) in statements.iter().enumerate() {
                let is_last = index + 1 == statements.len();
                output.extend(session.statement(statement, &context.undecided_if(!is_last))?);
            }
            Ok(output)
        })
    }

    pub fn statement(&mut self, statement: &Statement, context: &Context) -> Result<Values> {
        self.step()?;
        let undecided = &context.undecided();
        match statement {
            Statement::Pipeline(stages) => self.pipeline(stages, context),
            Statement::Chain { pipelines, has_fallback } => self.chain(pipelines, *has_fallback, context),
            Statement::Background(job) => self.apart(|session| session.statement(job, undecided)),
            Statement::Assignment { target, operator, value } => {
                self.assignment(target, operator, value, context).map(|_| Vec::new())
            }
            Statement::If { branches, otherwise } => self.branches(branches, otherwise.as_ref(), undecided),
            Statement::ForEach { variable, values, body } => {
                let values = self.captured(std::slice::from_ref(values), variable, undecided)?;
                self.each(variable, values, body, undecided)
            }
            Statement::Loop { start, conditions, body } => self.repeat(start.as_deref(), conditions, body, undecided),
            Statement::Switch { subject, reads_file, clauses } => self.switch(subject, *reads_file, clauses, undecided),
            Statement::Try { body, handlers, finally } => self.attempt(body, handlers, finally.as_ref(), undecided),
            Statement::Function { name, body } => {
                self.functions.insert(name.clone(), body.clone());
                Ok(Vec::new())
            }
            Statement::Jump { keyword, value } => self.jump(keyword, value.as_deref(), undecided),
            Statement::Part(block) => self.sequence(&block.statements, undecided),
            Statement::Deferred(blocks) => self.optional(blocks, undecided),
        }
    }

    fn chain(&mut self, pipelines: &[Statement], has_fallback: bool, context: &Context) -> Result<Values> {
        let mut output = Vec::new();
        for (index, pipeline) in pipelines.iter().enumerate() {
            output.extend(match (has_fallback, index) {
                (false, _) => self.statement(pipeline, context)?,
                (true, 0) => self.statement(pipeline, &context.undecided())?,
                (true, _) => self.maybe(|session| session.statement(pipeline, &context.undecided()))?,
            });
        }
        Ok(output)
    }

    fn branches(
        &mut self,
        branches: &[(Statement, Block)],
        otherwise: Option<&Block>,
        context: &Context,
    ) -> Result<Values> {
        let (mut output, mut ends, mut file_test) = (Vec::new(), Vec::new(), None);
        for (condition, body) in branches {
            let first = self.walker.facts.commands.len();
            self.captured(std::slice::from_ref(condition), "condition", context)?;
            file_test = self.file_test(condition, first);
            let (not_taken, first) = (self.state(), self.walker.facts.touches.len());
            output.extend(self.sequence(&body.statements, context)?);
            self.walker.spare_if_present(file_test.as_ref(), true, first);
            ends.push(self.resume(not_taken));
        }
        if let Some(body) = otherwise {
            let first = self.walker.facts.touches.len();
            output.extend(self.sequence(&body.statements, context)?);
            self.walker.spare_if_present(file_test.as_ref(), false, first);
        }
        ends.into_iter().try_for_each(|end| self.join(end)).map(|()| output)
    }

    /// Follows the body for each value, or once for an unknown one.
    pub fn each(&mut self, variable: &str, mut values: Values, body: &Block, context: &Context) -> Result<Values> {
        let (context, mut output, mut has_skipped) = (self.walker.looping(context), Vec::new(), values.is_empty());
        let unknown = Item::unknown(&format!("${variable}"), &Text::default());
        values.reverse();
        while let Some(mut item) = values.pop().or_else(|| std::mem::take(&mut has_skipped).then(|| unknown.clone())) {
            self.step()?;
            let text = item.text();
            if self.walker.skips(&text, &context) {
                has_skipped = true;
                continue;
            }
            if let Item::Text(text) = &mut item {
                text.partial = false;
            }
            self.set(variable, vec![item]);
            let round = |session: &mut Self| session.sequence(&body.statements, &context);
            let is_one_value = !text.has(Kind::Pattern) && !text.has(Kind::Unknown);
            output.extend(if is_one_value { round(self)? } else { self.maybe(round)? });
        }
        Ok(output)
    }

    /// Follows a body that runs any number of times: once, and again if it changed what the first time relied on.
    fn repeat(
        &mut self,
        start: Option<&Statement>,
        conditions: &[Statement],
        body: &Block,
        context: &Context,
    ) -> Result<Values> {
        if let Some(start) = start {
            self.nested(|session| session.statement(start, context))?;
        }
        let mut output = Vec::new();
        for _ in 0..2 {
            let before = self.state();
            self.captured(conditions, "condition", context)?;
            output.extend(self.sequence(&body.statements, context)?);
            self.join(before.clone())?;
            let was_unknown = |values: &Values| matches!(&values[..], [Item::Text(text)] if text.has(Kind::Unknown));
            let is_kept = |(name, old): (&String, &Rc<Values>)| {
                was_unknown(old) || self.variables.get(name).is_some_and(|new| Rc::ptr_eq(old, new))
            };
            if self.walker.shell.keeps(&before.shell) && before.variables.iter().all(is_kept) {
                break;
            }
        }
        Ok(output)
    }

    fn switch(
        &mut self,
        subject: &Expression,
        reads_file: bool,
        clauses: &[(Expression, Block)],
        context: &Context,
    ) -> Result<Values> {
        let mut values = self.evaluate(subject, context)?;
        if reads_file {
            let lines = self.cmdlet("Get-Content", &[("-Path", &values)], None, context)?;
            values = self.kept(lines, "_", context)?;
        }
        let (outer, mut output) = (self.get("_", context), Vec::new());
        for (condition, body) in clauses {
            let pattern = self.evaluate(condition, context)?;
            self.run_blocks(&pattern, &values, context)?;
            self.note_matches(&values, &pattern, context)?;
            let values = self.paid(values.clone())?;
            output.extend(self.maybe(|session| session.each("_", values, body, context))?);
        }
        self.set("_", outer);
        Ok(output)
    }

    /// The body is taken to succeed, as a command is.
    fn attempt(
        &mut self,
        body: &Block,
        handlers: &[Block],
        finally: Option<&Block>,
        context: &Context,
    ) -> Result<Values> {
        let mut output = self.sequence(&body.statements, context)?;
        output.extend(self.optional(handlers, context)?);
        if let Some(block) = finally {
            output.extend(self.sequence(&block.statements, context)?);
        }
        Ok(output)
    }

    fn optional(&mut self, blocks: &[Block], context: &Context) -> Result<Values> {
        let mut output = Vec::new();
        for block in blocks {
            self.step()?;
            output.extend(self.maybe(|session| session.sequence(&block.statements, context))?);
        }
        Ok(output)
    }

    fn jump(&mut self, keyword: &str, value: Option<&Statement>, context: &Context) -> Result<Values> {
        let output = value.map_or(Ok(Vec::new()), |value| self.sequence(std::slice::from_ref(value), context))?;
        let exits = &mut self.walker.shell.exits;
        match keyword {
            "exit" => {
                exits.certain = true;
                exits.possible |= !value::known(&output).is_some_and(is_failure);
                return Ok(Vec::new());
            }
            // Outside a loop, `break` and `continue` end the script with success too.
            "return" | "break" | "continue" => exits.returned = true,
            _ => {}
        }
        Ok(output)
    }
}
