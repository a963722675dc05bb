//! Follows a shell script as a shell would, without running anything.
//!
//! `syntax` parses. The other modules are the parts of one `Walker`, which goes through every branch once, keeps what
//! is known of variables and directories in a `Shell`, and lists each program that it comes to. Every step returns
//! what it prints, as far as that is known, for the pipe or substitution around it. `powershell` and `cmd` read other
//! languages, and hand their commands to the same `Walker`.

mod absence;
mod braces;
mod builtins;
mod cmd;
mod code;
mod compound;
mod exact;
mod expand;
mod foreign;
mod functions;
mod invoke;
mod limits;
mod lists;
mod multiplying;
mod options;
mod output;
mod parameters;
mod plain;
mod powershell;
mod printf;
mod redirect;
mod scripts;
mod simple;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod variables;
mod walker;
mod windows;
mod wrappers;
mod written;
mod xargs;
mod zsh;

use super::programs::Effects;
use super::{Facts, Scene};
pub use plain::{PlainCommand, plain_commands};
pub use syntax::is_syntax_error;
use tenter_core::text::without_bom;
use text::Text;
use walker::{Context, Walker};

/// The error is the cause, in words for the user.
type Result<T> = std::result::Result<T, String>;

pub fn of_script(source: &str, scene: Scene<'_>) -> Result<Facts> {
    let script = Text::literal(plain(source));
    zsh::of_either_shell(scene, source.len(), |walker| walker.script(&script, &Context::top()))
}

/// `shell` is the name or the path of the program that runs the script.
pub fn of_other_shell(shell: &str, source: &str, scene: Scene<'_>) -> Result<Facts> {
    let name = tenter_catalogue::plain_name(shell);
    if scripts::SHELLS.contains(&name.as_str()) {
        return of_script(source, scene);
    }
    let (mut walker, script) = (Walker::new(scene, source.len()), Text::literal(without_bom(source)));
    match name.as_str() {
        name if powershell::NAMES.contains(&name) => walker.powershell(&script, &Context::top())?,
        "cmd" => walker.cmd(&script, &Context::top())?,
        name => walker.foreign(name, &script, &Context::top())?,
    };
    walker.finish()
}

/// For text that may not be meant for a shell.
pub fn of_typed(source: &str, scene: Scene<'_>) -> Result<Facts> {
    zsh::of_either_shell(scene, source.len(), |walker| walker.typed(&plain(source), &Context::top()))
}

/// Without the marks that an editor on Windows leaves.
fn plain(source: &str) -> String {
    let source = without_bom(source);
    let is_crlf = source.split_inclusive('\n').all(|line| line.ends_with("\r\n") || !line.ends_with('\n'));
    if is_crlf { source.replace("\r\n", "\n") } else { source.to_owned() }
}

/// The facts of code in another language, which may start shell commands in turn.
pub fn of_effects(language: &str, effects: Effects, source_bytes: usize, scene: Scene<'_>) -> Result<Facts> {
    let mut walker = Walker::new(scene, source_bytes);
    walker.apply(effects, None, &Context::top().under(language))?;
    walker.finish()
}
