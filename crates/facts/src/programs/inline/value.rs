//! What an expression in inline code is known to be.

use crate::Word;
use crate::programs::words::{UNKNOWN, join};

#[derive(Clone, Default)]
pub enum Value {
    /// A string or a path.
    Text(Word),
    List(Vec<Word>),
    /// A loop's variable, which is each of these in turn.
    Each(Vec<Word>),
    /// A function, module or constant, such as `os.path.join`.
    Name(String),
    #[default]
    Unknown,
}

/// What stands between a pair of brackets.
#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    /// Keyword arguments, and the fields of an object among the arguments.
    pub named: Vec<(String, Value)>,
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(Word::literal(text))
    }

    pub fn into_word(self) -> Word {
        match self {
            Self::Text(word) => word,
            _ => Word::unknown(UNKNOWN),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(word) => Some(&word.text),
            _ => None,
        }
    }

    pub fn words(&self) -> &[Word] {
        match self {
            Self::Text(word) => std::slice::from_ref(word),
            Self::List(words) | Self::Each(words) => words,
            Self::Name(_) | Self::Unknown => &[],
        }
    }

    /// Roughly what a copy costs, in bytes.
    pub fn size(&self) -> usize {
        match self {
            Self::Name(name) => name.len(),
            _ => self.words().iter().map(|word| size_of::<Word>() + word.text.len()).sum(),
        }
    }

    pub fn concatenate(self, other: Self) -> Self {
        match (self, other) {
            (Self::List(mut words), Self::List(more)) => {
                words.extend(more);
                Self::List(words)
            }
            (Self::List(words), _) => Self::List(words).concatenate(Self::List(vec![Word::unknown(UNKNOWN)])),
            (left, right) => {
                let (mut word, right) = (left.into_word(), right.into_word());
                word.text.push_str(&right.text);
                Self::Text(Word { literal: word.literal && right.literal, glob: word.glob || right.glob, ..word })
            }
        }
    }

    pub fn join(self, name: Self) -> Self {
        Self::Text(join(&self.into_word(), &name.into_word()))
    }
}

impl Arguments {
    pub fn at(&self, index: usize) -> &Value {
        self.positional.get(index).unwrap_or(&Value::Unknown)
    }

    pub fn named(&self, name: &str) -> Option<&Value> {
        self.named.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }
}
