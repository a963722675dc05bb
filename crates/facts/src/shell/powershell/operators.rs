//! Operators. Those that build text are worked out, so that a path which a script puts together is known.

use crate::programs::words::UNKNOWN;
use regex_lite::RegexBuilder;

use super::session::Session;
use super::syntax::Expression;
use super::value::{self, Item, Values, derived, known};
use crate::shell::Result;
use crate::shell::limits::COUNTING_STEPS;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

/// With a longer pattern or text, the result of replacing is unknown. Both are meant to be about a path.
const MAX_PATTERN_BYTES: usize = 200;
const MAX_SUBJECT_BYTES: usize = 400;
/// Given a list, these pick from it. Given one value, they say yes or no.
const COMPARISONS: [&str; 5] = ["-eq", "-ne", "-like", "-notlike", "-notmatch"];
const TESTS: &str = "-and -or -xor -lt -le -gt -ge -contains -notcontains -in -notin -is -isnot";

/// A yes or a no, which shows nothing of what was compared.
pub fn answer() -> Values {
    vec![Item::unknown(UNKNOWN, &Text::default())]
}

impl Session<'_, '_> {
    pub fn unary(&mut self, operator: &str, operand: &Expression, context: &Context) -> Result<Values> {
        let values = self.evaluate(operand, context)?;
        Ok(match operator {
            "," => values,
            "-join" => vec![Item::Text(value::joined(&values, ""))],
            "-" if is_number(&values) => vec![Item::literal(format!("-{}", value::text(&values).written()))],
            "-not" | "!" => answer(),
            "++" | "--" => self.assign(operand, answer(), context).map(|()| Vec::new())?,
            _ => vec![derived(&values)],
        })
    }

    pub fn binary(&mut self, first: &Expression, rest: &[(String, Expression)], context: &Context) -> Result<Values> {
        let mut left = self.evaluate(first, context)?;
        let is_list = self.is_list(first);
        for (operator, operand) in rest {
            let right = self.evaluate(operand, context)?;
            left = if operator == "+" {
                add(left, right, is_list)
            } else {
                self.operate(operator, left, &right, context)?
            };
            left = self.paid(left)?;
        }
        Ok(left)
    }

    fn operate(&mut self, operator: &str, left: Values, right: &[Item], context: &Context) -> Result<Values> {
        let is_many = !matches!(&left[..], [one] if !one.text().partial);
        Ok(match operator {
            "-join" => {
                self.walker.budget.spend(left.len().saturating_mul(value::size(right)))?;
                vec![Item::Text(Text { partial: false, ..value::joined(&left, &value::text(right).written()) })]
            }
            "-f" => self.format(&left, right)?,
            "-replace" => self.replace(&left, right, context)?,
            "-split" => self.split(&left, right.get(..1).unwrap_or_default(), context)?,
            "-match" if is_many => self.pick_lines(left, right, context)?,
            "-match" => self.note_matches(&left, right, context).map(|()| answer())?,
            ".." => range(known(&left), known(right)),
            "-as" => left,
            "??" => vec![Item::either(&[&left, right].concat())],
            _ if COMPARISONS.contains(&operator) && is_many => vec![derived(&left)],
            _ if COMPARISONS.contains(&operator) || value::is_listed(TESTS, operator) => answer(),
            _ => vec![derived(left.iter().chain(right))],
        })
    }

    pub fn format(&mut self, template: &[Item], arguments: &[Item]) -> Result<Values> {
        let Some(mut rest) = known(template) else { return Ok(vec![derived(template.iter().chain(arguments))]) };
        let mut text = Text::default();
        while let Some((before, after)) = rest.split_once('{')
            && let Some((place, after)) = after.split_once('}')
        {
            self.walker.budget.spend(value::size(arguments))?;
            let argument = place.parse().ok().and_then(|index: usize| arguments.get(index));
            text.push(Kind::Literal, before);
            text.append(&argument.map_or_else(|| derived(arguments).text(), Item::text));
            rest = after;
        }
        text.push(Kind::Literal, rest);
        Ok(vec![Item::Text(Text { partial: false, ..text })])
    }

    fn replace(&mut self, subjects: &[Item], right: &[Item], context: &Context) -> Result<Values> {
        let (pattern, replacement) = right.split_at(right.len().min(1));
        self.run_blocks(replacement, subjects, context)?;
        let replacement = if replacement.is_empty() { Some("") } else { known(replacement) };
        let (Some(pattern), Some(replacement)) =
            (known(pattern).filter(|it| it.len() <= MAX_PATTERN_BYTES), replacement)
        else {
            return Ok(vec![derived(subjects.iter().chain(right))]);
        };
        if let Some(output) =
            self.filter(&["sed", &format!("s\u{1}{pattern}\u{1}{replacement}\u{1}")], subjects, context)?
        {
            return Ok(vec![output]);
        }
        self.walker.budget.spend(64 * MAX_PATTERN_BYTES)?;
        let regex = RegexBuilder::new(pattern).case_insensitive(true).size_limit(16 << 10).build().ok();
        let mut replaced = Vec::new();
        for subject in subjects {
            let text = subject.text();
            let short = text.known().filter(|text| text.len() <= MAX_SUBJECT_BYTES && !pattern.contains('{'));
            // At worst, each place in the text starts a search through the rest of it.
            let length = short.map_or(0, str::len) + 1;
            self.walker.budget.spend(length * (length * pattern.len() + replacement.len() * length))?;
            replaced.push(match regex.as_ref().zip(short) {
                Some((regex, text)) => Item::literal(regex.replace_all(text, replacement)),
                None => derived([subject]),
            });
        }
        Ok(replaced)
    }

    pub fn split(&mut self, subjects: &[Item], separator: &[Item], context: &Context) -> Result<Values> {
        let separator = known(separator).filter(|it| it.len() == 1 && !it.contains(['.', '|', '\\']));
        if let (Some(text), Some(separator)) = (known(subjects), separator) {
            return Ok(text.split(separator).map(Item::literal).collect());
        }
        let rest = Item::Text(Text { partial: true, ..derived(subjects).text() });
        let first = separator.map(|it| self.filter(&["cut", "-d", it, "-f", "1"], subjects, context)).transpose()?;
        Ok(first.flatten().into_iter().chain([rest]).collect())
    }
}

pub fn add(mut left: Values, right: Values, is_list: bool) -> Values {
    match (&left[..], &right[..]) {
        ([Item::Table(one)], [Item::Table(other)]) if !is_list => {
            vec![Item::table(one.iter().chain(other.iter()).cloned())]
        }
        _ if !is_list && (is_number(&left) || (is_number(&right) && known(&left).is_none() && left.len() == 1)) => {
            vec![derived(left.iter().chain(&right))]
        }
        ([start @ (Item::Text(_) | Item::Either(..))], _) if !is_list && !start.text().partial => {
            vec![value::concatenated(left.remove(0), &right)]
        }
        _ => [left, right].concat(),
    }
}

fn is_number(values: &[Item]) -> bool {
    known(values).is_some_and(|text| text.parse::<f64>().is_ok())
}

/// Counting far is followed as one unknown value.
fn range(first: Option<&str>, last: Option<&str>) -> Values {
    let number = |text: Option<&str>| text?.parse::<i32>().ok();
    match number(first).zip(number(last)) {
        Some((first, last)) if first <= last && (last.abs_diff(first) as usize) < COUNTING_STEPS => {
            (first..=last).map(|number| Item::literal(number.to_string())).collect()
        }
        _ => answer(),
    }
}
