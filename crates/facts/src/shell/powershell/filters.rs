//! Code that picks from what a command has printed: some of its lines, a part of each, or some of the files it lists.
//!
//! Picking from text is listed as the `grep`, `cut` or `sed` that does the same. So a guard can tell code that lists
//! the names in a `.env` file from code that prints its values, as it can in bash.

use super::binding::Bound;
use super::paths::without_last_star;
use super::session::Session;
use super::syntax::{Expression, Step};
use super::value::{self, Item, Values, derived, is_listed, known};
use super::variables::without_scope;
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

/// One test of a `Where-Object`: the property (none for the item itself), the operator, and what it is compared with.
struct Test {
    property: String,
    operator: String,
    values: Values,
}

impl Session<'_, '_> {
    /// None if the values are not what a command has printed.
    pub fn filter(&mut self, argv: &[&str], input: &[Item], context: &Context) -> Result<Option<Item>> {
        let sources = value::sources(input);
        let is_printed = |item: &Item| matches!(item, Item::Text(text) if text.known().is_none() && !text.listing);
        if !input.iter().all(is_printed) || !self.may_hold_contents(&sources) {
            return Ok(None);
        }
        let argv = Vec::from_iter(argv.iter().map(|word| Text::literal(*word)));
        let index = self.walker.list(&argv, &context.undecided().reading(Text::opaque().fed_by(&sources)))?;
        let output =
            Text { partial: input.iter().any(|item| item.text().partial), ..Text::default() }.printed_by(index);
        let mut kept = self.kept(vec![Item::Text(Text { partial: true, ..output.clone() })], "_", context)?;
        Ok(kept.pop().map(|item| Item::Text(Text { partial: output.partial, ..item.text() })))
    }

    pub fn pick_lines(&mut self, lines: Values, pattern: &[Item], context: &Context) -> Result<Values> {
        let picked = known(pattern).map(|it| self.filter(&["grep", "-iE", "-e", it], &lines, context)).transpose()?;
        Ok(vec![picked.flatten().unwrap_or_else(|| derived(&lines))])
    }

    /// Sets `$Matches`, whose first group is often only a line's start.
    pub fn note_matches(&mut self, subject: &[Item], pattern: &[Item], context: &Context) -> Result<()> {
        let mut groups = vec![("0".to_owned(), vec![derived(subject)])];
        if let Some((start, _)) = known(pattern).and_then(|pattern| pattern.split_once(')'))
            && let Some((before, group)) = start.split_once('(')
        {
            let (name, group) = group.strip_prefix("?<").and_then(|it| it.split_once('>')).unwrap_or(("1", group));
            let first = self.filter(&["grep", "-oE", "-e", &format!("{before}({group})")], subject, context)?;
            groups.extend(first.map(|first| (name.to_owned(), vec![first])));
        }
        self.set("matches", vec![Item::table(groups)]);
        Ok(())
    }

    pub fn where_object(&mut self, bound: &Bound, input: Values, context: &Context) -> Result<Values> {
        let input = self.kept(input, "_", context)?;
        let condition = bound.values("-Property");
        self.run_blocks(&condition, &input, context)?;
        let tests = match &condition[..] {
            [Item::Block(block)] => match &block.statements[..] {
                [only] => self.tests(only.expression(), context)?,
                _ => None,
            },
            _ => ["-EQ", "-Like", "-Match", "-In"].into_iter().find(|it| bound.has(it)).zip(known(&condition)).map(
                |(operator, property)| {
                    let (property, operator) = (property.to_lowercase(), operator.to_lowercase());
                    vec![Test { property, operator, values: bound.values("-Value") }]
                },
            ),
        };
        let Some(tests) = tests else { return Ok(input) };
        if matches!(input[..], [Item::File(_), ..]) {
            return self.narrow_files(input, &tests);
        }
        let patterns = Option::<Vec<_>>::from_iter(tests.iter().map(Test::as_regexes));
        let Some(patterns) = patterns.filter(|_| self.may_hold_contents(&value::sources(&input))) else {
            return Ok(input);
        };
        self.pick_lines(input, &[Item::literal(patterns.concat().join("|"))], context)
    }

    /// Tests of which at least one holds for each item that the condition picks. None if they are not known.
    fn tests(&mut self, condition: Option<&Expression>, context: &Context) -> Result<Option<Vec<Test>>> {
        let (first, rest) = match condition {
            Some(Expression::Binary(first, rest)) => (&**first, rest),
            Some(Expression::Group(statements, _)) if statements.len() == 1 => {
                return self.nested(|session| session.tests(statements[0].expression(), context));
            }
            Some(Expression::Access(base, steps)) => return Ok(method_test(base, steps).map(|test| vec![test])),
            _ => return Ok(None),
        };
        let is_all = |wanted: &str| rest.iter().all(|(operator, _)| operator == wanted);
        if is_all("-or") || is_all("-and") {
            let mut all = Vec::new();
            for operand in [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)) {
                all.push(self.tests(Some(operand), context)?);
            }
            if is_all("-and") {
                return Ok(all.into_iter().flatten().next());
            }
            return Ok(Option::<Vec<_>>::from_iter(all).map(|tests| tests.into_iter().flatten().collect()));
        }
        let (item, operator, operand) = match &rest[..] {
            [(operator, item)] if operator == "-contains" => (item, "-in", first),
            [(operator, operand)] if is_listed("-eq -like -match -in", operator) => (first, operator.as_str(), operand),
            _ => return Ok(None),
        };
        let Some(property) = property_of_item(item).filter(|_| is_constant(operand)) else { return Ok(None) };
        Ok(Some(vec![Test { property, operator: operator.into(), values: self.evaluate(operand, context)? }]))
    }

    fn narrow_files(&mut self, files: Values, tests: &[Test]) -> Result<Values> {
        let Some(names) = Option::<Vec<_>>::from_iter(tests.iter().map(Test::as_names)) else { return Ok(files) };
        let (names, mut narrowed) = (names.concat(), Vec::new());
        // The names that were asked for take the place of those with a dot, too.
        for file in files.into_iter().filter(|file| !file.text().written().ends_with("/.*")) {
            let path = file.text();
            let Some(folder) = without_last_star(&path) else {
                narrowed.push(file);
                continue;
            };
            for name in &names {
                self.walker.budget.spend(folder.size() + name.len())?;
                let name = Text::new(if name.contains(['*', '?']) { Kind::Pattern } else { Kind::Literal }, name);
                narrowed.push(Item::File(Text::joined(&[folder.clone(), name], "")));
            }
        }
        Ok(narrowed)
    }
}

impl Test {
    fn texts(&self) -> Option<Vec<&str>> {
        self.values.iter().map(|item| known(std::slice::from_ref(item))).collect()
    }

    /// For lines, and for the names of variables.
    fn as_regexes(&self) -> Option<Vec<String>> {
        if !matches!(self.property.as_str(), "" | "name" | "key" | "line") {
            return None;
        }
        let regex = |text: &str| match (self.operator.as_str(), text.strip_prefix('*')) {
            ("-match", _) => text.to_owned(),
            ("-like", Some(rest)) => rest.trim_end_matches('*').replace('*', ".*"),
            ("-like", None) => format!("^{}", text.trim_end_matches('*').replace('*', ".*")),
            _ => format!("^{text}="),
        };
        Some(self.texts()?.into_iter().map(regex).collect())
    }

    /// Patterns for the names of files.
    fn as_names(&self) -> Option<Vec<String>> {
        let (is_regex, mut names) = (self.operator == "-match", Vec::new());
        for text in self.texts()? {
            let choices = if is_regex { as_globs(text)? } else { vec![text.to_owned()] };
            match self.property.as_str() {
                "name" => names.extend(choices),
                "fullname" if !is_regex => {
                    let pattern = text.replace('\\', "/");
                    names
                        .push(pattern.strip_prefix("*/").or(pattern.starts_with("*.").then_some(&pattern))?.to_owned());
                }
                "extension" => {
                    names.extend(choices.iter().map(|ending| format!("*{}", ending.trim_start_matches('*'))))
                }
                _ => return None,
            }
        }
        Some(names)
    }
}

/// For a regex as plain as `\.(log|tmp)$` or `^(bin|obj)$`.
fn as_globs(regex: &str) -> Option<Vec<String>> {
    let (start, regex) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
    let (end, regex) = regex.strip_suffix('$').map_or(("*", regex), |rest| ("", rest));
    let regex = regex.replace("\\.", ".");
    let (before, choices) = regex.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or(("", &regex));
    let is_plain = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    let is_whole = !choices.contains('|') || choices.len() < regex.len() || (start, end) == ("*", "*");
    (is_whole && is_plain(before) && choices.split('|').all(is_plain))
        .then(|| choices.split('|').map(|choice| [start, before, choice, end].concat()).collect())
}

fn is_item(expression: &Expression) -> bool {
    matches!(expression, Expression::Variable(name) if without_scope(name) == "_")
}

/// `name` for `$_.Name`, and nothing for `$_`.
fn property_of_item(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Access(base, steps) if is_item(base) => property_in(steps),
        _ => is_item(expression).then(String::new),
    }
}

fn property_in(steps: &[Step]) -> Option<String> {
    match steps {
        [] => Some(String::new()),
        [Step::Property(Expression::Text(name))] => Some(name.clone()),
        _ => None,
    }
}

/// As in `$_.Name.EndsWith('.log')`.
fn method_test(base: &Expression, steps: &[Step]) -> Option<Test> {
    let (Step::Method(Expression::Text(method), arguments), leading) = steps.split_last()? else { return None };
    let pattern = match (method.as_str(), &arguments[..]) {
        ("startswith", [Expression::Text(start)]) => format!("{start}*"),
        ("endswith", [Expression::Text(end)]) => format!("*{end}"),
        _ => return None,
    };
    let property = property_in(leading).filter(|_| is_item(base))?;
    Some(Test { property, operator: "-like".into(), values: vec![Item::literal(pattern)] })
}

/// Working it out a second time lists no command.
fn is_constant(expression: &Expression) -> bool {
    match expression {
        Expression::Text(_) | Expression::Variable(_) => true,
        Expression::List(items) => items.iter().all(is_constant),
        Expression::Group(statements, _) => statements.iter().all(|it| it.expression().is_some_and(is_constant)),
        _ => false,
    }
}
