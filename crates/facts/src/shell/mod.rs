//! Follows a shell script as a shell would, without running anything.
//!
//! `syntax` parses. The other modules are the parts of one `Walker`, which goes through every branch once, keeps what
//! is known of variables and directories in a `Shell`, and lists each program that it comes to. Every step returns
//! what it prints, as far as that is known, for the pipe or substitution around it.

mod absence;
mod braces;
mod builtins;
mod code;
mod compound;
mod exact;
mod expand;
mod functions;
mod invoke;
mod limits;
mod lists;
mod multiplying;
mod options;
mod output;
mod parameters;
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
mod wrappers;
mod written;
mod xargs;

use super::programs::Effects;
use super::{Facts, Scene};
pub use syntax::is_syntax_error;
use tenter_core::text::without_bom;
use text::Text;
use walker::{Context, Walker};

/// The error is the cause, in words for the user.
type Result<T> = std::result::Result<T, String>;

pub fn of_script(source: &str, scene: Scene<'_>) -> Result<Facts> {
    let mut walker = Walker::new(scene, source.len());
    walker.script(&Text::literal(plain(source)), &Context::top())?;
    walker.finish()
}

/// For text that may not be meant for a shell.
pub fn of_typed(source: &str, scene: Scene<'_>) -> Result<Facts> {
    let mut walker = Walker::new(scene, source.len());
    walker.typed(&plain(source), &Context::top())?;
    walker.finish()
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
