//! Pipelines and redirections, and what a command's name stands for: a function, a cmdlet or a program.

use tenter_catalogue::{self as catalogue, plain_name};

use super::NAMES;
use super::binding::{Bound, Given};
use super::session::Session;
use super::syntax::{Argument, Call, Expression, Redirect, Stage};
use super::value::{self, Item, Values};
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

impl Session<'_, '_> {
    pub fn pipeline(&mut self, stages: &[Stage], context: &Context) -> Result<Values> {
        let exits = self.walker.shell.exits;
        let context = context.undecided_if(exits.possible || exits.returned || exits.certain);
        let last_program = stages.iter().rposition(|stage| !keeps_exit_code(stage)).unwrap_or(0);
        let (mut output, readers) = (None, self.readers.len());
        for (index, Stage { call, redirects }) in stages.iter().enumerate() {
            self.step()?;
            let context = &context.undecided_if(index < last_program);
            let mut values = match call {
                Call::Expression(expression) => self.evaluate(expression, context)?,
                Call::Command { name, arguments, is_sourced } => {
                    self.command(name, arguments, *is_sourced, output, context)?
                }
            };
            for redirect in redirects {
                values = self.redirect(redirect, values, context)?;
            }
            output = Some(self.paid(values)?);
        }
        self.readers.truncate(readers);
        Ok(output.unwrap_or_default())
    }

    /// PowerShell sends what is redirected to `Out-File`. Returns what is left in the pipeline.
    fn redirect(&mut self, redirect: &Redirect, output: Values, context: &Context) -> Result<Values> {
        let target = self.evaluate(&redirect.target, context)?;
        let (taken, left) = if redirect.takes_output { (output, Vec::new()) } else { (Vec::new(), output) };
        if target.is_empty() {
            return self.kept(taken, "null", context).map(|_| left);
        }
        let taken = if redirect.takes_output { taken } else { vec![Item::Text(Text::opaque())] };
        let appends = [Item::literal(if redirect.appends { "True" } else { "False" })];
        self.cmdlet("Out-File", &[("-LiteralPath", &target), ("-Append", &appends)], Some(taken), context)?;
        Ok(left)
    }

    fn command(
        &mut self,
        name: &Expression,
        arguments: &[Argument],
        is_sourced: bool,
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let named = self.evaluate(name, context)?;
        let text = Text { partial: false, ..value::text(&named) };
        // A cmdlet may have the name of its module before it.
        let lower = text.known().unwrap_or_default().to_lowercase();
        let lower =
            lower.strip_prefix("microsoft.").and_then(|it| it.split_once('\\')).map_or(&*lower, |(_, name)| name);
        let cmdlet = catalogue::find_cmdlet(lower);
        let function = self.functions.get(lower).cloned();
        let is_program = cmdlet.is_none() && function.is_none() && !matches!(named[..], [Item::Block(_)]);
        let given = self.arguments(arguments, is_program, context)?;
        match (&named[..], function, cmdlet) {
            ([Item::Block(block)], ..) => self.call(block, given, input, is_sourced, context),
            (_, Some(body), _) => self.call_function(lower, &body, given, input, context),
            (_, _, Some((program, own))) => {
                let bound = Bound::new(own, program, given.clone());
                // On Linux and macOS, `rm` and its like are the system's programs, and no aliases.
                let is_systems =
                    catalogue::find(lower).is_some_and(|(it, _)| !it.is_cmdlet) && bound.has_unknown_parameter();
                if is_systems {
                    self.program(&text, &given, input, context)
                } else {
                    self.run_cmdlet(lower, bound, input, context)
                }
            }
            _ => self.program(&text, &given, input, context),
        }
    }

    fn arguments(&mut self, arguments: &[Argument], is_for_program: bool, context: &Context) -> Result<Vec<Given>> {
        let mut given = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Parameter(name, value) => {
                    let value = value.as_ref().map(|value| self.evaluate(value, context)).transpose()?;
                    given.push(Given::Parameter(name.clone(), value));
                }
                // A program gets a list that is written out as one word, commas and all.
                Argument::Value(list @ Expression::List(items)) if is_for_program && items.len() > 1 => {
                    given.push(Given::Value(vec![Item::Text(value::joined(&self.evaluate(list, context)?, ","))]));
                }
                Argument::Value(value) => given.push(Given::Value(self.evaluate(value, context)?)),
                Argument::Splat(name) => {
                    given.extend(self.paid(self.get(name, context))?.into_iter().flat_map(|item| splatted(name, item)))
                }
                Argument::Verbatim(line) => {
                    given.push(Given::Value(self.command_line(&self.holes.fill(line), context)?))
                }
            }
        }
        Ok(given)
    }

    /// Calls a cmdlet for code that does the same.
    pub fn cmdlet(
        &mut self,
        name: &str,
        named: &[(&str, &[Item])],
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let name = name.to_ascii_lowercase();
        let (program, own) = catalogue::find_cmdlet(&name).ok_or_else(|| format!("the catalogue lacks `{name}`"))?;
        let given =
            named.iter().map(|(parameter, values)| Given::Parameter((*parameter).into(), Some(values.to_vec())));
        self.run_cmdlet(&name, Bound::new(own, program, given.collect()), input, context)
    }

    pub fn program(
        &mut self,
        name: &Text,
        given: &[Given],
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let items = Vec::from_iter(given.iter().flat_map(Given::values).cloned());
        let (plain, has_block) = (plain_name(&name.written()), items.iter().any(|it| matches!(it, Item::Block(_))));
        if has_block && NAMES.contains(&plain.as_str()) {
            return self.apart(|session| session.run_blocks(&items, &[], &context.under(&plain)));
        }
        // A cmdlet that the catalogue lacks may well run the blocks that it is given.
        let mut output =
            if has_block && plain.contains('-') { self.run_blocks(&items, &[], context)? } else { Vec::new() };
        // The text of a script is no path, whatever it looks like.
        let takes_script = plain == "cmd" || NAMES.contains(&plain.as_str());
        let word = |text: Text| if takes_script { text } else { self.walker.windows_argument(&text) };
        let mut argv = vec![self.walker.windows_path(name, false)];
        argv.extend(words(given).into_iter().map(word));
        let printed = self.invoke(&argv, input, context)?;
        output.extend(match printed.lines()?.filter(|_| printed.listing || printed.known().is_some()) {
            Some(lines) => lines.into_iter().map(Item::Text).collect(),
            None => vec![Item::Text(Text::opaque().fed_by(&printed))],
        });
        Ok(output)
    }

    /// Lists a command without following it. Returns what it prints.
    pub fn list_call(&mut self, name: &str, arguments: &[Item], context: &Context) -> Result<Item> {
        let words = arguments.iter().map(|item| Text { partial: false, ..item.text() });
        let argv = Vec::from_iter([Text::literal(name)].into_iter().chain(words));
        let index = self.walker.list(&argv, &context.reading(Text::opaque()))?;
        Ok(Item::Text(Text::opaque().printed_by(index)))
    }

    /// Hands a command to the walker. Returns what it prints.
    pub fn invoke(&mut self, argv: &[Text], input: Option<Values>, context: &Context) -> Result<Text> {
        let stdin = input.map_or_else(Text::opaque, |values| value::lines(&values));
        self.walker.invoke(argv, &context.reading(stdin))
    }
}

/// Whether a program before this stage still decides the outcome. `Select-Object -First` ends it early, with success.
fn keeps_exit_code(stage: &Stage) -> bool {
    let Call::Command { name: Expression::Text(name), arguments, .. } = &stage.call else { return false };
    let lower = name.to_lowercase();
    let is_last = |argument: &Argument| match argument {
        Argument::Parameter(name, _) => name.eq_ignore_ascii_case("-Last"),
        Argument::Value(_) => true,
        Argument::Splat(_) | Argument::Verbatim(_) => false,
    };
    match catalogue::find_cmdlet(&lower) {
        Some((_, "Select-Object")) => arguments.iter().all(is_last),
        Some((_, "ForEach-Object" | "Where-Object")) | None => false,
        Some(_) => lower.contains('-') || catalogue::find(&lower).is_none(),
    }
}

/// A table's entries become parameters, and a list's items become arguments.
fn splatted(name: &str, item: Item) -> Vec<Given> {
    let Item::Table(entries) = item else {
        // `$args` remembers which of its items were parameters.
        let is_parameter = |text: &&str| {
            name == "args" && text.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let parameter = item.text().known().filter(is_parameter).map(str::to_owned);
        return vec![parameter.map_or(Given::Value(vec![item]), |name| Given::Parameter(name, None))];
    };
    entries.iter().map(|(key, values)| Given::Parameter(format!("-{key}"), Some(values.clone()))).collect()
}

/// As a program gets them.
pub fn words(given: &[Given]) -> Vec<Text> {
    let mut words = Vec::new();
    for argument in given {
        match argument {
            Given::Parameter(name, _) if name.eq_ignore_ascii_case("-whatif") && argument.is_surely_on() => {
                words.push(Text::literal("-WhatIf"));
            }
            Given::Parameter(name, None) => words.push(Text::literal(name)),
            Given::Parameter(name, Some(values)) => {
                let mut text = Text::new(Kind::Literal, format!("{name}:"));
                text.append(&Text { partial: false, ..value::joined(values, ",") });
                words.push(text);
            }
            Given::Value(values) => words.extend(values.iter().map(Item::word)),
        }
    }
    words
}
