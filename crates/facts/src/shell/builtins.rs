//! The builtins that change the shell itself. They are listed like programs, and touch no file.

use std::rc::Rc;

use super::expand::or_as_written;
use super::lists::is_failure;
use super::options::Options;
use super::state::{ARGUMENTS, unknown_directory};
use super::text::Text;
use super::variables::DECLARATIONS;
use super::walker::{Context, Walker};
use super::{Result, printf};
use crate::Word;

const OTHERS: &[&str] = &[
    "cd",
    "pushd",
    "popd",
    "set",
    "shift",
    "unset",
    "read",
    "mapfile",
    "readarray",
    "getopts",
    "let",
    "exit",
    "return",
    "break",
    "continue",
    "trap",
];

impl Walker<'_> {
    /// None if `argv` is no such builtin.
    pub fn builtin(&mut self, argv: &[Text], context: &Context) -> Result<Option<Text>> {
        if self.is_zsh()
            && let Some(output) = self.zsh_builtin(argv, context)?
        {
            return Ok(Some(output));
        }
        let (name, arguments) = (argv[0].known().unwrap_or_default(), &argv[1..]);
        let prints_to_variable = name == "printf" && arguments.len() > 2 && arguments[0].known() == Some("-v");
        if !prints_to_variable && !OTHERS.contains(&name) && !DECLARATIONS.contains(&name) {
            return Ok(None);
        }
        self.list(argv, context)?;
        let first = arguments.first().map(Text::head);
        match name {
            "cd" => self.cd(arguments, context),
            "pushd" => self.pushd(arguments, context),
            "popd" => self.popd(arguments),
            "set" => self.set(arguments),
            "shift" => self.shift(first.map_or(Some(1), |count| count.parse().ok()))?,
            "unset" => self.unset(arguments),
            "read" => self.read_line(arguments, &context.stdin)?,
            "mapfile" | "readarray" => self.read_lines(arguments, &context.stdin)?,
            "getopts" => arguments.iter().skip(1).take(1).for_each(|name| self.shell.forget(name.head())),
            "let" => self.forget_assigned(&Text::joined(arguments, " ").written()),
            "printf" => {
                let value = printf::printf(&arguments[2..], &mut self.budget)?;
                self.shell.set(arguments[1].head(), vec![value]);
            }
            "exit" => {
                self.shell.exits.certain = true;
                self.shell.exits.possible |= !first.is_some_and(is_failure);
            }
            "return" => self.shell.exits.returned = true,
            "break" | "continue" => {}
            "trap" => self.trap(arguments, context),
            _ => self.declare(name, arguments),
        }
        Ok(Some(Text {
            partial: matches!(name, "pushd" | "popd") || (name != "cd" && arguments.is_empty()),
            ..Text::default()
        }))
    }

    fn cd(&mut self, arguments: &[Text], context: &Context) {
        let is_option = |argument: &&Text| matches!(argument.known(), Some("-L" | "-P" | "-e" | "--"));
        let directory = match arguments.iter().find(|argument| !is_option(argument)) {
            Some(argument) if argument.known() == Some("-") => Word::clone(&self.shell.previous_cwd),
            Some(argument) => argument.word(),
            None => or_as_written(self.scalar("HOME", context), "$HOME").word(),
        };
        self.shell.enter(&directory);
    }

    fn pushd(&mut self, arguments: &[Text], context: &Context) {
        let cwd = self.shell.cwd.clone();
        match arguments.first().map(Text::head) {
            None => self.popd(&[]),
            Some(rotation) if rotation.starts_with(['+', '-']) && !matches!(rotation, "-" | "--") => {
                return self.popd(arguments);
            }
            Some(_) => self.cd(arguments, context),
        }
        Rc::make_mut(&mut self.shell.pushed).push(cwd);
    }

    /// With arguments it rearranges the stack, which is not followed.
    fn popd(&mut self, arguments: &[Text]) {
        if !arguments.is_empty() {
            self.shell.pushed = Rc::default();
        }
        let directory = Rc::make_mut(&mut self.shell.pushed).pop();
        self.shell.enter(&directory.unwrap_or_else(|| Rc::new(unknown_directory())));
    }

    fn set(&mut self, arguments: &[Text]) {
        let operands = self.shell_options(arguments).1;
        if !operands.is_empty() || arguments.last().is_some_and(|last| last.known() == Some("--")) {
            self.shell.set(ARGUMENTS, operands.to_vec());
        }
    }

    /// Applies the options of `set` or of a shell. Returns the letters that were switched on, and the operands.
    pub fn shell_options<'t>(&mut self, mut arguments: &'t [Text]) -> (String, &'t [Text]) {
        let mut letters = String::new();
        while let [option, rest @ ..] = arguments
            && let Some(option) = option.known().filter(|option| option.starts_with(['-', '+']))
        {
            arguments = rest;
            let on = option.starts_with('-');
            match option {
                "-" | "--" => break,
                "--rcfile" | "--init-file" => arguments = rest.get(1..).unwrap_or_default(),
                "--version" | "--help" => letters.push('n'),
                _ if option.starts_with("--") => {}
                _ => {
                    for letter in option[1..].chars() {
                        let name = if matches!(letter, 'o' | 'O') { arguments.split_off_first() } else { None };
                        match (letter, name.map(Text::head)) {
                            ('e', _) | (_, Some("errexit")) => self.shell.errexit = on,
                            (_, Some("pipefail")) => self.shell.pipefail = on,
                            ('o', Some(name)) if self.is_zsh() => self.set_zsh_option(name, on),
                            _ => letters.extend(on.then_some(letter)),
                        }
                    }
                }
            }
        }
        (letters, arguments)
    }

    fn shift(&mut self, count: Option<usize>) -> Result<()> {
        let Some(arguments) = self.shell.get(ARGUMENTS).map(|arguments| &arguments.items) else { return Ok(()) };
        self.budget.spend(arguments.iter().map(Text::size).sum())?;
        match count.filter(|_| !arguments.iter().any(|argument| argument.partial)) {
            Some(count) => self.shell.set(ARGUMENTS, arguments.get(count..).unwrap_or(arguments).to_vec()),
            None => self.shell.forget(ARGUMENTS),
        }
        Ok(())
    }

    fn trap(&mut self, arguments: &[Text], context: &Context) {
        let options = Options::of("trap", arguments);
        if let [action, _signal, ..] = options.rest()
            && !options.has_any(&["-", "-l", "-p"])
        {
            self.traps.push((action.clone(), context.undecided().under("trap").reading(Text::opaque())));
        }
    }
}
