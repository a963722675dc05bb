//! The options in front of a wrapper's or a builtin's operands. Lists of names are written with spaces: `"-u --user"`.

use super::text::Text;

/// Which options take a value.
#[derive(Clone, Copy)]
pub enum Valued {
    Only(&'static str),
    AllBut(&'static str),
}

impl Valued {
    fn includes(self, option: &str) -> bool {
        match self {
            Self::Only(names) => is_among(option, names),
            Self::AllBut(names) => !is_among(option, names),
        }
    }
}

pub fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|listed| listed == name)
}

#[derive(Default)]
pub struct Options {
    found: Vec<(String, Option<Text>)>,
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
                "-" => self.found.push(("-".into(), None)),
                long if long.starts_with("--") => self.found.push(match long.split_once('=') {
                    Some((name, _)) => (name.into(), Some(argument.skip(name.len() + 1))),
                    None if valued.includes(long) => (long.into(), arguments.split_off_first().cloned()),
                    None => (long.into(), None),
                }),
                _ => self.parse_letters(argument, &mut arguments, valued),
            }
        }
        arguments
    }

    fn parse_letters(&mut self, argument: &Text, rest: &mut &[Text], valued: Valued) {
        const MAX_LETTERS: usize = 64;
        for (at, letter) in argument.head().char_indices().skip(1).take(MAX_LETTERS) {
            let name = format!("-{letter}");
            if valued.includes(&name) {
                let attached = argument.skip(at + letter.len_utf8());
                let value = if attached.pieces.is_empty() { rest.split_off_first().cloned() } else { Some(attached) };
                return self.found.push((name, value));
            }
            self.found.push((name, None));
        }
    }

    pub fn has(&self, names: &str) -> bool {
        self.found.iter().any(|(name, _)| is_among(name, names))
    }

    pub fn values(&self, names: &'static str) -> impl Iterator<Item = &Text> {
        self.found.iter().filter(move |(name, _)| is_among(name, names)).filter_map(|(_, value)| value.as_ref())
    }

    pub fn value(&self, names: &'static str) -> Option<&Text> {
        self.values(names).last()
    }
}
