//! What a tool call would run and touch. Knows shell syntax and programs, and nothing of policy.

mod drives;
mod hiding;
mod hunks;
mod invocation;
mod machine;
mod model;
pub mod patch;
mod place;
mod programs;
pub mod proof;
pub mod recipe;
mod shell;
pub mod targets;

pub use hiding::Parts;
pub use invocation::Invocation;
pub use machine::{Machine, ThisMachine};
pub use model::{Command, Facts, Scene, Touch};
pub use programs::is_stream;
pub use shell::{PlainCommand, is_syntax_error, plain_commands};
pub use tenter_core::action::{Access, Action, FileUse, Hunk, Recipe, Replacement, Source, Word, Writing};

use tenter_core::paths;

/// Fails, with the cause, if the action's text cannot be parsed or is past a limit.
pub fn of(action: &Action, scene: Scene<'_>) -> Result<Facts, String> {
    match action {
        Action::Shell(source) => shell::of_script(source, scene),
        Action::OtherShell { shell, script } => shell::of_other_shell(shell, script, scene),
        Action::Presumed(source) => Ok(Facts { complete: false, final_cwd: None, ..shell::of_typed(source, scene)? }),
        Action::Python(source) => shell::of_effects("python", programs::python(source), source.len(), scene),
        Action::Patch(text) => Ok(of_files(&hunks::with_recipes(patch::files(text)?, text), true, scene)),
        Action::Files(files) => Ok(of_files(files, true, scene)),
        Action::Opaque(files) => Ok(of_files(files, false, scene)),
    }
}

/// The word as shell text. One with a wildcard or an unknown part stays as it was written.
pub fn quoted(word: &Word) -> String {
    match shlex::try_quote(&word.text) {
        Ok(quoted) if word.literal && !word.glob => quoted.into_owned(),
        _ => word.text.clone(),
    }
}

fn of_files(files: &[FileUse], complete: bool, scene: Scene<'_>) -> Facts {
    let cwd = Word::literal(paths::text(scene.cwd));
    let touches = files.iter().filter_map(|file| place::touch(file, &cwd, scene)).collect();
    Facts { touches, complete, final_cwd: Some(cwd.text), ..Facts::default() }
}
