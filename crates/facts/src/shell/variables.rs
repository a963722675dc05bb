//! Assignments, and the builtins that set variables.

use std::rc::Rc;

use super::Result;
use super::options::Options;
use super::state::{Saved, Shape};
use super::syntax::{Part, Word, name_length};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

pub const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

/// Whether it is `export` or its kin with names to declare. That starts nothing, and neither uses nor prints the
/// environment.
pub fn only_declares(argv: &[Text]) -> bool {
    let [builtin, arguments @ ..] = argv else { return false };
    builtin.known().is_some_and(|name| DECLARATIONS.contains(&name))
        && arguments.iter().any(|argument| name_length(argument.head()) > 0)
        && !arguments.iter().any(|argument| argument.head().starts_with('-') && argument.head().contains('p'))
}

/// The name and the value of an argument of the form `name=value`.
pub fn split_assignment(argument: &Text) -> Option<(&str, Text)> {
    let head = argument.head();
    let (name, rest) = head.split_at(name_length(head));
    (!name.is_empty() && rest.starts_with('=')).then(|| (name, argument.skip(name.len() + 1)))
}

fn target(assignment: &Word) -> (&str, &str) {
    match assignment.parts.first() {
        Some(Part::Bare(target)) => target.split_at(name_length(target)),
        _ => ("", ""),
    }
}

impl Walker<'_> {
    /// Returns what the variable held before.
    pub fn assign(&mut self, assignment: &Word, context: &Context) -> Result<Saved> {
        let (name, operator) = target(assignment);
        let saved = self.shell.save(name);
        let old_shape = self.shell.get(name).map_or(Shape::Scalar, |old| old.shape);
        let adds_item = old_shape == Shape::Array && operator == "+=";
        let is_array = matches!(assignment.parts[1..], [Part::Array(_)]);
        self.note_difference(|_| adds_item && !is_array);
        let items = match (&assignment.parts[1..], operator) {
            ([Part::Array(elements)], "=") => self.elements(elements, context)?,
            ([Part::Array(elements)], _) => {
                let mut items = self.copy_of_items(name)?;
                items.extend(self.elements(elements, context)?);
                items
            }
            (value, "=") => vec![self.text(value, context)?],
            (value, _) if adds_item && self.is_zsh() => {
                let mut items = self.copy_of_items(name)?;
                items.push(self.text(value, context)?);
                items
            }
            (value, "+=") => {
                let mut text = self.scalar(name, context);
                self.budget.spend(text.size())?;
                text.append(&self.text(value, context)?);
                vec![text]
            }
            (value, _) => vec![Text::opaque().fed_by(&self.text(value, context)?)],
        };
        let stays_array = adds_item && self.is_zsh();
        match old_shape {
            _ if !is_array && !stays_array => self.shell.set(name, items),
            Shape::Map => self.shell.set_array(name, items, Shape::Map),
            _ => self.shell.set_array(name, items, Shape::Array),
        }
        Ok(saved)
    }

    /// An argument of `export` or its kin. What `name=value` cannot carry, such as an array, is assigned at once.
    pub fn declared_argument(&mut self, builtin: &str, assignment: &Word, context: &Context) -> Result<Text> {
        let (name, operator) = target(assignment);
        if operator == "=" && !matches!(assignment.parts.last(), Some(Part::Array(_))) {
            return self.text(&assignment.parts, context);
        }
        self.make_local(builtin, name);
        self.assign(assignment, context)?;
        Ok(Text::literal(name))
    }

    pub fn declare(&mut self, builtin: &str, arguments: &[Text]) {
        let options = Options::of(builtin, arguments);
        let operands = options.rest();
        if options.has("-f") {
            return operands.iter().for_each(|name| self.export_function(name.head()));
        }
        for operand in operands {
            let name = &operand.head()[..name_length(operand.head())];
            if !options.has("-g") {
                self.make_local(builtin, name);
            }
            if let Some((name, value)) = split_assignment(operand) {
                // These change the value, or make it the name of another variable.
                let is_transformed = builtin != "export" && options.has_any(&["-n", "-i", "-l", "-u", "-A"]);
                self.shell.set(name, vec![if is_transformed { Text::opaque() } else { value }]);
            }
            if options.has("-A") && self.is_zsh() {
                let items = self.shell.get(name).map(|old| old.items.clone()).unwrap_or_default();
                self.shell.set_array(name, items, Shape::Map);
            }
            if builtin == "export" || options.has("-x") {
                self.shell.export(name, !options.has("-n"));
            }
        }
    }

    fn make_local(&mut self, builtin: &str, name: &str) {
        if !matches!(builtin, "export" | "readonly")
            && let Some(call) = self.calls.last_mut()
        {
            call.locals.push(self.shell.save(name));
        }
    }

    pub fn unset(&mut self, arguments: &[Text]) {
        let options = Options::of("unset", arguments);
        for operand in options.rest().iter().map(Text::head) {
            let (name, index) = operand.split_at(name_length(operand));
            if options.has("-f") {
                Rc::make_mut(&mut self.shell.functions).remove(operand);
            } else if index.is_empty() {
                self.shell.set(name, Vec::new());
            } else {
                self.shell.forget(name);
            }
        }
    }

    /// `read` knows its line only if there is just one, as an earlier `read` may have taken others.
    pub fn read_line(&mut self, arguments: &[Text], stdin: &Text) -> Result<()> {
        let options = Options::of("read", arguments);
        let names = options.rest();
        let line = stdin
            .lines()?
            .filter(|lines| lines.len() == 1 && !options.has_any(&["-n", "-N", "-u"]))
            .and_then(|mut lines| lines.pop());
        let separators = self.shell.separators()?;
        let words = line.map(|line| line.split(&separators)).transpose()?;
        let unknown = || vec![Text::opaque().fed_by(stdin)];
        if let Some(array) = options.value("-a") {
            self.shell.set_array(array.head(), words.unwrap_or_else(unknown), Shape::Array);
            return Ok(());
        }
        let names: Vec<&str> = if names.is_empty() { vec!["REPLY"] } else { names.iter().map(Text::head).collect() };
        // One unknown piece may hold the words of several variables.
        let words = words.filter(|words| names.len() == 1 || !words.iter().any(|word| word.has(Kind::Unknown)));
        let separator = separators.chars().next().map(String::from).unwrap_or_default();
        for (index, name) in names.iter().enumerate() {
            let value = |words: &Vec<Text>| {
                let rest = words.get(index..).unwrap_or_default();
                vec![Text::joined(if index + 1 == names.len() { rest } else { &rest[..rest.len().min(1)] }, &separator)]
            };
            self.shell.set(name, words.as_ref().map_or_else(unknown, value));
        }
        Ok(())
    }

    pub fn read_lines(&mut self, arguments: &[Text], stdin: &Text) -> Result<()> {
        let names = Options::of("mapfile", arguments).rest();
        let lines = stdin.lines()?.unwrap_or_else(|| vec![Text::opaque().fed_by(stdin)]);
        self.shell.set(names.first().map_or("MAPFILE", Text::head), lines);
        Ok(())
    }

    fn copy_of_items(&mut self, name: &str) -> Result<Vec<Text>> {
        let items = self.shell.get(name).map(|old| old.items.clone()).unwrap_or_default();
        self.budget.spend(items.iter().map(Text::size).sum())?;
        Ok(items)
    }
}
