use std::fmt;
use std::ops::Deref;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, SeqAccess, Visitor};

use crate::{Error, Result};

/// Reads a guest's settings. An error names the key.
pub(crate) fn parse<S: DeserializeOwned>(json: &str) -> Result<S> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        // The position is in JSON that the user never wrote.
        let message = error.inner().to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        match error.path().iter().next() {
            Some(_) => Error(format!("setting `{}`: {message}", error.path())),
            None => Error(format!("settings: {message}")),
        }
    })
}

/// Refuses any key, for a guest that takes no settings.
pub(crate) fn expect_none(json: &str) -> Result<()> {
    let Some(keys) = json.trim().strip_prefix('{') else { return Ok(()) };
    // Only the first key is read, which keeps the rest of the JSON parser out of such a guest.
    match serde_json::Deserializer::from_str(keys).into_iter::<String>().next() {
        Some(Ok(key)) => Err(Error(format!("setting `{key}`: this guest takes no settings"))),
        _ => Ok(()),
    }
}

/// A setting that is a list of strings, where a lone string stands for a list of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strings(Vec<String>);

impl Deref for Strings {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Strings {
    type Item = &'a String;
    type IntoIter = std::slice::Iter<'a, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<T: Into<String>> FromIterator<T> for Strings {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(Into::into).collect())
    }
}

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany)
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Strings;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Strings, E> {
        Ok(Strings(vec![text.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Strings, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Strings)
    }
}
