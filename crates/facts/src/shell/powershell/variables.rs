//! Reading and setting variables, and what they hold where two branches meet.

use std::rc::Rc;

use super::session::{Session, Variables};
use super::value::{self, Item, Values, is_listed};
use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::Context;

const SCOPES: &str = "script global local private using variable";

impl Session<'_, '_> {
    pub fn get(&self, name: &str, context: &Context) -> Values {
        if let Some(name) = name.strip_prefix("env:") {
            return vec![Item::Text(self.walker.windows_variable(name, context))];
        }
        let name = without_scope(name);
        match (self.variables.get(name), name) {
            (_, "null") => Vec::new(),
            (_, "true") => vec![Item::literal("True")],
            (_, "false") => vec![Item::literal("False")],
            (_, "home") => self.get("env:home", context),
            (_, "pwd") => vec![Item::File(Text::from(&*self.walker.shell.cwd))],
            (Some(values), _) => values.to_vec(),
            (None, _) => vec![Item::unknown(&format!("${name}"), &Text::default())],
        }
    }

    pub fn set(&mut self, name: &str, values: Values) {
        if let Some(name) = name.strip_prefix("env:") {
            return self.walker.set_windows_variable(name, value::text(&values));
        }
        if name.starts_with("script:") || name.starts_with("global:") {
            self.changed_outside.insert(without_scope(name).into());
        }
        Rc::make_mut(&mut self.variables).insert(without_scope(name).into(), Rc::new(values));
    }

    /// Changes the list or table that the variable holds, which a function shares with its caller.
    pub fn change(&mut self, name: &str, values: Values) {
        self.changed_outside.insert(without_scope(name).into());
        self.set(name, values);
    }

    /// The variable now holds something unknown, made from what it held and from `added`.
    pub fn blur(&mut self, name: &str, added: &[Item], context: &Context) -> Result<()> {
        let held = self.paid(self.get(name, context))?;
        let blurred = Text { partial: true, ..value::derived(held.iter().chain(added)).text() };
        self.change(name, vec![Item::Text(blurred)]);
        Ok(())
    }

    pub fn join_variables(&mut self, other: &Variables) -> Result<()> {
        self.walker.budget.spend(8 * other.len())?;
        for (name, theirs) in other.iter() {
            let joined = match self.variables.get(name) {
                Some(own) if Rc::ptr_eq(own, theirs) => continue,
                Some(own) => {
                    self.walker.budget.spend(8 * (value::size(own) + value::size(theirs)))?;
                    Rc::new(either(own, theirs, self.lists.contains(name)))
                }
                None => theirs.clone(),
            };
            Rc::make_mut(&mut self.variables).insert(name.clone(), joined);
        }
        Ok(())
    }
}

/// All that the variable may hold. A list or a table has what either branch has put in it.
fn either(one: &[Item], other: &[Item], is_list: bool) -> Values {
    let is_one_text = |item: &Item| matches!(item, Item::Text(_) | Item::Either(..)) && !item.text().partial;
    match (one, other) {
        ([Item::Table(one)], [Item::Table(other)]) => vec![Item::table(one.iter().chain(other.iter()).cloned())],
        ([first], [second]) if !is_list && is_one_text(first) && is_one_text(second) => {
            vec![Item::either(&[one, other].concat())]
        }
        _ => {
            let shared = one.iter().zip(other).take_while(|(one, other)| one.choices() == other.choices()).count();
            [one, &other[shared..]].concat()
        }
    }
}

pub fn without_scope(name: &str) -> &str {
    match name.split_once(':') {
        Some((scope, name)) if is_listed(SCOPES, scope) => name,
        _ if name == "psitem" => "_",
        _ => name,
    }
}

/// `${C:\a.txt}` is that file's text, and `${function:a}` is that function.
pub fn is_on_drive(name: &str) -> bool {
    without_scope(name).contains(':') && !name.starts_with("env:")
}
