//! Groups, branches and loops. Every branch is followed, whatever its condition.

use std::slice;

use brush_parser::ast::{self, CompoundCommand, CompoundList};

use super::Result;
use super::limits::Budget;
use super::lists::last_words;
use super::state::{ARGUMENTS, unknown_directory};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

impl Walker<'_> {
    pub fn command(&mut self, command: &ast::Command, context: &Context) -> Result<Text> {
        self.steps += 1;
        self.budget.spend(Budget::STEP + self.shell.size())?;
        match command {
            ast::Command::Simple(simple) => self.simple(simple, context),
            ast::Command::Compound(compound, redirects) => {
                self.redirected_compound(compound, redirects.as_ref(), context)
            }
            ast::Command::Function(definition) => self.define(definition, context),
            ast::Command::ExtendedTest(..) => Err(unsupported()),
        }
    }

    pub fn redirected_compound(
        &mut self,
        compound: &CompoundCommand,
        redirects: Option<&ast::RedirectList>,
        context: &Context,
    ) -> Result<Text> {
        let redirects = redirects.iter().flat_map(|list| &list.0);
        self.nested(|walker| {
            walker.redirected(redirects, context, |walker, context| walker.compound(compound, context))
        })
    }

    fn compound(&mut self, compound: &CompoundCommand, context: &Context) -> Result<Text> {
        match compound {
            CompoundCommand::BraceGroup(group) => self.block(&group.list, context),
            CompoundCommand::Subshell(inner) => {
                self.subshell(|walker| walker.block(&inner.list, &context.in_own_shell()))
            }
            CompoundCommand::IfClause(clause) => self.if_clause(clause, &context.undecided()),
            CompoundCommand::CaseClause(clause) => self.case_clause(clause, &context.undecided()),
            CompoundCommand::ForClause(clause) => self.for_loop(clause, context),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.while_loop(clause, context)
            }
            // `syntax` passes these on in other forms.
            CompoundCommand::Arithmetic(_)
            | CompoundCommand::ArithmeticForClause(_)
            | CompoundCommand::Coprocess(_) => Err(unsupported()),
        }
    }

    fn block(&mut self, list: &CompoundList, context: &Context) -> Result<Text> {
        self.sequence(slice::from_ref(list), context)
    }

    fn if_clause(&mut self, clause: &ast::IfClauseCommand, context: &Context) -> Result<Text> {
        let others = clause.elses.iter().flatten().map(|other| (other.condition.as_ref(), &other.body));
        let mut output = Text::opaque();
        let mut ends = Vec::new();
        for (condition, body) in [(Some(&clause.condition), &clause.then)].into_iter().chain(others) {
            let Some(condition) = condition else {
                output.append(&self.block(body, context)?);
                break;
            };
            output.append(&self.block(condition, context)?);
            let not_taken = self.shell.clone();
            output.append(&self.block(body, context)?);
            ends.push(std::mem::replace(&mut self.shell, not_taken));
        }
        ends.into_iter().for_each(|end| self.shell.join(end));
        Ok(output)
    }

    fn case_clause(&mut self, clause: &ast::CaseClauseCommand, context: &Context) -> Result<Text> {
        for word in clause.cases.iter().flat_map(|arm| &arm.patterns).chain([&clause.value]) {
            self.text(&context.script.word(word)?.parts, context)?;
        }
        let mut output = Text::opaque();
        let mut ends = Vec::new();
        for arm in &clause.cases {
            let Some(body) = &arm.cmd else { continue };
            let not_taken = self.shell.clone();
            output.append(&self.block(body, context)?);
            let end = std::mem::replace(&mut self.shell, not_taken);
            match arm.post_action {
                ast::CaseItemPostAction::ExitCase => ends.push(end),
                _ => self.shell.join(end),
            }
        }
        ends.into_iter().for_each(|end| self.shell.join(end));
        Ok(output)
    }

    fn for_loop(&mut self, clause: &ast::ForClauseCommand, context: &Context) -> Result<Text> {
        let (name, body) = (&clause.variable_name, &clause.body.list);
        let mut values = Vec::new();
        for word in clause.values.iter().flatten() {
            values.extend(self.fields(&context.script.word(word)?.parts, context)?);
        }
        if clause.values.is_none() {
            values = self.shell.get(ARGUMENTS).map(|arguments| arguments.items.clone()).unwrap_or_default();
        }
        let context = self.looping(context);
        let (mut output, mut has_unknown) = (Text::default(), values.is_empty());
        for value in values {
            if self.skips(&value, &context) {
                has_unknown = true;
                continue;
            }
            let is_one_value = !value.has(Kind::Pattern) && !value.has(Kind::Unknown);
            let cwd = self.shell.cwd.clone();
            self.shell.set(name, vec![value]);
            output.append(&self.block(body, &context)?);
            if !is_one_value && self.shell.cwd != cwd {
                self.shell.enter(&unknown_directory());
            }
        }
        if has_unknown {
            output.append(&self.repeat(|walker| {
                walker.shell.forget(name);
                walker.block(body, &context)
            })?);
        }
        Ok(output)
    }

    fn while_loop(&mut self, clause: &ast::WhileOrUntilClauseCommand, context: &Context) -> Result<Text> {
        let ast::WhileOrUntilClauseCommand(condition, body, _) = clause;
        let first = condition.0.first().map(|item| last_words(&item.0.first, &context.script)).unwrap_or_default();
        let reads = first.first().is_some_and(|name| name.bare() == Some("read"));
        let round = |walker: &mut Self, context: &Context| {
            let mut output = walker.block(condition, context)?;
            let rest = if reads { context.reading(Text::opaque()) } else { context.clone() };
            output.append(&walker.block(&body.list, &rest)?);
            Ok(output)
        };
        if !reads {
            return self.repeat(|walker| round(walker, &context.undecided()));
        }
        self.budget.spend(context.stdin.size())?;
        let (lines, context) = (context.stdin.lines()?.unwrap_or_default(), self.looping(context));
        let (mut output, mut has_unknown) = (Text::default(), lines.is_empty());
        for line in lines {
            if self.skips(&line, &context) {
                has_unknown = true;
            } else {
                output.append(&round(self, &context.reading(Text { listing: context.stdin.listing, ..line }))?);
            }
        }
        if has_unknown {
            let context = context.reading(Text::opaque().fed_by(&context.stdin));
            output.append(&self.repeat(|walker| round(walker, &context))?);
        }
        Ok(output)
    }

    /// Follows a body that runs any number of times: once, and again if it changed what the first time relied on.
    fn repeat(&mut self, round: impl Fn(&mut Self) -> Result<Text>) -> Result<Text> {
        let mut output = Text::opaque();
        for _ in 0..2 {
            let start = self.shell.clone();
            output.append(&round(self)?);
            self.shell.join(start.clone());
            if self.shell.keeps(&start) {
                break;
            }
        }
        Ok(output)
    }
}

fn unsupported() -> String {
    "the command uses shell syntax that tenter cannot follow".into()
}
