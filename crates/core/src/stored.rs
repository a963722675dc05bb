//! The files that tenter keeps from one version to the next. Each is a JSON object with a `format` number.
//!
//! Unknown fields are ignored, and lost when the file is written again. A field that an earlier version must not
//! ignore takes a new number.

use std::fmt;
use std::num::NonZeroU32;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Debug)]
pub enum Unusable {
    Damaged,
    /// A later version wrote it, in this format. It must be left as it is.
    Later(u32),
}

/// The number is read first, since all else may have changed with it.
pub fn parse<T: DeserializeOwned>(json: &[u8], latest_format: u32) -> Result<T, Unusable> {
    #[derive(Deserialize)]
    struct Header {
        format: NonZeroU32,
    }
    let Header { format } = serde_json::from_slice(json).map_err(|_| Unusable::Damaged)?;
    if format.get() > latest_format {
        return Err(Unusable::Later(format.get()));
    }
    serde_json::from_slice(json).map_err(|_| Unusable::Damaged)
}

impl fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => write!(formatter, "it is damaged"),
            Self::Later(format) => write!(formatter, "format {format} needs a later version of tenter"),
        }
    }
}

impl std::error::Error for Unusable {}
