//! Sees through a program that the catalogue calls a wrapper, to the command that it runs.

use tenter_catalogue::{self as catalogue, Place, Role, Takes, Wrapper};

use super::Result;
use super::options::Options;
use super::state::{Shell, unknown_directory};
use super::text::Text;
use super::variables::split_assignment;
use super::walker::{Context, Walker};
use crate::{Access, FileUse, Invocation, Word};

/// A wrapper's arguments, taken apart.
struct Wrapped<'t> {
    wrapper: &'static Wrapper,
    options: Options<'t>,
    /// Those before the command.
    own: &'t [Text],
    command: &'t [Text],
}

impl<'t> Wrapped<'t> {
    fn find(name: &str, arguments: &'t [Text]) -> Option<Self> {
        if !catalogue::find(name)?.0.may_wrap {
            return None;
        }
        let options = Options::of(name, arguments);
        let wrapper = options.parsed.command()?.wraps.as_ref()?;
        let start = match wrapper.after {
            [] => options.parsed.rest,
            // As in `doppler run --command ls`, where no mark is needed.
            _ if !options.role_values(Role::Runs).is_empty() => arguments.len(),
            marks => arguments.iter().position(|word| marks.contains(&word.head()))? + 1,
        };
        let (own, command) = arguments.split_at(start);
        Some(Self { wrapper, options, own, command })
    }

    fn is_idle(&self) -> bool {
        self.options.has_role(Role::Inert)
            || self.options.has_role(Role::DryRun)
            || self.own.iter().any(|word| matches!(word.known(), Some("--help" | "--version")))
    }

    /// The script that it hands to a shell, if it does not start its command directly.
    fn script(&self, stdin: &Text) -> Option<Text> {
        let Self { wrapper, options, command, .. } = self;
        match (options.role_values(Role::Runs).pop(), wrapper.takes) {
            (Some(script), _) => Some(script),
            (None, Takes::Login) => Some(stdin.clone()),
            (None, Takes::Script) if !command.is_empty() => Some(Text::joined(command, " ")),
            (None, Takes::Script) => (!stdin.pieces.is_empty()).then(|| stdin.clone()),
            (None, _) if options.has_role(Role::StartsShell) && command.is_empty() => Some(stdin.clone()),
            (None, _) => None,
        }
    }

    fn argv(&self, program: &Text) -> Vec<Text> {
        let mut argv = Vec::new();
        for text in self.options.role_values(Role::Splits) {
            argv.extend(split_words(&text));
        }
        // `env -S '-i rm x'` reads its own options from that text too.
        if argv.first().is_some_and(|first| first.head().starts_with('-')) {
            argv.insert(0, program.clone());
        }
        argv.extend_from_slice(self.command);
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

/// To `env -S`, `\_` is a space between words, and `${NAME}` is a variable.
fn split_words(text: &Text) -> Vec<Text> {
    let words = shlex::split(&text.written().replace("\\_", " ")).unwrap_or_default().into_iter();
    let word = |text: String| if text.contains('$') { Word::unknown(text) } else { Word::literal(text) };
    words.map(|text| Text::from(&word(text))).collect()
}

impl Walker<'_> {
    /// None if `argv` is not a wrapper with something to run.
    pub fn wrapper(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Option<Text>> {
        let Some(wrapped) = Wrapped::find(name, &argv[1..]) else { return Ok(None) };
        let wrapper = wrapped.wrapper;
        let script = wrapped.script(&context.stdin);
        let command = wrapped.argv(&argv[0]);
        let runs_nothing = script.is_none() && command.iter().all(|word| split_assignment(word).is_some());
        if runs_nothing || wrapped.is_idle() {
            return Ok(None);
        }
        if wrapped.options.parsed.program.is_some_and(|program| program.registry.is_some()) {
            let words = Vec::from_iter(argv.iter().map(Text::word));
            let launcher = Invocation { command: self.next_index(), ..Invocation::new(&words[0], &words[1..]) };
            self.facts.launchers.push(launcher);
        }
        let waits = !wrapper.detached && !wrapped.options.has_role(Role::Detaches);
        let mut inner = context.undecided_if(!waits);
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
            // What it is told to run is followed there, and not here.
            let (index, mut effects) = self.list_program(argv, context)?;
            effects.runs.clear();
            self.apply(effects, Some(index), &context.under(name))?;
            self.shell = Shell::new(unknown_directory());
            return Ok(Text::opaque().printed_by(index));
        }
        self.facts.complete &= wrapper.place != Place::Toolchain;
        for (access, role) in [(Access::Read, Role::Reads), (Access::Write, Role::Writes)] {
            for file in options.role_values(role) {
                self.touch_for_next(FileUse::new(access, file.word()), context)?;
            }
        }
        for directory in options.role_values(Role::Chdir) {
            self.shell.enter(&directory.word());
        }
        if options.has_role(Role::LeavesFolder) {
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
