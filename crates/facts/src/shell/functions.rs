//! Shell functions. A body is followed where it is called, with the arguments of that call.

use std::rc::Rc;

use super::Result;
use super::multiplying::forks_itself;
use super::state::{ARGUMENTS, Function};
use super::syntax::{Compound, Word};
use super::text::Text;
use super::walker::{Call, Context, Walker};

/// How many calls of one function are followed inside one another. One that works its way through its arguments
/// is followed to their end.
const MAX_RECURSION: usize = 2;

impl Walker<'_> {
    pub fn define(&mut self, name: &Word, body: &Rc<Compound>, context: &Context) -> Result<Text> {
        let name = self.text(&name.parts, context)?.written();
        let function = Function { bodies: vec![body.clone()], certain: true, exported: false };
        Rc::make_mut(&mut self.shell.functions).insert(name.into(), function);
        Ok(Text::default())
    }

    /// Runs the function that `argv` names, or else the builtin or program.
    pub fn call_or_invoke(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let name = argv[0].known().unwrap_or_default();
        let Some(function) = self.shell.functions.get(name).cloned() else { return self.invoke(argv, context) };
        let outer_calls = || self.calls.iter().filter(|call| call.function == name);
        let uses_up_arguments = outer_calls().all(|call| argv.len() - 1 < call.argument_count);
        if outer_calls().count() >= MAX_RECURSION && !uses_up_arguments {
            self.facts.complete = false;
            return self.invoke(argv, context);
        }
        let is_clear = function.certain && function.bodies.len() == 1;
        let mut context = context.undecided_if(!is_clear);
        let mut output = if function.certain { Text::default() } else { self.invoke(argv, &context)? };
        output.partial |= !is_clear;
        let multiplies = context.multiplies;
        for body in function.bodies {
            context.multiplies = multiplies || forks_itself(name, &body);
            output.append(&self.call(&body, argv, &context)?);
        }
        Ok(output)
    }

    fn call(&mut self, body: &Compound, argv: &[Text], context: &Context) -> Result<Text> {
        self.calls.push(Call {
            function: argv[0].written(),
            argument_count: argv.len() - 1,
            locals: vec![self.shell.save(ARGUMENTS)],
        });
        self.shell.set(ARGUMENTS, argv[1..].to_vec());
        let returned = self.shell.exits.returned;
        let output = self.compound(body, context);
        self.shell.exits.returned = returned;
        let locals = self.calls.pop().map(|call| call.locals);
        self.shell.restore(locals.unwrap_or_default());
        output
    }

    pub fn export_function(&mut self, name: &str) {
        if let Some(function) = Rc::make_mut(&mut self.shell.functions).get_mut(name) {
            function.exported = true;
        }
    }
}
