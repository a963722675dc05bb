//! Shell text so plain that its commands are exactly what they look like, in bash and in zsh alike.
//!
//! The walker does its best with any text. This accepts only what it lists, because a proof rests on it.

use super::limits::Budget;
use super::syntax::{self, Chain, Command, Dialect, Form, Link, List, Operator, Part, Redirect, Target};
use super::text::Text;
use crate::Word;
use crate::programs::words::{WILDCARDS, join};

const MAX_BYTES: usize = 16 << 10;
const MAX_FOLDERS: usize = 8;

/// The error says what is not plain.
type Result<T> = std::result::Result<T, &'static str>;

#[derive(Debug, PartialEq)]
pub struct PlainCommand {
    /// Never empty, and all literal.
    pub words: Vec<Word>,
    /// Each folder that it may run in, since a `cd` can fail. They count from where the call starts.
    pub folders: Vec<Word>,
    /// The files that `<` opens.
    pub inputs: Vec<Word>,
    pub is_piped: bool,
}

struct Reader<'a> {
    home: &'a str,
    commands: Vec<PlainCommand>,
}

pub fn plain_commands(source: &str, home: &str) -> Result<Vec<PlainCommand>> {
    if source.len() > MAX_BYTES {
        return Err("it is very long");
    }
    if source.chars().any(|it| (it.is_control() && !"\n\t".contains(it)) || syntax::hole_index(it).is_some()) {
        return Err("it holds a control character");
    }
    check_quoting(source)?;
    let read = |dialect| {
        let parsed = syntax::parse(&Text::literal(source), dialect, 0, &mut Budget::for_input(source.len()));
        if parsed.error.is_some() || parsed.has_slip {
            return Err("it does not parse");
        }
        let mut reader = Reader { home, commands: Vec::new() };
        reader.list(&parsed.script, vec![Word::literal(".")], false)?;
        Ok(reader.commands)
    };
    let commands = read(Dialect::Bash)?;
    if commands.is_empty() {
        return Err("it runs no command");
    }
    if read(Dialect::Zsh)? == commands { Ok(commands) } else { Err("bash and zsh read it differently") }
}

/// The parser leaves as text what it need not follow, such as `"$[1]"`. So this looks at each `$` for itself.
fn check_quoting(source: &str) -> Result<()> {
    let (mut letters, mut quote, mut before) = (source.chars().peekable(), None, ' ');
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => {
                let escaped = letters.next();
                if escaped == Some('\n') && (quote.is_some() || before != ' ') {
                    return Err("a line is continued within a word");
                }
            }
            (Some(_), '$') if letters.peek().is_some_and(|next| "\"\\|)/ ".contains(*next)) => {}
            (_, '$' | '`') => return Err("it has a variable or a substitution"),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '#') if " \t\n".contains(before) => while letters.next_if(|next| *next != '\n').is_some() {},
            (None, '#') => return Err("it has a word that the shell may expand"),
            // As in `HEAD~1`. Elsewhere in a word, some shells still take it for a home folder.
            (None, '~') if !(before.is_alphanumeric() || " \t\n^~}@".contains(before)) => {
                return Err("it has a word that the shell may expand");
            }
            _ => {}
        }
        before = letter;
    }
    Ok(())
}

impl Reader<'_> {
    fn list(&mut self, list: &List, mut folders: Vec<Word>, is_piped: bool) -> Result<()> {
        list.iter().try_for_each(|chain| self.chain(chain, &mut folders, is_piped))
    }

    /// Adds the folders in which the chain may leave the shell.
    fn chain(&mut self, chain: &Chain, folders: &mut Vec<Word>, is_piped: bool) -> Result<()> {
        if chain.background {
            return Err("it starts a job in the background");
        }
        let after_failure = [false].into_iter().chain(chain.links.iter().map(|link| matches!(link, Link::Or(_))));
        // Where the shell is if the last pipeline succeeded.
        let mut current = folders.clone();
        for (pipeline, follows_failure) in chain.pipelines().zip(after_failure) {
            if pipeline.timed || pipeline.negated {
                return Err("it uses `time` or `!`");
            }
            if follows_failure {
                current.clone_from(folders);
            }
            for (position, command) in pipeline.commands.iter().enumerate() {
                let Some(target) = self.command(command, &current, is_piped || position > 0)? else { continue };
                if follows_failure || pipeline.commands.len() > 1 || folders.len() > MAX_FOLDERS {
                    return Err("it is not clear where its `cd` leads");
                }
                current = current.iter().map(|folder| join(folder, &target)).collect();
                folders.extend_from_slice(&current);
            }
        }
        Ok(())
    }

    /// Returns the folder that a `cd` moves to.
    fn command(&mut self, command: &Command, folders: &[Word], is_piped: bool) -> Result<Option<Word>> {
        let simple = match command {
            Command::Simple(simple) if !simple.assignments.is_empty() => return Err("it sets a variable"),
            Command::Simple(simple) if !simple.words.is_empty() => simple,
            Command::Compound(syntax::Compound { form: Form::Subshell(list), redirects }) => {
                if !self.inputs(redirects)?.is_empty() {
                    return Err("it gives a file to a group of commands");
                }
                return self.list(list, folders.to_vec(), is_piped).map(|()| None);
            }
            _ => return Err("it is more than simple commands"),
        };
        let words: Vec<Word> = simple.words.iter().map(|word| self.word(&word.parts)).collect::<Result<_>>()?;
        let target = match &words[..] {
            // A word such as `-` or `+1` names an earlier folder.
            [name, to] if name.text == "cd" && !to.glob && !to.text.starts_with(['-', '+']) => Some(to.clone()),
            [name, ..] if name.text == "cd" => return Err("it is not clear where its `cd` leads"),
            _ => None,
        };
        let inputs = self.inputs(&simple.redirects)?;
        self.commands.push(PlainCommand { words, folders: folders.to_vec(), inputs, is_piped });
        Ok(target)
    }

    fn inputs(&self, redirects: &[Redirect]) -> Result<Vec<Word>> {
        let mut inputs = Vec::new();
        for Redirect { descriptor, target } in redirects {
            let Target::File(operator, name) = target else { return Err("it has a here-document") };
            let name = self.word(name)?;
            match (operator, name.text.as_str()) {
                _ if name.glob || descriptor.is_some_and(|it| it > 2) => return Err("it has an unusual redirection"),
                (Operator::Read | Operator::Write | Operator::Append, "/dev/null") => {}
                (Operator::DuplicateOutput, "1" | "2") => {}
                (Operator::Read, _) => inputs.push(name),
                _ => return Err("it redirects into a file"),
            }
        }
        Ok(inputs)
    }

    fn word(&self, parts: &[Part]) -> Result<Word> {
        let (mut word, mut unquoted) = (Word::literal(""), String::new());
        for part in parts {
            match part {
                Part::Bare(text) => {
                    unquoted += text;
                    word.text += text;
                }
                Part::Quoted(text) => word.text += text,
                Part::Tilde(user) if user.is_empty() => word.text += self.home,
                _ => return Err("it has a variable or a substitution"),
            }
        }
        let is_usual = |it: char| it.is_alphanumeric() || !it.is_ascii() || "-_./:=,+@%^~*?[]{}!".contains(it);
        // Braces stand for themselves only in git's `HEAD@{1}`. To zsh, `=ls` is a program's path.
        let has_list = unquoted.contains('{') && (!unquoted.contains("@{") || has_alternatives(&word.text));
        let names_program = unquoted.starts_with('=') && word.text.contains(|it| it != '=');
        if !unquoted.chars().all(is_usual)
            || has_list
            || names_program
            || word.text.starts_with('~')
            || word.text.contains('\0')
        {
            return Err("it has a word that the shell may expand");
        }
        word.glob = unquoted.contains(WILDCARDS) && word.text != "[";
        Ok(word)
    }
}

fn has_alternatives(text: &str) -> bool {
    let inner = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..end));
    inner.is_some_and(|inner| inner.contains(',') || inner.contains(".."))
}
