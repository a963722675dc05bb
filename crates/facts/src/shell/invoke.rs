//! Starts a command whose words are expanded: sees through it if it runs another, and lists it if not.

use std::rc::Rc;

use super::Result;
use super::options::{Options, Valued};
use super::scripts::SHELLS;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

use crate::programs::{self, Effects, Run};

/// The program's name without its folder. Letter case and `.exe` make no difference on macOS and Windows.
fn program_name(program: &Text) -> String {
    const MAX_BYTES: usize = 255;
    let written = program.written();
    let name = written.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name[..name.floor_char_boundary(MAX_BYTES)].to_ascii_lowercase();
    match name.strip_suffix(".exe").unwrap_or(&name) {
        "$shell" | "${shell}" => "sh".into(),
        name => name.into(),
    }
}

impl Walker<'_> {
    /// `argv` is not empty.
    pub fn invoke(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        self.budget.spend(argv.iter().map(Text::size).sum())?;
        if let Some(output) = self.builtin(argv, context)? {
            return Ok(output);
        }
        let name = program_name(&argv[0]);
        // `./env` is the project's own, and may do anything besides what its name suggests.
        let program = argv[0].head();
        self.facts.complete &= !argv[0].has(Kind::Unknown) && (program.starts_with('/') || !program.contains('/'));
        self.nested(|walker| match name.as_str() {
            "eval" => walker.eval(argv, context),
            "source" | "." => walker.source(&name, argv, context),
            "xargs" => walker.xargs(argv, context),
            "parallel" => walker.parallel(argv, context),
            _ if SHELLS.contains(&name.as_str()) => walker.shell_program(&name, argv, context),
            _ => match walker.wrapper(&name, argv, context)? {
                Some(output) => Ok(output),
                None => walker.program(&name, argv, context),
            },
        })
    }

    /// Lists a program, with what it does to files and what it starts.
    pub fn program(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        let index = self.list(argv, context)?;
        let command = &self.facts.commands[index as usize];
        let effects = programs::effects(&command.argv, command.stdin.as_deref());
        let (words, is_known) = (command.argv.clone(), effects.complete);
        let mut output = self.output(name, argv, &words, context)?;
        output.from = Rc::new(vec![index]);
        let context = context.under(name);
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
        self.facts.complete &= effects.complete;
        self.subshell(|walker| {
            if let Some(directory) = &effects.chdir {
                walker.shell.enter(directory);
            }
            for file in &effects.files {
                walker.touch(file, command, context)?;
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
            Run::Argv(words) if words.is_empty() => Ok(Text::default()),
            Run::Argv(words) => self.invoke(&words.iter().map(Text::from).collect::<Vec<_>>(), context),
        }
    }

    /// A wrapper from the configuration may only add facts. So it changes nothing in the shell, and arguments that
    /// make no sense as a command do not cost the facts of the rest.
    fn configured_wrapper(&mut self, arguments: &[Text], context: &Context) -> Text {
        let (_, command) = Options::parse(arguments, Valued::Only(""));
        let output = self.subshell(|walker| walker.with_environment(command, context));
        self.facts.complete &= output.is_ok();
        output.ok().flatten().unwrap_or_default()
    }
}
