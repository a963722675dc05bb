//! Follows a command line of Windows' `cmd`, without running anything.

mod builtins;
mod control;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use super::Result;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::windows::Holes;

/// One `cmd` at one point of its script.
struct Prompt<'w, 'a> {
    walker: &'w mut Walker<'a>,
    holes: Holes,
    /// The variables of the `for` loops around this point.
    counters: Vec<(char, Text)>,
}

impl Walker<'_> {
    /// Follows what is known of a script, and returns what it prints.
    pub fn cmd(&mut self, source: &Text, context: &Context) -> Result<Text> {
        self.facts.complete &= source.is_complete();
        let mut prompt = Prompt { walker: self, holes: Holes::default(), counters: Vec::new() };
        let marked = prompt.holes.mark(source)?;
        prompt.script(&marked, context)
    }

    pub fn cmd_program(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let start = argv.iter().enumerate().skip(1).find_map(|(index, word)| {
            // Git Bash needs the slash doubled. The command may follow with no blank between.
            let after = word.head().strip_prefix('/')?.trim_start_matches('/');
            let rest = after.strip_prefix(['c', 'C', 'k', 'K', 'r', 'R'])?;
            Some((index, word.skip(word.head().len() - rest.len())))
        });
        let source = match start {
            Some((index, attached)) => command_line(&attached, &argv[index + 1..]),
            None => Text::clone(&context.stdin),
        };
        if !source.has_known_text() {
            return self.unread_script(argv, &source, context);
        }
        self.subshell(|walker| {
            walker.shell = walker.shell.child();
            walker.cmd(&source, &context.in_new_process().under("cmd"))
        })
    }

    /// The words that a program makes of one command line.
    pub fn words_of_command_line(&mut self, line: &Text, context: &Context) -> Result<Vec<Text>> {
        let mut prompt = Prompt { walker: self, holes: Holes::default(), counters: Vec::new() };
        let (marked, mut is_quoted) = (prompt.holes.mark(line)?, false);
        let words = marked.split(|letter: char| {
            is_quoted ^= letter == '"';
            letter.is_whitespace() && !is_quoted
        });
        words.filter(|word| !word.is_empty()).map(|word| prompt.word(word, context)).collect()
    }
}

/// What `cmd` runs of the words that it is given. Its caller puts quotes around each word with a blank, and `cmd` then
/// drops the first quote and the last, even if they are no pair.
fn command_line(attached: &Text, words: &[Text]) -> Text {
    let mut line = attached.clone();
    for word in words {
        let has_blank = word.pieces.iter().any(|piece| piece.kind != Kind::Unknown && piece.text.contains([' ', '\t']));
        let quote = if has_blank || word.known() == Some("") { "\"" } else { "" };
        line.push(Kind::Literal, if line.pieces.is_empty() { "" } else { " " });
        line.push(Kind::Literal, quote);
        line.append(word);
        line.push(Kind::Literal, quote);
    }
    let written = line.written().to_lowercase();
    let names_program =
        written.matches('"').count() == 2 && [".exe\"", ".cmd\"", ".bat\""].iter().any(|it| written.contains(it));
    if line.head().starts_with('"') && !names_program {
        line = line.skip(1);
        if let Some((piece, at)) =
            line.pieces.iter_mut().rev().find_map(|piece| piece.text.rfind('"').map(|at| (piece, at)))
        {
            piece.text.remove(at);
        }
    }
    line
}
