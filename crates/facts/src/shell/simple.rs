//! A simple command: assignments, words and redirections.

use super::Result;
use super::syntax::{Operator, Redirect, Simple, Target, Word};
use super::text::Text;
use super::variables::DECLARATIONS;
use super::walker::{Context, Walker};

impl Walker<'_> {
    pub fn simple(&mut self, command: &Simple, context: &Context) -> Result<Text> {
        let Simple { assignments, words, redirects } = command;
        self.check_command(command);
        let mut argv = self.arguments(words, context)?;
        if words.is_empty() && assignments.is_empty() && redirects.iter().any(gives_input) {
            // Zsh runs `cat` where there are only redirections.
            self.note_difference(|_| redirects.len() > 1 || !matches!(redirects[0].target, Target::File(..)));
            argv.extend(self.is_zsh().then(|| Text::literal("cat")).filter(|_| !only_reads_file(redirects)));
        }
        self.redirected(redirects, context, |walker, context| {
            // Before a command, an assignment holds for that command alone.
            let mut saved = Vec::new();
            for assignment in assignments {
                let (name, before) = walker.assign(assignment, context)?;
                if !argv.is_empty() {
                    walker.shell.export(&name, true);
                    saved.push((name, before));
                }
            }
            let output = if argv.is_empty() {
                // `$(< file)` prints the file.
                Text { partial: assignments.is_empty(), ..Text::default() }
            } else {
                walker.call_or_invoke(&argv, context)?
            };
            walker.shell.restore(saved);
            Ok(output)
        })
    }

    fn arguments(&mut self, words: &[Word], context: &Context) -> Result<Vec<Text>> {
        let name = words.first().and_then(Word::bare).unwrap_or_default();
        let mut argv = Vec::new();
        for word in words {
            if word.is_assignment && DECLARATIONS.contains(&name) {
                argv.push(self.declared_argument(name, word, context)?);
            } else if name == "noglob" && self.is_zsh() {
                argv.extend(self.unglobbed(&word.parts, context)?);
            } else {
                argv.extend(self.fields(&word.parts, context)?);
            }
        }
        Ok(argv)
    }
}

fn gives_input(redirect: &Redirect) -> bool {
    !matches!(redirect.target, Target::File(operator, _) if operator != Operator::Read)
}

/// As in `$(< file)`, which both shells read without starting a program.
fn only_reads_file(redirects: &[Redirect]) -> bool {
    matches!(redirects, [Redirect { target: Target::File(..), .. }])
}
