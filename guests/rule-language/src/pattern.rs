//! A command as a rule writes it, such as `git push --force`.

use tenter_sdk::prelude::*;

use crate::flags::Flags;
use crate::lists::is_like;

/// Among the subcommands, it stands for any further ones.
pub const GAP: &str = "...";
/// Their values are prose or patterns, which name nothing that the command acts on.
const TEXT_OPTIONS: [&str; 7] = ["--message", "--title", "--body", "--regexp", "--expression", "--header", "--data"];

pub struct Pattern {
    /// Never empty.
    pub words: Vec<String>,
}

/// A subcommand or an operand.
struct Position<'a> {
    name: &'a str,
    written: &'a str,
    /// It follows an unknown option, so it may be only that option's value.
    may_be_value: bool,
}

impl Pattern {
    /// None unless the text is one command.
    pub fn parse(text: &str) -> Option<Self> {
        let words = shlex::split(text)?;
        let is_operator = |word: &String| matches!(&**word, "|" | "||" | "&&" | "&" | ";" | ">" | ">>" | "<");
        (!words.is_empty() && !words.iter().any(is_operator)).then_some(Self { words })
    }

    pub fn program(&self) -> &str {
        path::file_name(&self.words[0])
    }

    pub fn names_program(&self, call: &Invocation) -> bool {
        // PowerShell ignores letter case, and so do the file systems of Windows and macOS.
        let is_named = |name: &String| is_like(self.program(), name) || self.program().eq_ignore_ascii_case(name);
        is_named(&call.program) || is_named(&call.as_written[0])
    }

    /// The call's words that meet the pattern, if it is met. With `values_count`, an option's value may stand for an
    /// operand.
    pub fn fit<'a>(&'a self, flags: &Flags<'a>, values_count: bool) -> Option<Vec<&'a str>> {
        let call = flags.call;
        if !self.names_program(call) {
            return None;
        }
        let head = self.head();
        let mut shown = fit_head(&head[1..], call, values_count)?;
        for at in head.len()..self.words.len() {
            let (before, word) = (&self.words[at - 1], self.words[at].as_str());
            let is_met = match word {
                // Where the pattern goes on, it means an operand after the separator.
                "--" => call.separator.is_some_and(|before| at + 1 == self.words.len() || before < call.operands.len()),
                _ if word.starts_with('-') => flags.has(word),
                _ => {
                    has_argument(call, word, values_count) || (before.starts_with('-') && flags.has_value(before, word))
                }
            };
            if !is_met {
                return None;
            }
            shown.push(if word.starts_with('-') { word } else { argument(call, word).unwrap_or_default() });
        }
        Some(shown)
    }

    /// Whether it starts with a wrapper that the host has taken off the command, as `sudo` and `npx tsc` do, and the
    /// rest matches. `docker rm` does not match `docker exec a rm`: such a wrapper is among `all` in its own right.
    pub fn matches_wrapped(&self, flags: &Flags<'_>, all: &[Command]) -> bool {
        let (wrapper, command) = (&self.words[0], &all[flags.call.command]);
        let starts_it = |it: &Command| {
            it.program() == wrapper && it.argv[1..].iter().any(|word| word.text.contains(command.program()))
        };
        if !command.wrappers.contains(wrapper) || all.iter().any(starts_it) {
            return false;
        }
        let rest_matches = |start: usize| Self { words: self.words[start..].into() }.fit(flags, true).is_some();
        self.words.len() == 1 || (1..self.words.len()).any(rest_matches)
    }

    /// Whether the command starts with the very program and subcommands. `./git` and `git -c …` may run anything.
    pub fn leads(&self, command: &Command) -> bool {
        let head = self.head();
        command.argv.len() >= head.len() && head.iter().zip(&command.argv).all(|(word, given)| *word == given.text)
    }

    /// The program and the plain words after it, which count as its subcommands. So does any word after a gap.
    pub fn head(&self) -> &[String] {
        let is_plain = |word: &str| {
            word.starts_with(char::is_alphabetic) && word.chars().all(|it| it.is_alphanumeric() || "-_:".contains(it))
        };
        let counts = |pair: &&[String]| is_plain(&pair[1]) || pair[1] == GAP || pair[0] == GAP;
        &self.words[..=self.words.windows(2).take_while(counts).count()]
    }
}

fn positions(call: &Invocation) -> impl Iterator<Item = Position<'_>> {
    let subcommands = call.subcommand.iter().zip(&call.as_written[1..]);
    let subcommands = subcommands.map(|(name, written)| Position { name, written, may_be_value: false });
    subcommands.chain(call.operands.iter().map(|operand| {
        let text = &operand.word.text;
        Position { name: text, written: text, may_be_value: operand.follows.is_some() }
    }))
}

fn fit_head<'a>(head: &'a [String], call: &'a Invocation, values_count: bool) -> Option<Vec<&'a str>> {
    let mut positions = positions(call);
    let (mut shown, mut in_gap) = (Vec::new(), false);
    for (index, word) in head.iter().enumerate() {
        if word == GAP {
            in_gap = true;
            continue;
        }
        // A rule for `psql prod` means `psql -d prod` too.
        let is_last_operand = index + 1 == head.len() && index >= call.subcommand.len();
        if values_count && is_last_operand && values(call).any(|value| value == word) {
            break;
        }
        let mut has_skipped = false;
        loop {
            let Position { name, written, may_be_value } = positions.next()?;
            // Deep in a command line, `--filter delete` is a value. At its start, `--quiet delete` is a verb.
            if (is_like(word, name) || is_like(word, written)) && !(may_be_value && has_skipped) {
                shown.push(written);
                break;
            }
            if !may_be_value {
                shown.push(in_gap.then_some(written)?);
                has_skipped = true;
            }
        }
        in_gap = false;
    }
    Some(shown)
}

fn argument<'a>(call: &'a Invocation, pattern: &str) -> Option<&'a str> {
    positions(call).find(|it| is_like(pattern, it.name) || is_like(pattern, it.written)).map(|it| it.written)
}

pub fn has_argument(call: &Invocation, pattern: &str, values_count: bool) -> bool {
    argument(call, pattern).is_some() || (values_count && values(call).any(|value| is_like(pattern, value)))
}

/// The values of the command's own options. A rule that names one as an operand means the same whether or not the
/// catalogue knows that option.
fn values(call: &Invocation) -> impl Iterator<Item = &str> {
    let is_own = |option: &&tenter_sdk::GivenOption| {
        !option.global && !option.spellings.is_empty() && !TEXT_OPTIONS.contains(&option.name.as_str())
    };
    call.options.iter().filter(is_own).filter_map(|option| Some(option.value.as_ref()?.text.as_str()))
}
