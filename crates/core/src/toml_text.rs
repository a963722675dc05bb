//! TOML as people write it, with each mistake named by its line.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::stored::Unusable;
use crate::{names, text};

pub struct TomlText<'a> {
    body: &'a str,
    line_ends: Vec<usize>,
}

#[derive(Debug)]
pub struct Mistake {
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(formatter, "line {line}: "))?;
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Mistake {}

impl<'a> TomlText<'a> {
    pub fn new(text: &'a str) -> Self {
        let body = text::without_bom(text);
        Self { body, line_ends: body.match_indices('\n').map(|(end, _)| end).collect() }
    }

    /// For the start of a [`Spanned`] value.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        toml::from_str(self.body).map_err(|error| {
            let line = error.span().map(|span| self.line_at(span.start));
            let mut message = with_suggestion(error.message());
            // Text that is copied from a web page has no-break spaces, which look like any other.
            if line.and_then(|line| self.body.lines().nth(line - 1)).is_some_and(|text| text.contains('\u{a0}')) {
                message += " (this line has a no-break space)";
            }
            Mistake { line, message }
        })
    }

    /// Reads only `format`: in a later one, a key that is unknown here is no mistake of the writer's.
    pub fn check_format(&self, latest: u32) -> Result<(), Mistake> {
        #[derive(Deserialize)]
        struct Header {
            format: Spanned<u32>,
        }
        match self.parse() {
            Ok(Header { format }) if *format.get_ref() > latest => Err(Mistake {
                line: Some(self.line_at(format.span().start)),
                message: Unusable::Later(format.into_inner()).to_string(),
            }),
            _ => Ok(()),
        }
    }
}

/// serde says "unknown field `x`, expected one of `a`, `b`"; a person also wants to know which was meant.
fn with_suggestion(message: &str) -> String {
    let message =
        message.trim().replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1);
    if !message.starts_with("unknown ") {
        return message;
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next().and_then(|typed| names::nearest(typed, quoted)) {
        Some(nearest) => message.replacen(", expected", &format!("; did you mean `{nearest}`? Expected"), 1),
        None => message,
    }
}
