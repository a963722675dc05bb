//! A command as a rule writes it, such as `git push --force`.

use tenter_sdk::prelude::*;

use crate::flags::Flags;

pub struct Pattern {
    /// Never empty.
    pub words: Vec<String>,
}

impl Pattern {
    /// None unless the text is one command.
    pub fn parse(text: &str) -> Option<Self> {
        let words = shlex::split(text)?;
        let is_operator = |word: &String| matches!(&**word, "|" | "||" | "&&" | "&" | ";" | ">" | ">>" | "<");
        (!words.is_empty() && !words.iter().any(is_operator)).then_some(Self { words })
    }

    pub fn names_program(&self, command: &Command) -> bool {
        is_like(path::file_name(&self.words[0]), command.program())
    }

    pub fn matches(&self, command: &Command, flags: &Flags<'_>) -> bool {
        if !self.names_program(command) {
            return false;
        }
        let head = self.head();
        let past = |args: Args<'_>| {
            let step = |args, word| Args::subcommand(&args).filter(|(name, _)| name == word).map(|(_, rest)| rest);
            head[1..].iter().try_fold(args, step).is_some()
        };
        let operands = flags.args.operands();
        let has_word = |at: usize| {
            let (before, word) = (&self.words[at - 1], &self.words[at]);
            match word.starts_with('-') {
                true if word == "--" => flags.args.after_separator().is_some(),
                true => flags.has(word),
                false => {
                    operands.iter().any(|operand| is_like(word, &operand.text))
                        || (before.starts_with('-') && flags.has_value(before, word))
                }
            }
        };
        past(flags.args.clone()) && (head.len()..self.words.len()).all(has_word)
    }

    /// Whether it starts with a wrapper that the host has taken off the command, as `sudo` and `npx tsc` do, and the
    /// rest matches. `docker rm` does not match `docker exec a rm`: such a wrapper is among `all` in its own right.
    pub fn matches_wrapped(&self, command: &Command, all: &[Command], same_flags: &[Vec<String>]) -> bool {
        let wrapper = &self.words[0];
        let starts_it = |it: &Command| {
            it.program() == wrapper && it.argv[1..].iter().any(|word| word.text.contains(command.program()))
        };
        if !command.wrappers.contains(wrapper) || all.iter().any(starts_it) {
            return false;
        }
        let flags = Flags::of(command, same_flags);
        let rest_matches = |start: usize| Self { words: self.words[start..].into() }.matches(command, &flags);
        self.words.len() == 1 || (1..self.words.len()).any(rest_matches)
    }

    /// Whether the command starts with the very program and subcommands. `./git` and `git -c …` may run anything.
    pub fn leads(&self, command: &Command) -> bool {
        let head = self.head();
        command.argv.len() >= head.len() && head.iter().zip(&command.argv).all(|(word, given)| *word == given.text)
    }

    /// The program and the plain words after it, which count as its subcommands.
    fn head(&self) -> &[String] {
        let is_plain = |word: &&String| {
            word.starts_with(char::is_alphabetic) && word.chars().all(|it| it.is_alphanumeric() || "-_:".contains(it))
        };
        &self.words[..=self.words[1..].iter().take_while(is_plain).count()]
    }
}

/// An argument is no path, so `*` crosses `/` too.
pub fn is_like(pattern: &str, word: &str) -> bool {
    let flat = |text: &str| text.replace('/', "\u{1}");
    pattern == word || (glob::is_pattern(pattern) && glob::matches(&flat(pattern), &flat(word)))
}
