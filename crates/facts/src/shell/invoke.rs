//! Starts a command whose words are expanded: sees through it if it runs another, and lists it if not.

use tenter_catalogue::plain_name;

use super::scripts::SHELLS;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, foreign, powershell};
use crate::programs::{Effects, Run};

impl Walker<'_> {
    /// `argv` is not empty.
    pub fn invoke(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        self.budget.spend(argv.iter().map(Text::size).sum())?;
        if let Some(output) = self.builtin(argv, context)? {
            return Ok(output);
        }
        let mut name = plain_name(&argv[0].written());
        if matches!(&*name, "$shell" | "${shell}") {
            name = "sh".into();
        }
        // `./env` is the project's own, and may do anything besides what its name suggests.
        let program = argv[0].head();
        self.facts.complete &= !argv[0].has(Kind::Unknown) && (program.starts_with('/') || !program.contains('/'));
        self.nested(|walker| match name.as_str() {
            "eval" => walker.eval(argv, context),
            "source" | "." => walker.source(&name, argv, context),
            "xargs" | "gxargs" => walker.xargs(argv, context),
            "parallel" => walker.parallel(argv, context),
            "cmd" if !is_androids_cmd(argv) => walker.cmd_program(argv, context),
            _ if powershell::NAMES.contains(&name.as_str()) => walker.powershell_program(&name, argv, context),
            _ if foreign::is_foreign(&name) => walker.foreign_program(&name, argv, context),
            _ if SHELLS.contains(&name.as_str()) => walker.shell_program(&name, argv, context),
            _ => match walker.wrapper(&name, argv, context)? {
                Some(output) => Ok(output),
                None => walker.program(&name, argv, context),
            },
        })
    }

    /// Lists a program, with what it does to files and what it starts.
    pub fn program(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        let first = self.facts.invocations.len();
        let (index, effects) = self.list_program(argv, context)?;
        let (call, is_known) = (self.facts.invocations[first].clone(), effects.is_complete());
        let printed = self.output(&call, argv, context)?;
        let mut output = printed.printed_by(index);
        output.add_sources(&self.writers_of_read_files(&effects));
        let context = context.under(name);
        output.add_sources(&self.follow_code(first, argv, &context)?);
        output.add_sources(&self.apply(effects, Some(index), &context)?);
        if self.scene.wrappers.iter().any(|wrapper| wrapper.eq_ignore_ascii_case(name)) {
            // A stranger's configuration could name `echo`, to have `echo cargo test` count as a test run.
            output.add_sources(
                &self.configured_wrapper(&argv[1..], &if is_known { context.undecided() } else { context }),
            );
        }
        Ok(output)
    }

    /// Returns the output of what the program starts.
    pub fn apply(&mut self, effects: Effects, command: Option<u32>, context: &Context) -> Result<Text> {
        self.facts.complete &= effects.is_complete();
        self.subshell(|walker| {
            if let Some(directory) = &effects.chdir {
                walker.shell.enter(directory);
            }
            for file in &effects.files {
                walker.touch(file, command, context)?;
            }
            for duplicate in &effects.copies {
                walker.note_duplicate(duplicate, context);
            }
            let context = context.undecided().reading(Text::opaque());
            let mut output = Text::opaque();
            for run in effects.runs {
                output.add_sources(&walker.subshell(|walker| walker.start(run, &context))?);
            }
            Ok(output)
        })
    }

    fn start(&mut self, run: Run, context: &Context) -> Result<Text> {
        match run {
            Run::Script(source) => {
                self.shell = self.shell.child();
                self.script(&Text::literal(source), context)
            }
            Run::Typed(source) => {
                self.shell = self.shell.child();
                self.typed(&source, context)
            }
            Run::Argv(words) if words.is_empty() => Ok(Text::default()),
            Run::Argv(words) => self.invoke(&words.iter().map(Text::from).collect::<Vec<_>>(), context),
        }
    }

    /// A wrapper from the configuration may only add facts. So it changes nothing in the shell, and arguments that
    /// make no sense as a command do not cost the facts of the rest.
    fn configured_wrapper(&mut self, arguments: &[Text], context: &Context) -> Text {
        let options = arguments.iter().take_while(|word| word.head().starts_with('-')).count();
        let command = &arguments[options..];
        let output = self.subshell(|walker| walker.with_environment(command, context));
        self.facts.complete &= output.is_ok();
        output.ok().flatten().unwrap_or_default()
    }
}

/// Android has a `cmd` too, whose first word names a service.
fn is_androids_cmd(argv: &[Text]) -> bool {
    argv.get(1).is_some_and(|first| !first.head().starts_with('/'))
}
