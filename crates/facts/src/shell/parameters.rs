//! The value of `$name`, and of `${name…}` with its operators.

use regex_lite::{NoExpand, Regex};

use super::Result;
use super::limits::Budget;
use super::state::{ARGUMENTS, USUAL_SEPARATORS};
use super::syntax::{Parameter, Part};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use crate::programs::words::WILDCARDS;
use tenter_core::paths;

impl Walker<'_> {
    /// The variable's items. None if the script has not set it, so that it may come from the environment.
    pub fn lookup(&self, name: &str, context: &Context) -> Option<Vec<Text>> {
        let arguments = || self.shell.get(ARGUMENTS).map(|arguments| &arguments.items);
        if let Ok(position @ 1..) = name.parse::<usize>() {
            let arguments = arguments()?;
            let is_unknown = arguments.iter().any(|argument| argument.partial);
            return Some(if is_unknown {
                vec![Text::opaque()]
            } else {
                Vec::from_iter(arguments.get(position - 1).cloned())
            });
        }
        let value = match (name, self.shell.get(name)) {
            ("", _) => Text::opaque(),
            ("*", _) => return arguments().cloned(),
            ("PWD", _) => Text::from(&*self.shell.cwd),
            ("OLDPWD", _) => Text::from(&*self.shell.previous_cwd),
            (_, Some(variable)) => return Some(variable.items.clone()),
            ("IFS", None) => Text::literal(USUAL_SEPARATORS),
            ("HOME", None) if !context.remote => Text::literal(paths::text(self.scene.home)),
            ("TMPDIR", None) if !context.remote => Text::literal(paths::text(self.scene.temp)),
            _ => return None,
        };
        Some(vec![value])
    }

    pub fn scalar(&self, name: &str, context: &Context) -> Text {
        self.lookup(name, context).map_or_else(Text::opaque, |items| items.into_iter().next().unwrap_or_default())
    }

    pub fn parameter(&mut self, parameter: &Parameter, context: &Context) -> Result<Vec<Text>> {
        self.check_parameter(parameter);
        let selector = parameter.index.as_deref().unwrap_or(&parameter.name);
        let items = self.lookup(&parameter.name, context);
        self.budget.spend(items.iter().flatten().map(Text::size).sum())?;
        self.operate(parameter, items.map(|items| select(items, parameter)), selector, context)
    }

    /// Applies the parameter's operator to its items. They stay apart only if `selector` is `@`.
    pub fn operate(
        &mut self,
        parameter: &Parameter,
        items: Option<Vec<Text>>,
        selector: &str,
        context: &Context,
    ) -> Result<Vec<Text>> {
        let mut operands = Vec::new();
        for operand in &parameter.operands {
            operands.push(self.operand(operand, parameter.operator, context)?);
        }
        let operand = operands.pop().unwrap_or_default();
        let is_unknown = items.iter().flatten().any(|item| item.partial);
        let is_missing = items.as_ref().is_none_or(|items| {
            items.is_empty()
                || (parameter.operator.starts_with(':') && items.iter().all(|item| item.known() == Some("")))
        });
        let mut values = match (parameter.operator, items) {
            (":-" | "-" | ":=" | "=", items) if is_missing => {
                // The default is the best guess, but the environment may hold another value.
                self.facts.complete &= items.is_some();
                if parameter.operator.ends_with('=') {
                    self.shell.set(&parameter.name, vec![operand.clone()]);
                }
                vec![operand]
            }
            // The shell stops there, so the empty value is never used.
            (":?" | "?", _) if is_missing => vec![Text::opaque()],
            (_, None) => vec![Text::opaque()],
            (_, Some(items)) if is_unknown => items,
            (":+" | "+", _) => Vec::from_iter((!is_missing).then_some(operand)),
            // These are zsh's modifiers. To bash, an offset that names no variable is 0.
            (":", Some(items))
                if operand
                    .known()
                    .is_some_and(|it| matches!(it, "h" | "t" | "r" | "e") && self.shell.get(it).is_none()) =>
            {
                items
            }
            (":", Some(items)) => slice(items, &operand, selector, &parameter.name),
            (operator @ ("#" | "##" | "%" | "%%" | "/" | "//"), Some(items)) => {
                let (pattern, replacement) = match operands.pop() {
                    Some(pattern) => (pattern, operand),
                    None => (operand, Text::default()),
                };
                let mut edited = Vec::new();
                for item in items {
                    self.spend_on_edit(&item, &pattern, &replacement)?;
                    edited
                        .push(edit(&item, operator, &pattern, &replacement).unwrap_or_else(Text::opaque).fed_by(&item));
                }
                edited
            }
            (_, Some(items)) => items,
        };
        if selector != "@" {
            values = vec![Text::joined(&values, " ")];
        }
        Ok(values)
    }

    pub fn spend_on_edit(&mut self, item: &Text, pattern: &Text, replacement: &Text) -> Result<()> {
        let per_byte = 4 * pattern.written().len() + replacement.size();
        self.budget.spend(4 * Budget::STEP + item.size().saturating_mul(per_byte))
    }

    /// In a pattern, the unquoted parts are marked as such.
    pub fn operand(&mut self, parts: &[Part], operator: &str, context: &Context) -> Result<Text> {
        let mut operand = Text::default();
        for part in parts {
            match part {
                Part::Bare(text) if operator.starts_with(['#', '%', '/']) && text.contains(WILDCARDS) => {
                    operand.push(Kind::Pattern, text);
                }
                _ => operand.append(&self.text(std::slice::from_ref(part), context)?),
            }
        }
        Ok(operand)
    }
}

/// The items that the parameter names. Of one that is wholly unknown, its name here says more than its origin.
pub fn select(items: Vec<Text>, parameter: &Parameter) -> Vec<Text> {
    let selector = parameter.index.as_deref().unwrap_or(&parameter.name);
    if matches!(selector, "@" | "*") || items.iter().any(|item| item.partial) {
        return items;
    }
    let index = parameter.index.as_ref().map_or(0, |index| index.parse().unwrap_or(usize::MAX));
    let unnamed =
        |item: &Text| item.pieces.len() == 1 && item.has(Kind::Unknown) && item.written().starts_with(['$', '`']);
    let item = items.into_iter().nth(index);
    Vec::from_iter(item.map(|item| if unnamed(&item) { Text::opaque().fed_by(&item) } else { item }))
}

/// `${@:2}` and `${array[@]:1}`. A part of a string is left unknown.
fn slice(items: Vec<Text>, offset: &Text, selector: &str, name: &str) -> Vec<Text> {
    match offset.known().and_then(|offset| offset.parse::<usize>().ok()) {
        Some(offset) if matches!(selector, "@" | "*") => {
            items.into_iter().skip(offset.saturating_sub(usize::from(matches!(name, "@" | "*")))).collect()
        }
        _ => vec![Text::opaque()],
    }
}

/// Trims or replaces. Editing a pattern's own text gives the right pattern in the usual cases, such as `${f%.js}`.
pub fn edit(value: &Text, operator: &str, pattern: &Text, replacement: &Text) -> Option<Text> {
    if value.has(Kind::Unknown) || pattern.has(Kind::Unknown) {
        return None;
    }
    let is_anchored = operator.starts_with('/') && pattern.head().starts_with(['#', '%']);
    if is_anchored || pattern.pieces.is_empty() {
        return pattern.pieces.is_empty().then(|| value.clone());
    }
    let mut regex = String::new();
    for piece in &pattern.pieces {
        for c in piece.text.chars() {
            match (piece.kind, c) {
                (Kind::Pattern, '*') => regex += if operator == "#" { ".*?" } else { ".*" },
                (Kind::Pattern, '?') => regex += ".",
                (Kind::Pattern, '[') => return None,
                _ => regex += &regex_lite::escape(&c.to_string()),
            }
        }
    }
    let text = value.written();
    let compile = |regex: String| Regex::new(&format!("(?s){regex}")).ok();
    let edited = match operator {
        "#" | "##" => compile(format!("^{regex}"))?.replace(&text, ""),
        "%" => compile(format!("^(.*){regex}$"))?.replace(&text, "$1"),
        "%%" => compile(format!("{regex}$"))?.replace(&text, ""),
        _ => compile(regex)?.replacen(&text, usize::from(operator == "/"), NoExpand(replacement.known()?)),
    };
    Some(Text::edited(&edited, value.has(Kind::Pattern)))
}
