//! Follows a shell script as a shell would, without running anything.
//!
//! `syntax` parses. The other modules are the parts of one `Walker`, which goes through every branch once, keeps what
//! is known of variables and directories in a `Shell`, and lists each program that it comes to. Every step returns
//! what it prints, as far as that is known, for the pipe or substitution around it.

mod braces;
mod builtins;
mod compound;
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
mod wrapper_table;
mod wrappers;
mod xargs;

use super::programs::Effects;
use super::{Facts, Scene};
use limits::Budget;
use tenter_core::text::without_bom;
use text::Text;
use walker::{Context, Walker};

/// The error is the cause, in words for the user.
type Result<T> = std::result::Result<T, String>;

pub fn of_script(source: &str, scene: Scene<'_>) -> Result<Facts> {
    let source = without_bom(source);
    let is_crlf = source.split_inclusive('\n').all(|line| line.ends_with("\r\n") || !line.ends_with('\n'));
    let script = Text::literal(if is_crlf { source.replace("\r\n", "\n") } else { source.to_owned() });
    let mut walker = Walker::new(scene, source.len());
    walker.script(&script, &Context::top())?;
    walker.finish()
}

/// For text that may not be meant for a shell. If it is no script, the lines that are commands count, since a shell that
/// is given it would run those.
pub fn of_typed(source: &str, scene: Scene<'_>) -> Result<Facts> {
    let cause = match of_script(source, scene) {
        Ok(facts) => return Ok(facts),
        Err(cause) => cause,
    };
    let mut budget = Budget::for_input(source.len());
    let mut parses = |text: &str| match syntax::parse(&Text::literal(text), 0, &mut budget) {
        Ok(_) => Ok(true),
        Err(syntax::Error::Syntax(_)) => Ok(false),
        Err(syntax::Error::Limit(cause)) => Err(cause),
    };
    if parses(source)? {
        return Err(cause);
    }
    let mut commands = Vec::new();
    for line in source.lines() {
        if parses(line)? {
            commands.push(line);
        }
    }
    of_script(&commands.join("\n"), scene)
}

/// The facts of code in another language, which may start shell commands in turn.
pub fn of_effects(language: &str, effects: Effects, source_bytes: usize, scene: Scene<'_>) -> Result<Facts> {
    let mut walker = Walker::new(scene, source_bytes);
    walker.apply(effects, None, &Context::top().under(language))?;
    walker.finish()
}
