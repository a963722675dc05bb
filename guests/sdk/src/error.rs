use std::fmt;

/// What a guest's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a guest could not answer; the host then applies its `on-error`. `?` makes one from any error or string.
///
/// ```
/// fn port(text: Option<&str>) -> tenter_sdk::Result<u16> {
///     Ok(text.ok_or("no port is given")?.parse()?)
/// }
/// assert_eq!(port(None).map_err(|error| error.context("a.toml")).unwrap_err().to_string(), "a.toml: no port is given");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    /// Puts what was being done, or the file at fault, before the message.
    #[must_use]
    pub fn context(self, context: impl fmt::Display) -> Self {
        Self(format!("{context}: {}", self.0))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

// This is why `Error` cannot implement `std::error::Error` itself: the two conversions would overlap.
impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.into().to_string())
    }
}
