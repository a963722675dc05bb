//! Follows a PowerShell script, without running anything.
//!
//! `syntax` parses. The other modules are the parts of one `Session`, which keeps what is known of PowerShell's own
//! variables and hands each command to the `Walker`. Every step returns the values that it outputs.

mod assignments;
mod binding;
mod blocks;
mod cmdlets;
mod commands;
mod dotnet;
mod environment;
mod expressions;
mod filters;
mod items;
mod members;
mod operators;
mod paths;
mod processes;
mod program;
mod session;
mod sparing;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod value;
mod variables;

use super::Result;
use super::text::Text;
use super::walker::{Context, Walker};
use session::Session;

pub const NAMES: [&str; 2] = ["pwsh", "powershell"];

impl Walker<'_> {
    /// Follows what is known of a script, and returns what it prints.
    pub fn powershell(&mut self, source: &Text, context: &Context) -> Result<Text> {
        let mut session = Session::new(self);
        let script = session.parse(source)?;
        session.script(&script, context)
    }
}
