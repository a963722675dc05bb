//! What a program's file in the catalogue says that a call does.

use tenter_catalogue::{Command, Effect, Operands, Role};

use super::effects::scripts;
use super::words::{as_pattern, looks_like_file, or_here, within};
use super::{Effects, Run};
use crate::Access::{Delete, Read, Write};
use crate::{FileUse, Invocation, Word, Writing};

pub fn effects(call: &Invocation, command: &Command, stdin: Option<&str>) -> Effects {
    let mut effects = Effects { unnamed: call.parsed.effects(), ..Effects::none() };
    if call.has_role(Role::DryRun) {
        return effects;
    }
    if call.parsed.is_known() && !call.has_role(Role::Inert) {
        let case = call.parsed.case();
        let operands = case.and_then(|case| case.operands).unwrap_or(command.operands);
        let files = case.and_then(|case| case.files).unwrap_or(command.files);
        effects = effects.and(of_operands(call, operands, stdin)).with(Write, files.iter().copied().map(Word::literal));
    }
    if command.spares_contents {
        effects = Effects { files: effects.files.into_iter().map(spared).collect(), ..effects };
    }
    // A generator lays its output out like its input, so `.` says nothing of where it lands.
    let outputs = call.role_values(Role::Writes).into_iter().filter(|path| !matches!(&*path.text, "." | "./"));
    effects
        .with(Read, call.role_values(Role::Reads))
        .with(Write, outputs)
        .and(Effects::none().with(Write, call.role_values(Role::Replaces)).by(Writing::Replaces))
        .running(scripts(&call.role_values(Role::Runs)))
}

fn spared(file: FileUse) -> FileUse {
    let writing = if file.writing == Writing::Replaces { Writing::Edits } else { file.writing };
    FileUse { survives: file.access == Delete, writing, ..file }
}

/// The commands that variables such as `GIT_SSH_COMMAND` tell it to run.
pub fn of_variables(call: &Invocation, env: &[(String, Word)]) -> Effects {
    let names = call.parsed.program.map_or(&[][..], |program| program.script_variables);
    let given = env.iter().filter(|(name, _)| names.contains(&name.as_str()));
    given.fold(Effects::none(), |effects, (_, value)| effects.and(helper_program(&value.text)))
}

/// A command that a setting names, as for a pager or an editor.
pub fn helper_program(command: &str) -> Effects {
    // These are the usual ways to say that none is wanted.
    if matches!(command, "" | "cat" | "true" | "false" | ":") {
        return Effects::none();
    }
    Effects::of(Effect::Execute).running([Run::Typed(command.to_owned())])
}

/// The folder that the program moves to first.
pub fn folder(call: &Invocation) -> Option<Word> {
    call.role_values(Role::Chdir).iter().fold(None, |folder, next| Some(within(folder.as_ref(), next)))
}

fn of_operands(call: &Invocation, operands: Operands, stdin: Option<&str>) -> Effects {
    let (files, recursive, none) = (call.file_operands(), call.has_role(Role::Recursive), Effects::none());
    match operands {
        Operands::None => none,
        Operands::Read => none.with_trees(Read, files, recursive),
        Operands::Write => none.with_trees(Write, files, recursive),
        Operands::Delete => none.with_trees(Delete, files, recursive),
        Operands::DeleteTree => none.with_trees(Delete, files, true),
        Operands::Replace => none.with(Write, files).by(Writing::Replaces),
        Operands::ReadFirst => none.with(Read, files.first()),
        Operands::WriteLast => none.with(Write, files.last().filter(|path| !matches!(&*path.text, "." | "./"))),
        Operands::InputOutput => none.with(Read, files.first()).with(Write, files.get(1)).by(Writing::Replaces),
        Operands::SaveInput if call.has_role(Role::Appends) => {
            none.with(Write, files).writing(stdin).by(Writing::Appends)
        }
        Operands::SaveInput => none.with(Write, files).writing(stdin).by(Writing::Replaces),
        Operands::Edit => {
            // An editor takes `+3` for a line.
            let files = || files.iter().filter(|word| !word.text.starts_with('+'));
            none.with(Read, files()).with(Write, files())
        }
        Operands::Rewrite => rewritten(call, false),
        Operands::RewriteHere => rewritten(call, true),
        Operands::Scripts => none.running(scripts(files)),
    }
}

/// What a formatter or a fixer changes.
fn rewritten(call: &Invocation, defaults_to_here: bool) -> Effects {
    let prints = call.value("--emit").is_some_and(|value| value.text == "stdout");
    if prints || call.parsed.is_dry_run() {
        return Effects::none();
    }
    // A number is the value of some option that the catalogue lacks.
    let named = Vec::from_iter(call.file_operands().iter().filter(|word| word.text.parse::<f32>().is_err()).cloned());
    let paths = if defaults_to_here { or_here(&named) } else { named };
    paths.iter().fold(Effects::none(), |effects, path| {
        // Go writes a tree as `./...`.
        let path = as_pattern(&Word { text: path.text.trim_end_matches("/...").into(), ..path.clone() });
        effects.with_trees(Write, [&path], !looks_like_file(&path))
    })
}
