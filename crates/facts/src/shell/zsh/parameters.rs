//! The words that a parameter becomes in zsh, which neither cuts it at blanks nor takes it for a pattern unless told to.

use std::collections::BTreeSet;

use super::super::Result;
use super::super::expand::is_pattern;
use super::super::parameters::{edit, select};
use super::super::state::{ARGUMENTS, Shape};
use super::super::syntax::zsh::{Modifier, ZshParameter, qualifiers::bare};
use super::super::syntax::{Expansion, Parameter, Part};
use super::super::text::{Kind, Text};
use super::super::walker::{Context, Walker};
use super::subscripts::Value;

/// With any other flag, the value counts as unknown.
const KNOWN_FLAGS: &str = "=~^#@fF0sjuULoOkvMq";

impl Walker<'_> {
    pub fn zsh_parameter(&mut self, parameter: &ZshParameter, context: &Context) -> Result<Vec<Text>> {
        let Value { items, shape } = self.zsh_value(parameter, context)?;
        let mut items = items.unwrap_or_else(|| vec![Text::opaque()]);
        if parameter.quoted {
            return Ok(if shape == Shape::Scalar { vec![Text::joined(&items, " ")] } else { items });
        }
        // A default that is written in the script is a pattern like any other word.
        let mut defaults = parameter.plain.operands.iter().flatten().filter_map(bare);
        let has_pattern = parameter.plain.operator.ends_with(['-', '+']) && defaults.any(is_pattern);
        if parameter.has('~') || has_pattern || self.shell.zsh.globs_values {
            let pieces = items.iter_mut().flat_map(|item| &mut item.pieces);
            for piece in pieces.filter(|piece| piece.kind == Kind::Literal && is_pattern(&piece.text)) {
                // Zsh's own forms of a pattern are not worked out in a value.
                piece.kind = if piece.text.contains(['(', '<']) { Kind::Unknown } else { Kind::Pattern };
            }
        }
        Ok(items)
    }

    /// The steps are in zsh's order.
    fn zsh_value(&mut self, parameter: &ZshParameter, context: &Context) -> Result<Value> {
        let mut value = self.subject(parameter, context)?;
        let mut keeps_items = !parameter.quoted || parameter.has('@') || parameter.plain.name == ARGUMENTS;
        for subscript in &parameter.subscripts {
            let subscript = self.text(subscript, context)?;
            keeps_items |= subscript.known() == Some("@");
            value = self.subscripted(value, &subscript, context)?;
        }
        if value.shape == Shape::Map {
            value = entries(value, parameter);
        }
        let is_slice = parameter.plain.operator == ":";
        if !keeps_items && !is_slice && !parameter.has('#') && !parameter.has('j') && !parameter.has('F') {
            value = joined(value, " ");
        }
        value = self.zsh_operator(value, parameter, context)?;
        if !keeps_items && is_slice {
            value = joined(value, " ");
        }
        if parameter.has('e') {
            let text = Text::joined(value.items.as_deref().unwrap_or_default(), " ").written();
            self.typed(&format!(": \"{text}\""), &context.undecided())?;
        }
        if value.items.iter().flatten().any(|item| item.partial)
            || parameter.flags.iter().any(|flag| !KNOWN_FLAGS.contains(flag.letter))
        {
            return Ok(value.unknown());
        }
        let mut modifiers = Vec::new();
        for (flag, letter) in [('U', 'u'), ('L', 'l'), ('q', 'q')] {
            modifiers.extend(parameter.has(flag).then_some(Modifier::Letter(letter, 0)));
        }
        for item in value.items.iter_mut().flatten() {
            let modified = self.modified(std::mem::take(item), &parameter.modifiers)?;
            *item = self.modified(modified, &modifiers)?;
        }
        self.regrouped(value, parameter)
    }

    fn subject(&mut self, parameter: &ZshParameter, context: &Context) -> Result<Value> {
        match parameter.inner.as_deref() {
            Some(parts @ [Part::Expansion { what, quoted, .. }]) => match &**what {
                Expansion::Zsh(inner) => return self.nested(|walker| walker.zsh_value(inner, context)),
                _ if !quoted => return Ok(Value::array(self.plain_fields(parts, context)?)),
                _ => return Ok(Value::scalar(self.text(parts, context)?)),
            },
            Some(parts) => return Ok(Value::scalar(self.text(parts, context)?)),
            None => {}
        }
        let name = match parameter.plain.name.as_str() {
            // As in `${:-text}`.
            "" if parameter.plain.operator == ":-" => return Ok(Value::scalar(Text::default())),
            "argv" | "*" => ARGUMENTS,
            name => name,
        };
        let items = self.lookup(name, context);
        self.budget.spend(items.iter().flatten().map(Text::size).sum())?;
        Ok(match self.shell.get(name).map_or(Shape::Scalar, |variable| variable.shape) {
            _ if name == ARGUMENTS => Value { items, shape: Shape::Array },
            Shape::Scalar => Value { items: items.map(|items| select(items, &parameter.plain)), shape: Shape::Scalar },
            shape => Value { items, shape },
        })
    }

    fn zsh_operator(&mut self, mut value: Value, parameter: &ZshParameter, context: &Context) -> Result<Value> {
        let plain @ Parameter { operator, operands, .. } = &parameter.plain;
        // Choices and ranges in a pattern are not worked out, nor are quotes within quotes.
        let is_beyond = operands.iter().flatten().filter_map(bare).any(|text| text.contains(['(', '<', '\'']));
        if *operator == ":#" {
            let pattern = self.operand(&operands[0], "#", context)?;
            let mut kept = Vec::new();
            for item in value.items.take().unwrap_or_else(|| vec![Text::opaque()]) {
                self.spend_on_edit(&item, &pattern, &Text::default())?;
                let rest = item.known().filter(|_| !is_beyond).and_then(|_| edit(&item, "##", &pattern, &pattern));
                if rest.is_none_or(|rest| rest.pieces.is_empty() == parameter.has('M')) {
                    kept.push(item);
                }
            }
            return Ok(Value { items: Some(kept), ..value });
        }
        if *operator == ":" && plain.name == "argv" {
            // An offset into the arguments counts `$0`.
            value.items.iter_mut().for_each(|items| items.insert(0, Text::new(Kind::Unknown, "$0")));
        }
        let selector = if value.shape == Shape::Scalar { "" } else { "@" };
        // A default that is an array stays one.
        if let [[Part::Expansion { what, .. }]] = Vec::from_iter(operands.iter().map(Vec::as_slice))[..]
            && let Expansion::Zsh(default) = &**what
            && matches!(*operator, ":-" | "-")
            && value.items.as_ref().is_none_or(Vec::is_empty)
        {
            self.facts.complete &= value.items.is_some();
            return self.nested(|walker| walker.zsh_value(default, context));
        }
        let value = Value { items: Some(self.operate(plain, value.items, selector, context)?), ..value };
        let edits = operator.starts_with(['#', '%', '/']);
        Ok(if edits && (is_beyond || parameter.has('M')) { value.unknown() } else { value })
    }

    /// Counts, joins, splits and sorts.
    fn regrouped(&mut self, mut value: Value, parameter: &ZshParameter) -> Result<Value> {
        if parameter.has('#') {
            let count = value.known().map(|items| match value.shape {
                Shape::Scalar => items.concat().chars().count(),
                _ => items.len(),
            });
            return Ok(count.map_or_else(|| value.unknown(), |count| Value::scalar(Text::literal(count.to_string()))));
        }
        let argument = |letter| parameter.flags.iter().find(|flag| flag.letter == letter).map(|flag| &*flag.argument);
        if let Some(separator) = argument('j').or(parameter.has('F').then_some("\n")) {
            self.budget.spend(value.items.iter().flatten().count().saturating_mul(separator.len()))?;
            value = joined(value, separator);
        }
        let separator = argument('s').or(parameter.has('f').then_some("\n")).or(parameter.has('0').then_some("\0"));
        let splits_words = parameter.has('=') || (self.shell.zsh.splits_words && !parameter.quoted);
        let separators = match separator {
            Some(separator) if separator.chars().count() != 1 => return Ok(value.unknown()),
            Some(separator) => Some(separator.to_owned()),
            None => splits_words.then(|| self.shell.separators()).transpose()?,
        };
        if let Some(separators) = separators {
            // Zsh joins an array first, unless it is told to keep the items apart.
            let whole = if parameter.has('@') { value } else { joined(value, " ") };
            let words = whole.items.iter().flatten().map(|item| item.split(&separators));
            value = Value::array(words.collect::<Result<Vec<_>>>()?.concat());
            if value.known().is_some_and(|words| words.len() < 2) && !parameter.has('@') {
                value = joined(value, "");
            }
        }
        let Some(items) = &mut value.items else { return Ok(value) };
        if parameter.has('u') {
            let mut seen = BTreeSet::new();
            items.retain(|item| seen.insert(item.written()));
        }
        if parameter.has('o') || parameter.has('O') {
            items.sort_by_cached_key(Text::written);
        }
        if parameter.has('O') {
            items.reverse();
        }
        Ok(value)
    }
}

fn joined(value: Value, separator: &str) -> Value {
    match &value.items {
        Some(items) if value.shape != Shape::Scalar => Value::scalar(Text::joined(items, separator)),
        _ => Value { shape: Shape::Scalar, ..value },
    }
}

/// The values of an associative array, or what the flags `k` and `v` ask for.
fn entries(map: Value, parameter: &ZshParameter) -> Value {
    if map.known().is_none() {
        return map.unknown();
    }
    let wanted = [parameter.has('k'), parameter.has('v') || !parameter.has('k')];
    let items = map.items.into_iter().flatten().zip(wanted.into_iter().cycle());
    Value::array(items.filter_map(|(item, is_wanted)| is_wanted.then_some(item)).collect())
}
