//! Sees through a program of `wrapper_table` to the command that it runs.

use super::Result;
use super::options::Options;
use super::state::{Shell, unknown_directory};
use super::text::Text;
use super::variables::split_assignment;
use super::walker::{Context, Walker};
use super::wrapper_table::{Place, Takes, WRAPPERS, Wrapper};
use crate::{Access, FileUse, among};

/// A wrapper's arguments, taken apart.
struct Wrapped<'t> {
    wrapper: &'static Wrapper,
    options: Options,
    command: &'t [Text],
}

impl<'t> Wrapped<'t> {
    fn find(name: &str, arguments: &'t [Text]) -> Option<Self> {
        let calls = WRAPPERS.iter().flat_map(|wrapper| wrapper.calls.iter().map(move |call| (wrapper, call)));
        calls.filter(|(_, call)| call.split(' ').next() == Some(name)).find_map(|(wrapper, call)| {
            let (mut options, mut rest) = Options::parse(arguments, wrapper.valued);
            for subcommand in call.split(' ').skip(1) {
                rest.split_off_first().filter(|word| word.known() == Some(subcommand))?;
                rest = options.parse_more(rest, wrapper.valued);
            }
            for _ in 0..wrapper.operands {
                rest = options.parse_more(rest.get(1..).unwrap_or_default(), wrapper.valued);
            }
            if !wrapper.after.is_empty() {
                rest = &arguments[arguments.iter().position(|word| among(wrapper.after, word.head()))? + 1..];
            }
            Some(Self { wrapper, options, command: rest })
        })
    }

    /// The script that it hands to a shell, if it does not start its command directly.
    fn script(&self, stdin: &Text) -> Option<Text> {
        let Self { wrapper, options, command } = self;
        match (options.value(wrapper.script), wrapper.takes) {
            (Some(script), _) => Some(script.clone()),
            (None, Takes::Login) => Some(stdin.clone()),
            (None, Takes::Script) if !command.is_empty() => Some(Text::joined(command, " ")),
            (None, Takes::Script) => (!stdin.pieces.is_empty()).then(|| stdin.clone()),
            (None, _) if options.has(wrapper.shell) && command.is_empty() => Some(stdin.clone()),
            (None, _) => None,
        }
    }

    fn argv(&self) -> Vec<Text> {
        let first =
            self.options.values(self.wrapper.split).filter_map(|words| shlex::split(&words.written())).flatten();
        let mut argv: Vec<Text> = first.map(Text::literal).chain(self.command.iter().cloned()).collect();
        if self.wrapper.takes == Takes::Package
            && let Some(package) = argv.first_mut()
            && let Some((name, _version)) = package.known().and_then(|package| package.rsplit_once('@'))
            && !name.is_empty()
        {
            *package = Text::literal(name);
        }
        argv
    }
}

impl Walker<'_> {
    /// None if `argv` is not a wrapper with something to run.
    pub fn wrapper(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Option<Text>> {
        let Some(wrapped) = Wrapped::find(name, &argv[1..]) else { return Ok(None) };
        let wrapper = wrapped.wrapper;
        let script = wrapped.script(&context.stdin);
        let command = wrapped.argv();
        let runs_nothing = script.is_none() && command.iter().all(|word| split_assignment(word).is_some());
        if runs_nothing || wrapped.options.has(wrapper.idle) || wrapped.options.has("--help --version") {
            if wrapper.place != Place::ThisShell {
                return Ok(None);
            }
            self.list(argv, context)?;
            return self.output(name, argv, &argv.iter().map(Text::word).collect::<Vec<_>>(), context).map(Some);
        }
        let waits = wrapper.waits && !wrapped.options.has(wrapper.detach);
        let mut inner = if waits { context.clone() } else { context.undecided() };
        if wrapper.place == Place::ThisShell {
            let output = self.with_environment(&command, &inner.under(name))?;
            self.shell.exits.possible |= name == "exec";
            return Ok(output);
        }
        self.subshell(|walker| {
            let mut output = walker.prepare(&wrapped, name, argv, context)?;
            inner.remote |= wrapper.place == Place::Elsewhere;
            output.append(&match &script {
                Some(script) => {
                    walker.shell = walker.shell.child();
                    walker.script_of(name, argv, script, &inner.in_new_process())?
                }
                None => walker.with_environment(&command, &inner.under(name))?.unwrap_or_default(),
            });
            Ok(Some(output))
        })
    }

    /// What the wrapper does before it starts its command. Returns what it prints itself.
    fn prepare(&mut self, wrapped: &Wrapped<'_>, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        let Wrapped { wrapper, options, .. } = wrapped;
        if wrapper.place == Place::Elsewhere {
            let output = self.program(name, argv, context)?;
            self.shell = Shell::new(unknown_directory());
            return Ok(output);
        }
        self.facts.complete &= wrapper.place != Place::Toolchain;
        for (access, names) in [(Access::Read, wrapper.reads), (Access::Write, wrapper.writes)] {
            for file in options.values(names) {
                self.touch_for_next(FileUse::new(access, file.word()), context)?;
            }
        }
        options.values(wrapper.chdir).for_each(|directory| self.shell.enter(&directory.word()));
        if options.has(wrapper.wander) {
            self.shell.enter(&unknown_directory());
        }
        Ok(Text::default())
    }

    /// A wrapper is not listed, so its own files count as those of the command that it runs.
    pub fn touch_for_next(&mut self, file: FileUse, context: &Context) -> Result<()> {
        self.touch(&file, Some(self.next_index()), context)
    }

    /// Starts a command that may follow `NAME=value` arguments. None if there is nothing else.
    pub fn with_environment(&mut self, mut argv: &[Text], context: &Context) -> Result<Option<Text>> {
        while let Some((name, value)) = argv.first().and_then(split_assignment) {
            self.shell.set(name, vec![value]);
            self.shell.export(name, true);
            argv = &argv[1..];
        }
        (!argv.is_empty()).then(|| self.invoke(argv, context)).transpose()
    }
}
