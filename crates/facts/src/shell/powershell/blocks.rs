//! Script blocks and functions.

use std::rc::Rc;

use super::binding::{Bound, Given};
use super::session::Session;
use super::syntax::Block;
use super::value::{Item, Values, known};
use crate::shell::Result;
use crate::shell::state::{Shell, unknown_directory};
use crate::shell::text::Text;
use crate::shell::walker::Context;

impl Session<'_, '_> {
    /// Runs those of the items that are blocks, with `$_` set to each of the input's.
    pub fn run_blocks(&mut self, items: &[Item], input: &[Item], context: &Context) -> Result<Values> {
        let mut output = Vec::new();
        for item in items {
            match item {
                Item::Block(block) => {
                    let (outer, input) = (self.get("_", context), self.paid(input.to_vec())?);
                    output.extend(self.each("_", input, block, context)?);
                    self.set("_", outer);
                }
                // As in the columns of `Select-Object`.
                Item::Table(entries) => {
                    for (_, values) in entries.iter() {
                        output.extend(self.run_blocks(values, input, context)?);
                    }
                }
                _ => {}
            }
        }
        Ok(output)
    }

    pub fn foreach_object(&mut self, bound: &Bound, input: Values, context: &Context) -> Result<Values> {
        let input = self.kept(input, "_", context)?;
        let blocks =
            [bound.values("-Process"), bound.values("-MemberName"), bound.values("-Parallel"), bound.unnamed()]
                .concat();
        if let Some(member) = known(blocks.get(..1).unwrap_or_default()).map(str::to_lowercase) {
            // The name alone does not tell a property from a method.
            let is_method = blocks.len() > 1 || matches!(member.as_str(), "delete" | "trim" | "tostring");
            let arguments = Vec::from_iter(blocks[1..].iter().map(|item| vec![item.clone()]));
            return if is_method {
                self.method(input, &member, &arguments, context)
            } else {
                Ok(self.property(&input, &member))
            };
        }
        let mut output = self.run_blocks(&bound.values("-Begin"), &[], context)?;
        output.extend(self.run_blocks(&blocks, &input, context)?);
        output.extend(self.run_blocks(&bound.values("-End"), &[], context)?);
        Ok(output)
    }

    /// `Invoke-Command`, `Start-Job` and their kin.
    pub fn invoke_command(&mut self, bound: &Bound, context: &Context) -> Result<Values> {
        let arguments = Vec::from_iter(bound.values("-ArgumentList").into_iter().map(|item| vec![item]));
        let mut context = context.undecided().under(&bound.name.to_ascii_lowercase());
        context.remote |= bound.has("-ComputerName");
        self.apart(|session| {
            if bound.has("-ComputerName") {
                session.walker.shell = Shell::new(unknown_directory());
            }
            let mut output = Vec::new();
            for item in bound.all_values() {
                if let Item::Block(block) = item {
                    output.extend(session.call_with(&block, &arguments, &context)?);
                }
            }
            Ok(output)
        })
    }

    /// Text that is made into code. What is not known of it is listed as an `Invoke-Expression`.
    pub fn compile(&mut self, code: &Text, context: &Context) -> Result<Rc<Block>> {
        if !code.is_complete() {
            let first = self.walker.facts.invocations.len();
            self.walker.facts.complete = false;
            self.walker.list(&[Text::literal("Invoke-Expression"), code.clone()], &context.reading(Text::opaque()))?;
            self.walker.note_code_source(first, code);
        }
        if code.has_known_text() { self.parse(code).map(Rc::new) } else { Ok(Rc::default()) }
    }

    pub fn call_function(
        &mut self,
        name: &str,
        body: &Block,
        given: Vec<Given>,
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        // A function that calls itself is followed once more, with what it passes on.
        if self.calls.iter().filter(|outer| *outer == name).count() > 1 {
            return Ok(vec![Item::Text(Text::opaque())]);
        }
        self.calls.push(name.to_owned());
        let output = self.call(body, given, input, false, context);
        self.calls.pop();
        output
    }

    pub fn call_with(&mut self, block: &Block, arguments: &[Values], context: &Context) -> Result<Values> {
        self.call(block, arguments.iter().cloned().map(Given::Value).collect(), None, false, context)
    }

    pub fn call(
        &mut self,
        block: &Block,
        given: Vec<Given>,
        input: Option<Values>,
        is_sourced: bool,
        context: &Context,
    ) -> Result<Values> {
        self.step()?;
        // A call succeeds even if the last program in it has failed.
        let context = &context.undecided();
        let (outer, has_returned) = (self.variables.clone(), self.walker.shell.exits.returned);
        let changed_before = std::mem::take(&mut self.changed_outside);
        self.nested(|session| session.bind_parameters(block, given, context))?;
        let output = match input {
            Some(input) => {
                let input = self.kept(input, "input", context)?;
                self.set("input", input.clone());
                let piped = block.parameters.iter().find(|parameter| parameter.is_piped);
                self.each(piped.map_or("_", |parameter| &parameter.name), input, block, context)?
            }
            None => self.sequence(&block.statements, context)?,
        };
        self.walker.shell.exits.returned = has_returned;
        if !is_sourced {
            let own = std::mem::replace(&mut self.variables, outer);
            for (name, values) in self.changed_outside.iter().filter_map(|name| own.get_key_value(name)) {
                Rc::make_mut(&mut self.variables).insert(name.clone(), values.clone());
            }
        }
        self.walker.budget.spend(32 * changed_before.len())?;
        self.changed_outside.extend(changed_before);
        Ok(output)
    }

    pub fn bind_parameters(&mut self, block: &Block, given: Vec<Given>, context: &Context) -> Result<()> {
        self.walker.budget.spend(block.parameters.len().saturating_mul(32 + given.len()))?;
        let (mut open, mut unnamed) = (Vec::from_iter(&block.parameters), Vec::new());
        let (mut given, mut bound) = (given.into_iter(), Vec::new());
        while let Some(argument) = given.next() {
            let Given::Parameter(written, attached) = argument else {
                unnamed.push(argument.values().to_vec());
                continue;
            };
            let wanted = written[1..].to_lowercase();
            let exact = open.iter().position(|parameter| parameter.name == wanted);
            let Some(index) = exact.or(open.iter().position(|parameter| parameter.name.starts_with(&wanted))) else {
                unnamed.push(vec![Item::literal(written)]);
                continue;
            };
            let parameter = open.remove(index);
            let values = match attached {
                Some(values) => values,
                None if parameter.is_switch => vec![Item::literal("True")],
                None => given.next().map(|next| next.values().to_vec()).unwrap_or_default(),
            };
            bound.push((parameter.name.clone(), values));
        }
        unnamed.reverse();
        for parameter in open {
            if let Some(values) = unnamed.pop_if(|_| !parameter.is_switch) {
                bound.push((parameter.name.clone(), values));
                continue;
            }
            let values = match &parameter.default {
                Some(default) => self.evaluate(default, context)?,
                None if parameter.is_switch => vec![Item::literal("False")],
                None => vec![Item::unknown(&format!("${}", parameter.name), &Text::default())],
            };
            self.set(&parameter.name, values);
        }
        bound.iter().for_each(|(name, values)| self.set(name, values.clone()));
        self.set("psboundparameters", vec![Item::table(bound)]);
        self.set("args", unnamed.into_iter().rev().flatten().collect());
        Ok(())
    }
}
