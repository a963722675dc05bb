//! Programs that get one command line instead of separate words: by `Start-Process`, or after `--%`.

use super::binding::{Bound, Given};
use super::session::Session;
use super::value::{self, Item, Values};
use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::Context;

impl Session<'_, '_> {
    pub fn start_process(&mut self, bound: &Bound, context: &Context) -> Result<Values> {
        let arguments = self.command_line(&value::text(&bound.values("-ArgumentList")), context)?;
        let context = context.undecided().under("start-process");
        self.apart(|session| {
            if let Some(folder) = bound.values("-WorkingDirectory").first() {
                let folder = session.walker.windows_path(&folder.text(), false);
                session.walker.shell.enter(&folder.word());
            }
            let name = Text { partial: false, ..value::text(&bound.values("-FilePath")) };
            let mut output = session.program(&name, &[Given::Value(arguments)], None, &context)?;
            for option in ["-RedirectStandardOutput", "-RedirectStandardError"].into_iter().filter(|it| bound.has(it)) {
                let taken = if option.ends_with("Output") { std::mem::take(&mut output) } else { Vec::new() };
                session.cmdlet("Out-File", &[("-LiteralPath", &bound.values(option))], Some(taken), &context)?;
            }
            Ok(output)
        })
    }

    /// Cuts it at the blanks that are not in double quotes, and fills in variables such as `%TEMP%`.
    pub fn command_line(&mut self, line: &Text, context: &Context) -> Result<Values> {
        Ok(self.walker.words_of_command_line(line, context)?.into_iter().map(Item::Text).collect())
    }
}
