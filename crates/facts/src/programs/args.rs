//! Splits arguments into options and operands, as `getopt_long` does.

use std::collections::BTreeMap;

use super::words::part;
use crate::{Word, among};

const WITHOUT_CLUSTERS: &str = "clang-format gofmt gofumpt goimports shfmt terraform tofu xmllint";

/// The words after a subcommand such as `"mod tidy"`, if they start with it.
pub fn after<'a>(subcommand: &str, words: &'a [Word]) -> Option<&'a [Word]> {
    subcommand.split_ascii_whitespace().try_fold(words, |words, expected| {
        words.split_first().filter(|(first, _)| first.text == expected).map(|(_, rest)| rest)
    })
}

/// The words after whichever of these commands, such as `"black, ruff format"`, the call is.
pub fn after_command<'a>(commands: &str, name: &str, words: &'a [Word]) -> Option<&'a [Word]> {
    let subcommands = commands.split(", ").filter_map(|command| command.strip_prefix(name));
    subcommands.filter(|rest| rest.is_empty() || rest.starts_with(' ')).find_map(|subcommand| after(subcommand, words))
}

#[derive(Default)]
pub struct Args {
    /// Each option given, dashes included, with its values.
    options: BTreeMap<String, Vec<Word>>,
    pub operands: Vec<Word>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
    has_no_clusters: bool,
}

enum Takes {
    Value,
    AttachedValue,
    NameAndValue,
}

impl Args {
    /// `valued` lists the options that take a value, as in `"-o --output"`. With `?` after it, an option takes only an
    /// attached value (`-i.bak`); with `:`, it takes a name and then the value (`--arg name value`).
    pub fn parse(words: &[Word], valued: &str) -> Self {
        Self::scan(words, valued, |_| false).0
    }

    /// As this program reads them.
    pub fn of(name: &str, words: &[Word], valued: &str) -> Self {
        if among(WITHOUT_CLUSTERS, name) { Self::whole_words(words, valued) } else { Self::parse(words, valued) }
    }

    /// For a program to which `-noout` is one option, and not five.
    pub fn whole_words(words: &[Word], valued: &str) -> Self {
        Self { has_no_clusters: true, ..Self::default() }.read(words, valued, |_| false).0
    }

    /// Reads options only as far as the first operand, and gives the words from there on.
    pub fn leading<'a>(words: &'a [Word], valued: &str) -> (Self, &'a [Word]) {
        let (args, rest) = Self::scan(words, valued, |args| !args.operands.is_empty());
        let start = words.len() - rest.len() - args.operands.len();
        (args, &words[start..])
    }

    /// Reads until `done` says so, and gives the words that are left.
    pub fn scan<'a>(words: &'a [Word], valued: &str, done: impl Fn(&Self) -> bool) -> (Self, &'a [Word]) {
        Self::default().read(words, valued, done)
    }

    fn read<'a>(mut self, words: &'a [Word], valued: &str, done: impl Fn(&Self) -> bool) -> (Self, &'a [Word]) {
        let mut rest = words.iter();
        while !done(&self)
            && let Some(word) = rest.next()
        {
            let text = word.text.as_str();
            if self.separator.is_some() || text == "-" || !text.starts_with('-') {
                self.operands.push(word.clone());
            } else if text == "--" {
                self.separator = Some(self.operands.len());
            } else {
                self.read_option(word, valued, &mut rest);
            }
        }
        (self, rest.as_slice())
    }

    fn read_option(&mut self, word: &Word, valued: &str, rest: &mut std::slice::Iter<'_, Word>) {
        let (name, attached) =
            word.text.split_once('=').map_or((&*word.text, None), |(name, value)| (name, Some(value)));
        if self.has_no_clusters || name.starts_with("--") || (name.len() > 2 && takes(valued, name).is_some()) {
            return self.record(name, takes(valued, name), attached.map(|value| part(word, value)), rest);
        }
        for (at, letter) in word.text.char_indices().skip(1) {
            let name = format!("-{letter}");
            if let Some(takes) = takes(valued, &name) {
                let attached = Some(&word.text[at + letter.len_utf8()..]).filter(|value| !value.is_empty());
                return self.record(&name, Some(takes), attached.map(|value| part(word, value)), rest);
            }
            self.options.entry(name).or_default();
        }
    }

    fn record(
        &mut self,
        name: &str,
        takes: Option<Takes>,
        attached: Option<Word>,
        rest: &mut std::slice::Iter<'_, Word>,
    ) {
        let value = attached.or_else(|| match takes? {
            Takes::Value => rest.next().cloned(),
            Takes::NameAndValue => rest.nth(1).cloned(),
            Takes::AttachedValue => None,
        });
        self.options.entry(name.to_owned()).or_default().extend(value);
    }

    pub fn has(&self, names: &str) -> bool {
        names.split_ascii_whitespace().any(|name| self.options.contains_key(name))
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        names.split_ascii_whitespace().filter_map(|name| self.options.get(name.trim_end_matches(['?', ':']))).flatten()
    }

    pub fn value<'a>(&'a self, names: &'a str) -> Option<&'a Word> {
        self.values(names).last()
    }

    pub fn operands_from(&self, index: usize) -> &[Word] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The operands after the script or pattern, which comes first unless one of these options gave it.
    pub fn operands_after_script(&self, script_options: &str) -> &[Word] {
        self.operands_from(usize::from(!self.has(script_options)))
    }

    /// The first operand, or "".
    pub fn subcommand(&self) -> &str {
        self.operands.first().map_or("", |word| &word.text)
    }
}

fn takes(valued: &str, name: &str) -> Option<Takes> {
    valued.split_ascii_whitespace().find_map(|listed| match listed.strip_prefix(name)? {
        "" => Some(Takes::Value),
        "?" => Some(Takes::AttachedValue),
        ":" => Some(Takes::NameAndValue),
        _ => None,
    })
}
