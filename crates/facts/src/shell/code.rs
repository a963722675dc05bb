//! Where an interpreter's code comes from: another command's output, or a file that this call wrote.

use std::collections::BTreeSet;

use tenter_catalogue::{Effect, Role, plain_name};

use super::options::Options;
use super::scripts::SHELLS;
use super::state::ARGUMENTS;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, is_syntax_error, powershell};
use crate::{Word, programs};

impl Walker<'_> {
    /// `invocation` is the index of the command's own. Returns the output of the code that could be followed.
    pub fn follow_code(&mut self, invocation: usize, argv: &[Text], context: &Context) -> Result<Text> {
        if argv[0].written().contains('/')
            && let Some(script) = self.written_text(&argv[0].word(), context)
        {
            self.note_code_source(invocation, &script);
            let text = script.written();
            return self.follow_file(&interpreter_of(&argv[0].written(), &text), &text, invocation, context);
        }
        let call = &self.facts.invocations[invocation];
        let interprets = call.parsed.command().is_some_and(|command| command.interprets);
        if !interprets || call.has_role(Role::Inert) || call.has_role(Role::Module) {
            return Ok(Text::default());
        }
        let (program, options) = (call.program.clone(), Options::parsed(call.parsed.clone(), &argv[1..]));
        let reads_input = options.has_role(Role::RunsInput) || options.parsed.separator == Some(0);
        let code = match (options.role_values(Role::Code).pop(), options.first_operand()) {
            (Some(code), _) => code,
            (None, Some(file)) if !reads_input => match self.written_text(&file.word(), context) {
                Some(script) => {
                    self.note_code_source(invocation, &script);
                    return self.follow_file(&program, &script.written(), invocation, context);
                }
                None => self.read(file, context),
            },
            (None, _) => Text::clone(&context.stdin),
        };
        // In `python -c "print('$(curl …)')"`, the download is only data.
        let first = code.pieces.iter().find(|piece| !piece.text.trim().is_empty());
        if first.is_none_or(|piece| piece.kind == Kind::Unknown) {
            self.note_code_source(invocation, &code);
        }
        Ok(Text::default())
    }

    pub fn note_code_source(&mut self, invocation: usize, code: &Text) {
        let call = &mut self.facts.invocations[invocation];
        if !code.from.is_empty() {
            call.code_from = BTreeSet::from_iter(code.from.iter().copied()).into_iter().collect();
            call.effects = call.effects.with(Effect::Evaluate);
        }
    }

    fn follow_file(&mut self, interpreter: &str, text: &str, invocation: usize, context: &Context) -> Result<Text> {
        self.budget.spend(text.len())?;
        let call = &self.facts.invocations[invocation];
        let command = call.command;
        let is_of_windows = powershell::NAMES.contains(&interpreter) || interpreter == "cmd";
        if !is_of_windows && !SHELLS.contains(&interpreter) && !matches!(interpreter, "source" | ".") {
            let effects = programs::understand(&[Word::literal(interpreter)], &[], Some(text)).effects;
            return self.apply(effects, Some(command), context);
        }
        // A script that runs itself is followed only once.
        if self.scripts_being_followed.iter().any(|outer| outer == text) {
            return Ok(Text::opaque());
        }
        let is_named_by_operand = call.parsed.command().is_some_and(|command| command.interprets);
        let arguments = call.words.iter().skip(if is_named_by_operand { call.parsed.rest + 1 } else { 0 });
        let arguments = Vec::from_iter(arguments.map(Text::from));
        self.scripts_being_followed.push(text.to_owned());
        let output = self.subshell(|walker| {
            if is_of_windows {
                return walker.windows_file(interpreter, text, &context.undecided().reading(Text::opaque()));
            }
            if SHELLS.contains(&interpreter) {
                walker.start_shell(interpreter);
            }
            walker.shell.set(ARGUMENTS, arguments);
            walker.typed(text, &context.undecided().reading(Text::opaque()))
        });
        self.scripts_being_followed.pop();
        output
    }

    /// What was written may be only a part of the file, so a mistake in it is none of the call's.
    fn windows_file(&mut self, interpreter: &str, text: &str, context: &Context) -> Result<Text> {
        let script = Text::literal(text);
        match if interpreter == "cmd" { self.cmd(&script, context) } else { self.powershell(&script, context) } {
            Err(cause) if is_syntax_error(&cause) => Ok(Text::opaque()),
            output => output,
        }
    }
}

/// The program that a script's ending or its first line names. With neither, the shell runs it.
fn interpreter_of(path: &str, script: &str) -> String {
    match path.to_ascii_lowercase().rsplit('.').next() {
        Some("ps1") => return "pwsh".into(),
        Some("bat" | "cmd") => return "cmd".into(),
        _ => {}
    }
    let line = script.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let mut names = line.split_whitespace().filter(|word| !word.starts_with('-')).map(plain_name);
    names.find(|name| name != "env").unwrap_or_else(|| "sh".into())
}
