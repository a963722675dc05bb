//! Where a parsed command stands in the shell text. The host gives no positions, so this reads the plain start of the
//! text and gives up at the first construct in which data could pass for a command.

use std::ops::Range;

use tenter_sdk::prelude::*;

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];
const SUBSTITUTIONS: [&str; 4] = ["$(", "${", "$'", "`"];
const CONSTRUCTS: [&str; 5] = ["<<", "<(", ">(", "((", "[["];

/// One simple command, without its redirections.
#[derive(Default)]
pub struct Written {
    pub words: Vec<Range<usize>>,
    /// Reading stopped inside it, so it may have more words.
    is_cut: bool,
}

pub fn commands(text: &str) -> Vec<Written> {
    let (mut all, mut current) = (Vec::new(), Written::default());
    let (mut at, mut is_target) = (0, false);
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts_case = current.words.last().is_some_and(|word| &text[word.clone()] == "case");
        if starts_case || CONSTRUCTS.iter().any(|it| rest.starts_with(it)) || (next == '(' && !current.words.is_empty())
        {
            break;
        }
        at += match next {
            ' ' | '\t' => 1,
            '\\' if rest.starts_with("\\\n") => 2,
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '<' | '>' => {
                is_target = true;
                rest.find(|it| !"<>&|".contains(it)).unwrap_or(rest.len())
            }
            ';' | '&' | '|' | '\n' | '(' | ')' => {
                all.push(std::mem::take(&mut current));
                1
            }
            _ => {
                let Some(length) = word_length(rest) else { break };
                let is_descriptor = rest[length..].starts_with(['<', '>']) && rest[..length].parse::<u8>().is_ok();
                if !std::mem::take(&mut is_target) && !is_descriptor {
                    current.words.push(at..at + length);
                }
                length
            }
        };
    }
    all.push(Written { is_cut: at < text.len(), ..current });
    all
}

/// None if it holds a substitution.
fn word_length(text: &str) -> Option<usize> {
    let mut quote = None;
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(letters.next()),
            _ if SUBSTITUTIONS.iter().any(|it| text[at..].starts_with(it)) => return None,
            (None, '\'' | '"') => quote = Some(letter),
            (None, _) if " \t\n;&|()<>".contains(letter) => return Some(at),
            _ => {}
        }
    }
    Some(text.len())
}

impl Written {
    /// If this is the command, the index of the word that names its program.
    pub fn start_of(&self, command: &Command, all: &[Command], text: &str) -> Option<usize> {
        let words = Vec::from_iter(self.words.iter().map(|range| &text[range.clone()]));
        let start = words.iter().position(|word| *word == command.argv[0].text)?;
        let (lead, own) = words.split_at(start);
        let first = lead.iter().find(|word| !KEYWORDS.contains(word) && !word.contains('='));
        let is_run = first.is_none_or(|word| command.wrappers.iter().any(|it| it.split(' ').next() == Some(word)))
            && !lead.iter().any(|word| all.iter().any(|other| other.argv[0].text == *word));
        let is_same = |(written, parsed): (&&str, &Word)| {
            written.contains(['$', '~']) || shlex::split(written).is_some_and(|words| words == [&*parsed.text])
        };
        let is_whole = own.len() == command.argv.len() || (self.is_cut && own.len() < command.argv.len());
        (is_run && is_whole && own.iter().zip(&command.argv).all(is_same)).then_some(start)
    }
}
