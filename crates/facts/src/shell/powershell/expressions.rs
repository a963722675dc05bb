//! The value of an expression, and what it means that a command's output is kept or shown.

use super::operators::answer;
use super::session::Session;
use super::syntax::{Expression, Statement};
use super::value::{self, Item, Values};
use super::variables::is_on_drive;
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

impl Session<'_, '_> {
    pub fn evaluate(&mut self, expression: &Expression, context: &Context) -> Result<Values> {
        let values = match expression {
            Expression::Text(text) | Expression::Number(text) => vec![Item::Text(self.holes.fill(text))],
            Expression::Template(parts) => vec![self.template(parts, context)?],
            Expression::Variable(name) if is_on_drive(name) => {
                let text = self.cmdlet("Get-Content", &[("-LiteralPath", &[Item::literal(name)])], None, context)?;
                self.kept(text, name, context)?
            }
            Expression::Variable(name) => self.get(name, context),
            Expression::Group(statements, written) => self.group(statements, written, context)?,
            Expression::List(items) => self.evaluate_all(items, context)?.concat(),
            Expression::Table(entries) => self.table(entries, context)?,
            Expression::Block(block) => vec![Item::Block(block.clone())],
            Expression::Type(name) => vec![Item::Type(name.clone())],
            Expression::Cast(name, operand) => self.nested(|session| session.cast(name, operand, context))?,
            Expression::Unary(operator, operand) => self.nested(|session| session.unary(operator, operand, context))?,
            Expression::Binary(first, rest) => self.binary(first, rest, context)?,
            Expression::Choice(parts) => self.choice(&parts[..], context)?,
            Expression::Access(base, steps) => self.access(base, steps, context)?,
        };
        self.paid(values)
    }

    pub fn evaluate_all(&mut self, expressions: &[Expression], context: &Context) -> Result<Vec<Values>> {
        expressions.iter().map(|expression| self.evaluate(expression, context)).collect()
    }

    fn template(&mut self, parts: &[Expression], context: &Context) -> Result<Item> {
        let mut whole = Item::literal("");
        for part in parts {
            let part = self.evaluate(part, context)?;
            whole = value::concatenated(whole, &part);
        }
        Ok(whole)
    }

    fn group(&mut self, statements: &[Statement], written: &str, context: &Context) -> Result<Values> {
        let context = &context.undecided();
        match statements {
            // In brackets, an assignment gives its value.
            [Statement::Assignment { target, operator, value }] => {
                self.nested(|session| session.assignment(target, operator, value, context))
            }
            _ => self.captured(statements, &format!("({written})"), context),
        }
    }

    fn table(&mut self, entries: &[(Expression, Statement)], context: &Context) -> Result<Values> {
        let mut evaluated = Vec::new();
        for (key, value) in entries {
            let key = self.nested(|session| session.evaluate(key, context))?;
            let key = value::text(&key).written();
            let values = self.captured(std::slice::from_ref(value), &key, &context.undecided())?;
            evaluated.push((key, values));
        }
        Ok(vec![Item::table(evaluated)])
    }

    fn choice(&mut self, parts: &[Expression], context: &Context) -> Result<Values> {
        let all = self.nested(|session| session.evaluate_all(parts, context))?;
        Ok(vec![Item::either(&all[1..].concat())])
    }

    fn cast(&mut self, name: &str, operand: &Expression, context: &Context) -> Result<Values> {
        let values = self.evaluate(operand, context)?;
        Ok(match name {
            "void" => Vec::new(),
            "bool" | "boolean" => answer(),
            "string" => vec![Item::Text(Text { partial: false, ..value::text(&values) })],
            "char" => vec![value::derived(&values)],
            // A cast calls the constructor, which for these opens a file.
            _ if name.starts_with("io.") => self.static_method(name, "new", &[values], context)?,
            _ => values,
        })
    }

    /// The output of statements that goes to a variable or an expression. `name` stands for what is not known of it.
    pub fn captured(&mut self, statements: &[Statement], name: &str, context: &Context) -> Result<Values> {
        let output = self.sequence(statements, context)?;
        self.kept(output, name, context)
    }

    /// A guard takes output that no command consumes for output that is shown. So a `Set-Variable` is listed to consume
    /// it, and `shown` lists a `Write-Output` for whatever is printed after all.
    pub fn kept(&mut self, mut values: Values, name: &str, context: &Context) -> Result<Values> {
        let mut fresh = Vec::new();
        for item in &mut values {
            if let Item::Text(text) = item
                && text.partial
                && text.pieces.is_empty()
            {
                text.push(Kind::Unknown, &format!("${name}"));
                fresh.push(item.clone());
            }
        }
        let sources = value::sources(&fresh);
        if self.may_hold_contents(&sources) {
            self.list_keeper(Text::opaque().fed_by(&sources), context)?;
        }
        Ok(values)
    }

    pub fn list_keeper(&mut self, input: Text, context: &Context) -> Result<()> {
        self.walker.list(&[Text::literal("Set-Variable")], &context.undecided().reading(input)).map(drop)
    }

    pub fn shown(&mut self, values: Values, context: &Context) -> Result<Values> {
        let is_open = |item: &Item| {
            matches!(item, Item::Text(_) | Item::Either(..) | Item::Table(_)) && item.text().has(Kind::Unknown)
        };
        let (open, mut others): (Values, Values) = values.into_iter().partition(is_open);
        if !open.is_empty() {
            others.push(self.list_call("Write-Output", &open, &context.undecided())?);
        }
        Ok(others)
    }

    /// False for the output of a cmdlet that only looks around, such as `Test-Path`.
    pub fn may_hold_contents(&self, text: &Text) -> bool {
        let facts = &self.walker.facts;
        text.from.iter().any(|&index| {
            let call = &facts.invocations[facts.invocations.partition_point(|call| call.command < index)];
            let is_idle_cmdlet =
                call.parsed.program.is_some_and(|it| it.is_cmdlet) && call.effects.names().next().is_none();
            !is_idle_cmdlet || call.program == "echo" || !facts.commands[index as usize].fed_by.is_empty()
        })
    }
}
