//! Groups, branches and loops. Every branch is followed, whatever its condition.

use super::Result;
use super::limits::Budget;
use super::lists::{in_background, last_name};
use super::multiplying::spins;
use super::state::{ARGUMENTS, unknown_directory};
use super::syntax::{Arm, Branch, Chain, Command, Compound, Form, Part, Word};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

impl Walker<'_> {
    pub fn command(&mut self, command: &Command, context: &Context) -> Result<Text> {
        self.steps += 1;
        self.budget.spend(Budget::STEP + self.shell.size())?;
        match command {
            Command::Simple(simple) => self.simple(simple, context),
            Command::Compound(compound) => self.compound(compound, context),
            Command::Function { name, body } => self.define(name, body, context),
            Command::Coprocess(command) => {
                // Its input and output are pipes to the shell.
                let job = in_background(context).reading(Text::opaque()).under("coproc");
                self.subshell(|walker| walker.command(command, &job))?;
                Ok(Text::default())
            }
        }
    }

    pub fn compound(&mut self, compound: &Compound, context: &Context) -> Result<Text> {
        self.nested(|walker| {
            walker.redirected(&compound.redirects, context, |walker, context| walker.form(&compound.form, context))
        })
    }

    fn form(&mut self, form: &Form, context: &Context) -> Result<Text> {
        match form {
            Form::Group(list) => self.sequence(list, context),
            Form::Always(list) => self.sequence(list, &context.undecided()),
            Form::Subshell(list) => self.subshell(|walker| walker.sequence(list, &context.in_own_shell())),
            Form::Test(parts) => self.text(parts, context).map(|_| Text::opaque()),
            Form::If { branches, otherwise } => self.if_clause(branches, otherwise.as_deref(), &context.undecided()),
            Form::Case { subject, arms } => self.case_clause(subject, arms, &context.undecided()),
            Form::For { variables, values, body } => self.for_loop(variables, values.as_deref(), body, context),
            Form::Repeat { count, body } => {
                self.text(&count.parts, context)?;
                self.repeat(|walker| walker.sequence(body, &context.undecided()))
            }
            Form::ArithmeticFor { header, body, .. } => self.arithmetic_for(header, body, &self.inside(form, context)),
            Form::While { condition, body, .. } => self.while_loop(condition, body, &self.inside(form, context)),
        }
    }

    /// The context inside a loop that runs as long as a condition holds.
    fn inside(&self, form: &Form, context: &Context) -> Context {
        let mut inside = context.undecided();
        inside.spins = context.spins || spins(form, &self.shell);
        inside
    }

    fn if_clause(&mut self, branches: &[Branch], otherwise: Option<&[Chain]>, context: &Context) -> Result<Text> {
        let mut output = Text::opaque();
        let (mut ends, mut file_test) = (Vec::new(), None);
        for Branch { condition, body } in branches {
            output.append(&self.sequence(condition, context)?);
            let last = condition.last().filter(|chain| chain.links.is_empty());
            file_test = last.and_then(|chain| self.file_test(&chain.first));
            let (not_taken, first) = (self.shell.clone(), self.facts.touches.len());
            output.append(&self.sequence(body, context)?);
            self.spare_if_present(file_test.as_ref(), true, first);
            ends.push(std::mem::replace(&mut self.shell, not_taken));
        }
        if let Some(body) = otherwise {
            let first = self.facts.touches.len();
            output.append(&self.sequence(body, context)?);
            self.spare_if_present(file_test.as_ref(), false, first);
        }
        ends.into_iter().for_each(|end| self.shell.join(end));
        Ok(output)
    }

    fn case_clause(&mut self, subject: &Word, arms: &[Arm], context: &Context) -> Result<Text> {
        for word in arms.iter().flat_map(|arm| &arm.patterns).chain([subject]) {
            self.text(&word.parts, context)?;
        }
        let mut output = Text::opaque();
        let mut ends = Vec::new();
        for arm in arms.iter().filter(|arm| !arm.body.is_empty()) {
            let not_taken = self.shell.clone();
            output.append(&self.sequence(&arm.body, context)?);
            let end = std::mem::replace(&mut self.shell, not_taken);
            if arm.falls_through {
                self.shell.join(end);
            } else {
                ends.push(end);
            }
        }
        ends.into_iter().for_each(|end| self.shell.join(end));
        Ok(output)
    }

    fn for_loop(
        &mut self,
        names: &[String],
        words: Option<&[Word]>,
        body: &[Chain],
        context: &Context,
    ) -> Result<Text> {
        let mut values = Vec::new();
        for word in words.unwrap_or_default() {
            values.extend(self.fields(&word.parts, context)?);
        }
        if words.is_none() {
            values = self.shell.get(ARGUMENTS).map(|arguments| arguments.items.clone()).unwrap_or_default();
        }
        let context = self.looping(context);
        let (mut output, mut has_unknown) = (Text::default(), values.is_empty());
        if names.len() > 1 && values.iter().any(|value| value.known().is_none()) {
            // One pattern may stand for several values, so each variable may get any of them.
            self.budget.spend(values.iter().map(Text::size).sum::<usize>().saturating_mul(names.len()))?;
            values = values.iter().flat_map(|value| vec![value.clone(); names.len()]).collect();
        }
        for round in values.chunks(names.len()) {
            if round.iter().all(|value| self.skips(value, &context)) {
                has_unknown = true;
                continue;
            }
            let is_one_value = !round.iter().any(|value| value.has(Kind::Pattern) || value.has(Kind::Unknown));
            let cwd = self.shell.cwd.clone();
            self.budget.spend(names.len() * Budget::STEP)?;
            for (index, name) in names.iter().enumerate() {
                self.shell.set(name, vec![round.get(index).cloned().unwrap_or_default()]);
            }
            output.append(&self.sequence(body, &context)?);
            if !is_one_value && self.shell.cwd != cwd {
                self.shell.enter(&unknown_directory());
            }
        }
        if has_unknown {
            output.append(&self.repeat(|walker| {
                names.iter().for_each(|name| walker.shell.forget(name));
                walker.sequence(body, &context)
            })?);
        }
        Ok(output)
    }

    fn arithmetic_for(&mut self, header: &[Part], body: &[Chain], context: &Context) -> Result<Text> {
        self.repeat(|walker| {
            walker.text(header, context)?;
            walker.sequence(body, context)
        })
    }

    fn while_loop(&mut self, condition: &[Chain], body: &[Chain], context: &Context) -> Result<Text> {
        let reads = condition.first().is_some_and(|chain| last_name(&chain.first) == Some("read"));
        let round = |walker: &mut Self, context: &Context| {
            let mut output = walker.sequence(condition, context)?;
            let rest = if reads { context.reading(Text::opaque()) } else { context.clone() };
            output.append(&walker.sequence(body, &rest)?);
            Ok(output)
        };
        if !reads {
            return self.repeat(|walker| round(walker, context));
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
