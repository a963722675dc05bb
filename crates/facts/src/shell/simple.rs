//! A simple command: assignments, words and redirections.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item};

use super::Result;
use super::syntax::{Role, Word};
use super::text::Text;
use super::variables::DECLARATIONS;
use super::walker::{Context, Walker};

fn items(command: &ast::SimpleCommand) -> impl Iterator<Item = &Item> {
    command.prefix.iter().flat_map(|prefix| &prefix.0).chain(command.suffix.iter().flat_map(|suffix| &suffix.0))
}

pub fn words(command: &ast::SimpleCommand) -> impl Iterator<Item = &ast::Word> {
    let arguments = items(command).filter_map(|item| if let Item::Word(word) = item { Some(word) } else { None });
    command.word_or_name.iter().chain(arguments)
}

impl Walker<'_> {
    pub fn simple(&mut self, command: &ast::SimpleCommand, context: &Context) -> Result<Text> {
        let words = words(command).map(|word| context.script.word(word)).collect::<Result<Vec<_>>>()?;
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| word.role == Role::Assignment).count());
        let argv = self.arguments(words, context)?;
        let redirects =
            items(command).filter_map(|item| if let Item::IoRedirect(redirect) = item { Some(redirect) } else { None });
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

    fn arguments(&mut self, words: &[&Word], context: &Context) -> Result<Vec<Text>> {
        let declares = words.first().and_then(|word| word.bare()).filter(|name| DECLARATIONS.contains(name));
        let mut argv = Vec::new();
        for word in words {
            match (&word.role, declares) {
                (Role::Test, _) => drop(self.text(&word.parts, context)?),
                (Role::Assignment, Some(builtin)) => argv.push(self.declared_argument(builtin, word, context)?),
                _ => argv.extend(self.fields(&word.parts, context)?),
            }
        }
        Ok(argv)
    }
}
