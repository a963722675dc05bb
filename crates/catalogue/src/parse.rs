//! Splits arguments into subcommands, options and operands, as the program would.

use std::borrow::Cow;

use crate::{Command, Given, Operand, OptionSpec, Parsed, Program, Role, Span, Syntax, Value};

/// With one of these, a program that does not declare it is taken to change nothing.
const DRY_RUN_CONVENTIONS: [&str; 10] = [
    "--help",
    "-help",
    "--dry-run",
    "--dryrun",
    "--what-if",
    "-WhatIf",
    "--preview-only",
    "--generate-cli-skeleton",
    "--validate-only",
    "--pretend",
];
/// Attached to an option that needs no value, these switch it off.
const OFF: [&str; 2] = ["false", "none"];

struct Parser<'a> {
    words: &'a [&'a str],
    /// The index of the next word.
    at: usize,
    syntax: Syntax,
    parsed: Parsed,
    /// The options that hold here: the current command's, and those that it inherits.
    scopes: Vec<&'static Command>,
    /// The word before was this unknown option.
    open_option: Option<usize>,
    /// Options that are switched off, each with the number of options that came before.
    cancelled: Vec<(&'static OptionSpec, usize)>,
    /// The words that follow belong to a script or a wrapped command.
    options_ended: bool,
    has_code: bool,
    is_exact: bool,
}

/// `words` come after the program's name.
pub fn parse(program: Option<&'static Program>, words: &[&str]) -> Parsed {
    parse_as(program, words, false)
}

/// For a proof, which must not guess: an option that is cut short is unknown, and one that is switched off again stays.
pub fn parse_exactly(program: &'static Program, words: &[&str]) -> Parsed {
    parse_as(Some(program), words, true)
}

fn parse_as(program: Option<&'static Program>, words: &[&str], is_exact: bool) -> Parsed {
    let mut parser = Parser {
        words,
        at: 0,
        // The options of an unknown program are left as they are written.
        syntax: program.map_or(Syntax::WholeWords, |program| program.syntax),
        parsed: Parsed { program, rest: words.len(), ..Parsed::default() },
        scopes: Vec::from_iter(program.map(|program| &program.root)),
        open_option: None,
        cancelled: Vec::new(),
        options_ended: false,
        has_code: false,
        is_exact,
    };
    parser.first_word();
    while parser.at < words.len() {
        parser.next_word();
    }
    parser.finish()
}

impl Parser<'_> {
    /// Reads `+nightly`, and the letters of `tar czf`, whose values follow in order.
    fn first_word(&mut self) {
        let (Some(program), Some(first)) = (self.parsed.program, self.words.first()) else { return };
        if program.toolchain && first.starts_with('+') {
            self.at = 1;
        } else if program.bundled_first && !first.starts_with('-') {
            self.at = 1;
            for letter in first.chars() {
                if let Some(spec) = self.short(letter) {
                    self.known(spec, None);
                }
            }
        }
    }

    fn next_word(&mut self) {
        let (index, word) = (self.at, self.words[self.at]);
        self.at += 1;
        let follows = self.open_option.take();
        let command = self.parsed.command();
        let is_separated = self.parsed.separator.is_some() && !command.is_some_and(|it| it.options_follow_separator);
        if word == "--" && self.parsed.separator.is_none() {
            self.parsed.separator = Some(self.parsed.operands.len());
        } else if is_separated || !word.starts_with('-') || (word == "-" && self.exact(word).is_none()) {
            self.operand(index, follows);
        } else {
            self.option(index);
        }
    }

    fn operand(&mut self, word: usize, follows: Option<usize>) {
        if self.enter_subcommand(word) {
            return;
        }
        let limit = self.parsed.command().and_then(|command| command.options_end_after);
        if limit == Some(self.parsed.operands.len()) {
            self.end_options(word);
        }
        self.parsed.operands.push(Operand { word, follows });
    }

    fn enter_subcommand(&mut self, word: usize) -> bool {
        let Some(command) = self.parsed.command() else { return false };
        let Some(subcommand) = command.subcommand(self.words[word]) else { return false };
        let Parsed { operands, options, subcommands, separator, .. } = &mut self.parsed;
        // Searching from the end keeps a long list of operands cheap.
        let only_values = !command.takes_operands && operands.iter().rev().all(|it| it.follows.is_some());
        if self.options_ended || separator.is_some() || !(operands.is_empty() || only_values) {
            return false;
        }
        // A word between an unknown option and a subcommand can only be that option's value.
        for Operand { word, follows } in operands.drain(..) {
            if let Some(option) = follows {
                options[option].value = Some(Span { word, offset: 0 });
            }
        }
        subcommands.push((subcommand, word));
        if command.options_come_first {
            self.scopes.pop();
        }
        self.scopes.push(subcommand);
        true
    }

    fn end_options(&mut self, rest: usize) {
        if !self.options_ended {
            (self.options_ended, self.parsed.rest) = (true, rest);
            self.scopes.clear();
        }
    }

    fn option(&mut self, index: usize) {
        let word = self.words[index];
        let (name, attached) = match word.split_once('=') {
            Some((name, _)) => (name, Some(Span { word: index, offset: name.len() + 1 })),
            None => (word, None),
        };
        if let Some(spec) = self.exact(name) {
            self.known(spec, attached);
        } else if self.options_ended || (self.syntax == Syntax::WholeWords && !name.starts_with("--")) {
            self.unknown(name, attached);
        } else if name.starts_with("--") {
            self.inexact(name, attached);
        } else {
            self.cluster(index);
        }
    }

    /// A long option that is cut short, negated or unknown.
    fn inexact(&mut self, name: &str, attached: Option<Span>) {
        let opposite = match name.strip_prefix("--no-") {
            Some(rest) => format!("--{rest}"),
            None => format!("--no-{}", &name[2..]),
        };
        if let Some(spec) = self.exact(&opposite) {
            self.negated(spec);
        } else if let Some(spec) = self.abbreviated(name) {
            self.known(spec, attached);
        } else if name.starts_with("--no-")
            && let Some(spec) = self.abbreviated(&opposite)
        {
            self.negated(spec);
        } else {
            self.unknown(name, attached);
        }
    }

    fn cluster(&mut self, index: usize) {
        let word = self.words[index];
        let (mut unknown_letters, mut ends_unknown) = (String::from("-"), false);
        // A letter that comes again adds nothing, and skipping it keeps a very long word cheap.
        let mut seen = [false; 128];
        let mut valued = None;
        for (at, letter) in word.char_indices().skip(1) {
            let is_repeated = letter.is_ascii() && std::mem::replace(&mut seen[letter as usize], true);
            match self.short(letter) {
                Some(spec) if spec.value != Value::None => {
                    valued = Some((spec, at + letter.len_utf8()));
                    break;
                }
                Some(_) if is_repeated => ends_unknown = false,
                Some(spec) => {
                    self.known(spec, None);
                    ends_unknown = false;
                }
                None => {
                    unknown_letters.push(letter);
                    ends_unknown = true;
                }
            }
        }
        if ends_unknown && valued.is_none() {
            self.unknown(&unknown_letters, None);
        } else if unknown_letters.len() > 1 {
            self.push(Cow::Owned(unknown_letters), None, None);
        }
        if let Some((spec, offset)) = valued {
            self.known(spec, (offset < word.len()).then_some(Span { word: index, offset }));
        }
    }

    fn known(&mut self, spec: &'static OptionSpec, attached: Option<Span>) {
        let needs_no_value = matches!(spec.value, Value::None | Value::Attached);
        if !self.is_exact && needs_no_value && attached.is_some_and(|span| OFF.contains(&self.text(span))) {
            return self.negated(spec);
        }
        let value = match (spec.value, attached) {
            (_, Some(_)) | (Value::None, None) => attached,
            (Value::One, None) => self.take_word(),
            (Value::NameAndValue, None) => self.take_word().and_then(|_name| self.take_word()),
            (Value::Attached, None) => {
                let separate = self.parsed.program.map_or(&[][..], |program| program.separate_values);
                self.take_word_if(|word| separate.contains(&word))
            }
            (Value::List, None) => {
                while let Some(value) = self.take_word_if(|word| !word.starts_with('-')) {
                    self.push(Cow::Borrowed(spec.spellings[0]), Some(spec), Some(value));
                }
                return;
            }
        };
        self.push(Cow::Borrowed(spec.spellings[0]), Some(spec), value);
        self.has_code |= spec.roles.contains(&Role::Code);
        if spec.roles.contains(&Role::EndsOptions) {
            self.end_options(self.at);
        }
    }

    fn negated(&mut self, spec: &'static OptionSpec) {
        self.cancelled.retain(|(other, _)| !std::ptr::eq(*other, spec));
        self.cancelled.push((spec, self.parsed.options.len()));
        let name = spec.spellings[0].trim_start_matches('-');
        let name = name.strip_prefix("no-").map_or_else(|| format!("--no-{name}"), |rest| format!("--{rest}"));
        self.push(Cow::Owned(name), Some(spec), None).negated = true;
    }

    fn unknown(&mut self, name: &str, attached: Option<Span>) {
        let takes_value = !self.options_ended && self.scopes.last().is_some_and(|it| it.unknown_options_take_values);
        let value = if attached.is_none() && takes_value && name != "--help" { self.take_word() } else { attached };
        // Followed by another word, `-h` often names a host.
        let asks_for_help = name == "-h" && self.at == self.words.len();
        let is_off = attached.is_some_and(|span| OFF.contains(&self.text(span)));
        // Inline code ignores the words after it.
        self.parsed.looks_like_dry_run |=
            !self.has_code && !is_off && (asks_for_help || DRY_RUN_CONVENTIONS.contains(&name));
        if value.is_none() {
            self.open_option = Some(self.parsed.options.len());
        }
        self.push(Cow::Owned(name.to_owned()), None, value);
    }

    fn push(&mut self, name: Cow<'static, str>, spec: Option<&'static OptionSpec>, value: Option<Span>) -> &mut Given {
        let declares =
            |scope: &&Command| spec.is_some_and(|spec| scope.options.iter().any(|it| std::ptr::eq(it, spec)));
        let global = self.scopes.iter().any(|scope| !scope.subcommands.is_empty() && declares(scope));
        self.parsed.options.push_mut(Given { name, spec, negated: false, value, global })
    }

    /// Leaves out the options that a later one switched off.
    fn finish(mut self) -> Parsed {
        if self.is_exact || self.cancelled.is_empty() {
            return self.parsed;
        }
        let mut new_indexes = Vec::new();
        for (index, option) in std::mem::take(&mut self.parsed.options).into_iter().enumerate() {
            new_indexes.push(self.parsed.options.len());
            let cancels = |&(spec, before): &(&OptionSpec, usize)| {
                index < before && option.spec.is_some_and(|own| std::ptr::eq(own, spec))
            };
            if !self.cancelled.iter().any(cancels) {
                self.parsed.options.push(option);
            }
        }
        for operand in &mut self.parsed.operands {
            operand.follows = operand.follows.map(|index| new_indexes[index]);
        }
        self.parsed
    }

    fn take_word(&mut self) -> Option<Span> {
        self.take_word_if(|_| true)
    }

    fn take_word_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<Span> {
        if !is_wanted(self.words.get(self.at)?) {
            return None;
        }
        self.at += 1;
        Some(Span { word: self.at - 1, offset: 0 })
    }

    fn text(&self, span: Span) -> &str {
        &self.words[span.word][span.offset..]
    }

    /// The innermost command's come first.
    fn specs(&self) -> impl Iterator<Item = &'static OptionSpec> {
        self.scopes.iter().rev().flat_map(|scope| scope.options)
    }

    fn exact(&self, name: &str) -> Option<&'static OptionSpec> {
        let is_same = |spelling: &&str| match self.syntax {
            Syntax::WholeWords => spelling.trim_start_matches('-') == name.trim_start_matches('-'),
            Syntax::Clusters | Syntax::Abbreviations => *spelling == name,
        };
        self.specs().find(|spec| spec.spellings.iter().any(is_same))
    }

    fn short(&self, letter: char) -> Option<&'static OptionSpec> {
        let letter = u8::try_from(letter).ok()?;
        self.specs().find(|spec| spec.spellings.iter().any(|spelling| spelling.as_bytes() == [b'-', letter]))
    }

    /// None if it could be the start of several.
    fn abbreviated(&self, name: &str) -> Option<&'static OptionSpec> {
        if self.is_exact || self.syntax != Syntax::Abbreviations {
            return None;
        }
        let mut fitting = self.specs().filter(|spec| spec.spellings.iter().any(|spelling| spelling.starts_with(name)));
        let first = fitting.next()?;
        fitting.next().is_none().then_some(first)
    }
}
