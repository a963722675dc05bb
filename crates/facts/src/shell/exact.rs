//! The text that a simple command writes to a file, where the script spells out every byte.
//!
//! The walk's own idea of what a command prints is close enough to find paths in, but it rounds: it leaves out
//! `printf`'s widths, and joins the branches of a condition. So this reads the syntax again, and takes no expansion.

use std::sync::Arc;

use super::printf;
use super::syntax::{Command, Operator, Part, Simple, Target};
use super::text::Text;
use super::walker::{Context, Walker};
use crate::{Access, Recipe, Touch, Writing, hunks};

impl Walker<'_> {
    /// Gives recipes to the touches from `first` on, which this stage of a pipeline has made. `piped` is what the stage
    /// before it printed, and the result is what it prints itself.
    pub fn note_exact_text(
        &mut self,
        command: &Command,
        piped: Option<String>,
        first: usize,
        context: &Context,
    ) -> Option<String> {
        let Command::Simple(simple) = command else { return None };
        let name = simple.name().filter(|name| ["echo", "printf", "cat", "tee", "apply_patch"].contains(name))?;
        if self.shell.functions.contains_key(name) || !simple.assignments.is_empty() {
            return None;
        }
        let arguments = simple.words[1..].iter().map(|word| argument(&word.parts)).collect::<Option<Vec<_>>>();
        let (stdin, outputs) = streams(simple, piped)?;
        let printed = match (name, arguments.as_deref()) {
            ("echo", Some(words)) => echo(words)?,
            ("printf", Some(words)) => self.printf(words)?,
            ("cat" | "apply_patch", Some([])) | ("tee", _) => stdin?,
            _ => return None,
        };
        if printed.contains('\0') {
            return None;
        }
        let touches = self.facts.touches[first..].iter_mut();
        let writes = Vec::from_iter(touches.filter(|touch| touch.access == Access::Write));
        if name == "apply_patch" {
            let recipes = hunks::recipes(&printed).filter(|all| all.len() == writes.len() && context.exit_decides)?;
            writes.into_iter().zip(recipes).for_each(|(touch, recipe)| touch.recipe = Some(Arc::new(recipe)));
            return None;
        }
        if name == "tee" || writes.len() == outputs {
            let text = Arc::<str>::from(printed.as_str());
            writes.into_iter().for_each(|touch| touch.recipe = recipe(touch, &text, context).map(Arc::new));
        }
        (outputs == 0).then_some(printed)
    }

    fn printf(&mut self, words: &[String]) -> Option<String> {
        let format = words.first().filter(|format| !format.starts_with('-'))?;
        let mut letters = format.chars();
        while let Some(letter) = letters.next() {
            let allowed = match letter {
                '%' => "s%",
                '\\' => "nt\\",
                _ => continue,
            };
            letters.next().filter(|next| allowed.contains(*next))?;
        }
        let output = printf::printf(&Vec::from_iter(words.iter().map(Text::literal)), &mut self.budget).ok()?;
        output.known().map(str::to_owned)
    }
}

/// Text that is added in a loop may be added any number of times.
fn recipe(touch: &Touch, text: &Arc<str>, context: &Context) -> Option<Recipe> {
    match touch.writing {
        Writing::Replaces => Some(Recipe::Bytes(text.clone())),
        Writing::Appends if context.exit_decides => Some(Recipe::Append(text.clone())),
        Writing::Appends | Writing::Edits => None,
    }
}

/// Its standard input if that is known, and whether its output goes to one file or none. `None` for other redirections.
fn streams(simple: &Simple, mut stdin: Option<String>) -> Option<(Option<String>, usize)> {
    let mut outputs = 0;
    for redirect in &simple.redirects {
        match (redirect.descriptor, &redirect.target) {
            (None | Some(0), Target::HereString(parts)) => stdin = argument(parts),
            (None | Some(0), Target::HereDocument(body)) => stdin = literal(body.get()?),
            (None | Some(1), Target::File(Operator::Write | Operator::Append, _)) if outputs == 0 => outputs = 1,
            _ => return None,
        }
    }
    Some((stdin, outputs))
}

/// Shells differ in what their `echo` makes of backslashes and options.
fn echo(words: &[String]) -> Option<String> {
    let (words, end) = match words {
        [option, rest @ ..] if option == "-n" => (rest, ""),
        _ => (words, "\n"),
    };
    let line = words.join(" ");
    let has_option = words.first().is_some_and(|first| first.starts_with('-') && !first.contains(' '));
    (!has_option && !line.contains('\\')).then(|| line + end)
}

fn argument(parts: &[Part]) -> Option<String> {
    let may_expand = |part: &Part| matches!(part, Part::Bare(text) if text.contains(['*', '?', '[', '{', '(', '~']));
    // Zsh expands `=name` and `<1-9>`.
    let zsh_expands = |part: &Part| matches!(part, Part::Bare(text) if text.starts_with('=') || text.contains('<'));
    literal(parts).filter(|_| !parts.iter().any(|part| may_expand(part) || zsh_expands(part)))
}

fn literal(parts: &[Part]) -> Option<String> {
    let texts = parts.iter().map(|part| match part {
        Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}
