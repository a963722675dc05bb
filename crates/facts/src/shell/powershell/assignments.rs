//! Assignments to variables, to several at once, and to members.

use super::operators::add;
use super::session::Session;
use super::syntax::{Expression, Statement, Step};
use super::value::{self, Item, Values};
use super::variables::{is_on_drive, without_scope};
use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::Context;

impl Session<'_, '_> {
    pub fn assignment(
        &mut self,
        target: &Expression,
        operator: &str,
        value: &Statement,
        context: &Context,
    ) -> Result<Values> {
        let name = variable_in(target).unwrap_or("value");
        let mut values = self.captured(std::slice::from_ref(value), name, context)?;
        let is_list = match operator {
            "=" => {
                value.expression().is_some_and(|it| self.is_list(it))
                    || matches!(target, Expression::Cast(..) if values.len() != 1)
            }
            _ => self.is_list(target),
        };
        if operator != "=" {
            let before = self.evaluate(target, context)?;
            values = if operator == "+=" {
                add(before, values, is_list)
            } else {
                vec![value::derived(before.iter().chain(&values))]
            };
        }
        if is_list || values.is_empty() {
            self.lists.insert(name.into());
        } else {
            self.lists.remove(name);
        }
        self.assign(target, values.clone(), context).map(|()| values)
    }

    /// Whether its value is a list even if it has only one item.
    pub fn is_list(&self, expression: &Expression) -> bool {
        match expression {
            Expression::List(_) => true,
            Expression::Variable(name) => self.lists.contains(without_scope(name)),
            Expression::Binary(first, rest) => rest.iter().all(|(operator, _)| operator == "+") && self.is_list(first),
            Expression::Cast(_, operand) => self.is_list(operand),
            _ => false,
        }
    }

    pub fn assign(&mut self, target: &Expression, mut values: Values, context: &Context) -> Result<()> {
        match target {
            Expression::Variable(name) if is_on_drive(name) => {
                self.cmdlet("Set-Content", &[("-LiteralPath", &[Item::literal(name)])], Some(values), context)?;
            }
            Expression::Variable(name) => self.set(name, values),
            Expression::Cast(_, target) => self.assign(target, values, context)?,
            Expression::List(targets) => {
                // After an item that stands for many, nothing has a known place.
                let counted = values.iter().take_while(|item| !item.text().partial).count();
                let all = value::derived(&values);
                for (index, target) in targets.iter().enumerate() {
                    self.walker.budget.spend(all.size() + values.len())?;
                    let count = if index + 1 == targets.len() { values.len() } else { values.len().min(1) };
                    let own = Vec::from_iter(values.drain(..count));
                    self.assign(target, if index >= counted { vec![all.clone()] } else { own }, context)?;
                }
            }
            Expression::Access(base, steps) => self.assign_member(base, steps, values, context)?,
            _ => drop(self.evaluate(target, context)?),
        }
        Ok(())
    }

    fn assign_member(&mut self, base: &Expression, steps: &[Step], values: Values, context: &Context) -> Result<()> {
        let (last, leading) = steps.split_last().ok_or("a member is missing")?;
        let owner = self.access(base, leading, context)?;
        let (Step::Property(key) | Step::Index(key) | Step::Method(key, _)) = last;
        let key = self.evaluate(key, context)?;
        match (base, &owner[..], value::known(&key)) {
            (_, [Item::File(_), ..], _) => {
                drop(self.cmdlet("Set-ItemProperty", &[("-Path", &owner)], None, context)?)
            }
            (Expression::Variable(name), [Item::Table(entries)], Some(key)) if leading.is_empty() => {
                let kept = entries.iter().filter(|(own, _)| !own.eq_ignore_ascii_case(key)).cloned();
                self.change(name, vec![Item::table(kept.chain([(key.to_owned(), values)]))]);
            }
            _ => {
                // Setting an object's property may do anything, so the call has one more command to answer for.
                self.list_keeper(Text::opaque(), context)?;
                if let Expression::Variable(name) = base {
                    self.blur(name, &values, context)?;
                }
            }
        }
        Ok(())
    }
}

fn variable_in(target: &Expression) -> Option<&str> {
    match target {
        Expression::Variable(name) => Some(without_scope(name)),
        Expression::Cast(_, target) => variable_in(target),
        _ => None,
    }
}
