//! Text that is run as a script: `bash -c`, `eval`, `source`, and a shell that reads its standard input.

use super::state::ARGUMENTS;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, syntax};

pub const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh"];

impl Walker<'_> {
    /// Follows what is known of a script, in the current shell.
    pub fn script(&mut self, source: &Text, context: &Context) -> Result<Text> {
        self.facts.complete &= source.is_complete();
        let script = self.parse(source)?;
        self.sequence(&script, context)
    }

    /// Follows a script that `argv` runs. If it may hold commands that are not known, `argv` is listed in their place.
    pub fn script_of(&mut self, name: &str, argv: &[Text], source: &Text, context: &Context) -> Result<Text> {
        let mut output = Text::default();
        let mut inner = context.under(name);
        if hides_commands(source) {
            output = self.unread_script(argv, source, context)?;
            inner = inner.undecided();
        }
        if !source.listing && source.has_known_text() {
            // A script that came on standard input has used it up.
            let reads_script = *source == *context.stdin;
            output.append(&self.script(source, &if reads_script { inner.reading(Text::opaque()) } else { inner })?);
        }
        Ok(output)
    }

    /// Follows text that may not be meant for a shell. If it is no script, the lines that are commands count, since a
    /// shell that is given it would run those.
    pub fn typed(&mut self, source: &str, context: &Context) -> Result<Text> {
        self.facts.complete = false;
        if self.parses(source)? {
            return self.script(&Text::literal(source), context);
        }
        let mut commands = Vec::new();
        for line in source.lines() {
            if self.parses(line)? {
                commands.push(line);
            }
        }
        self.script(&Text::literal(commands.join("\n")), context)
    }

    fn parses(&mut self, source: &str) -> Result<bool> {
        match syntax::parse(&Text::literal(source), self.shell.dialect, self.depth, &mut self.budget).error {
            None => Ok(true),
            Some(syntax::Error::Syntax(_)) => Ok(false),
            Some(syntax::Error::Limit(cause)) => Err(cause),
        }
    }

    pub fn unread_script(&mut self, argv: &[Text], source: &Text, context: &Context) -> Result<Text> {
        self.facts.complete = false;
        let first = self.facts.invocations.len();
        let index = self.list(argv, context)?;
        self.note_code_source(first, source);
        Ok(Text::opaque().printed_by(index))
    }

    pub fn eval(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let skipped = 1 + usize::from(argv.get(1).is_some_and(|first| first.known() == Some("--")));
        self.script_of("eval", argv, &Text::joined(&argv[skipped..], " "), context)
    }

    pub fn source(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        match argv.get(1).map(|file| self.read(file, context)).filter(|source| !source.pieces.is_empty()) {
            Some(source) => self.script_of(name, argv, &source, context),
            None => self.script_file(name, argv, context),
        }
    }

    pub fn shell_program(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        self.subshell(|walker| {
            walker.start_shell(name);
            if matches!(&*argv[0].written(), "$SHELL" | "${SHELL}") {
                walker.shell.dialect = walker.reading.login;
            }
            let (letters, operands) = walker.shell_options(&argv[1..]);
            let (source, arguments) = match operands {
                // It only checks the syntax.
                _ if letters.contains('n') => return walker.program(name, argv, context),
                [source, rest @ ..] if letters.contains('c') => {
                    walker.shell.set("0", vec![rest.first().unwrap_or(&argv[0]).clone()]);
                    (source.clone(), rest.get(1..).unwrap_or_default())
                }
                [file, rest @ ..] if !letters.contains('s') => (walker.read(file, context), rest),
                _ => (Text::clone(&context.stdin), operands),
            };
            if source.partial && source.pieces.is_empty() {
                return walker.script_file(name, argv, context);
            }
            walker.shell.set(ARGUMENTS, arguments.to_vec());
            walker.script_of(name, argv, &source, &context.in_new_process())
        })
    }

    fn script_file(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        self.facts.complete = false;
        self.program(name, argv, context)
    }
}

/// Whether something unknown stands where a command starts, and not only among a command's arguments.
fn hides_commands(source: &Text) -> bool {
    let mut at_start = true;
    for piece in &source.pieces {
        match piece.text.trim_end_matches([' ', '\t']) {
            _ if piece.kind == Kind::Unknown && at_start => return true,
            "" => {}
            text => at_start = piece.kind == Kind::Literal && text.ends_with(['\n', ';', '&', '|', '(']),
        }
    }
    source.partial || source.listing
}
