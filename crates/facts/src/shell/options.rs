//! The options in front of a wrapper's or a builtin's operands. Lists of names are written with spaces: `"-u --user"`.

use std::collections::BTreeMap;

use super::text::Text;
use crate::among;

/// Which options take a value.
#[derive(Clone, Copy)]
pub enum Valued {
    Only(&'static str),
    AllBut(&'static str),
}

impl Valued {
    fn includes(self, option: &str) -> bool {
        match self {
            Self::Only(names) => among(names, option),
            Self::AllBut(names) => !among(names, option),
        }
    }
}

#[derive(Default)]
pub struct Options {
    found: BTreeMap<String, Vec<Text>>,
    /// `--` was seen.
    ended: bool,
}

impl Options {
    /// Also returns the arguments from the first operand on.
    pub fn parse(arguments: &[Text], valued: Valued) -> (Self, &[Text]) {
        let mut options = Self::default();
        let operands = options.parse_more(arguments, valued);
        (options, operands)
    }

    pub fn parse_more<'t>(&mut self, mut arguments: &'t [Text], valued: Valued) -> &'t [Text] {
        while let [argument, rest @ ..] = arguments
            && !self.ended
            && argument.head().starts_with('-')
        {
            arguments = rest;
            match argument.head() {
                "--" => self.ended = true,
                "-" => self.add("-", None),
                long if long.starts_with("--") => match long.split_once('=') {
                    Some((name, _)) => self.add(name, Some(argument.skip(name.len() + 1))),
                    None if valued.includes(long) => self.add(long, arguments.split_off_first().cloned()),
                    None => self.add(long, None),
                },
                _ => self.parse_letters(argument, &mut arguments, valued),
            }
        }
        arguments
    }

    fn parse_letters(&mut self, argument: &Text, rest: &mut &[Text], valued: Valued) {
        let mut seen = [false; 128];
        for (at, letter) in argument.head().char_indices().skip(1) {
            // Looking at each letter once keeps a very long word cheap.
            if !letter.is_ascii() || std::mem::replace(&mut seen[letter as usize], true) {
                continue;
            }
            let name = format!("-{letter}");
            if valued.includes(&name) {
                let attached = argument.skip(at + letter.len_utf8());
                let value = if attached.pieces.is_empty() { rest.split_off_first().cloned() } else { Some(attached) };
                return self.add(&name, value);
            }
            self.add(&name, None);
        }
    }

    fn add(&mut self, name: &str, value: Option<Text>) {
        self.found.entry(name.to_owned()).or_default().extend(value);
    }

    pub fn has(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.found.contains_key(name))
    }

    pub fn values(&self, names: &'static str) -> impl Iterator<Item = &Text> {
        names.split(' ').filter_map(|name| self.found.get(name)).flatten()
    }

    pub fn value(&self, names: &'static str) -> Option<&Text> {
        self.values(names).last()
    }
}
