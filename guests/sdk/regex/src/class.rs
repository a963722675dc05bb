//! A part of a pattern that matches one character, such as `.`, `\w`, `[^a-f]` or a letter in either case.

use std::sync::OnceLock;

use regress::{Flags, Regex};

#[derive(Clone, Debug)]
pub struct Class {
    source: String,
    flags: Flags,
    engine: OnceLock<Regex>,
    pub ascii: [bool; 128],
}

impl Class {
    pub fn new(source: &str, flags: Flags) -> Self {
        let mut class = Self { source: source.into(), flags, engine: OnceLock::new(), ascii: [false; 128] };
        let members = match source.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() && flags.icase => {
                vec![letter.to_ascii_lowercase().into(), letter.to_ascii_uppercase().into()]
            }
            _ => Vec::from_iter(class.engine().find_iter(&String::from_iter('\0'..='\x7f')).map(|it| it.start())),
        };
        members.into_iter().for_each(|code: usize| class.ascii[code] = true);
        class
    }

    pub fn is(&self, source: &str, flags: Flags) -> bool {
        self.source == source && self.flags.icase == flags.icase && self.flags.dot_all == flags.dot_all
    }

    /// Far slower than a look at [`Class::ascii`].
    pub fn holds(&self, character: char) -> bool {
        self.engine().find(character.encode_utf8(&mut [0; 4])).is_some()
    }

    fn engine(&self) -> &Regex {
        self.engine.get_or_init(|| Regex::with_flags(&self.source, self.flags).expect("it is part of a valid pattern"))
    }
}
