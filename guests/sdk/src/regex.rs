use serde::{Deserialize, Deserializer, de};

use crate::Result;

/// A JavaScript regex, look-behind included, that can be read from the settings. Needs the `regex` feature.
///
/// A leading `(?i)`, `(?m)` or `(?s)`, or a mix such as `(?im)`, sets those flags.
///
/// ```
/// use tenter_sdk::Regex;
///
/// let implementer = Regex::new("(?<!quick-)implementer$")?;
/// assert!(implementer.is_match("api-implementer") && !implementer.is_match("quick-implementer"));
/// assert_eq!(Regex::new(r"(?i)fixes #(\d+)")?.captures("Fixes #12"), Some(vec![Some("Fixes #12"), Some("12")]));
/// assert_eq!(Regex::new(r"\bnpm (\w+)")?.replace_all("npm i && npm test", "pnpm $1"), "pnpm i && pnpm test");
/// assert!(Regex::new("(").unwrap_err().to_string().contains("not a valid regex"));
/// # Ok::<(), tenter_sdk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regex {
    text: String,
    compiled: regress::Regex,
}

impl Regex {
    /// Fails, naming the pattern, if it is not valid.
    pub fn new(text: &str) -> Result<Self> {
        let flagged = text.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
        let (flags, pattern) =
            flagged.filter(|(flags, _)| flags.chars().all(|flag| "ims".contains(flag))).unwrap_or(("", text));
        let compiled = regress::Regex::with_flags(pattern, flags);
        Ok(Self {
            compiled: compiled.map_err(|error| format!("`{text}` is not a valid regex: {error}"))?,
            text: text.into(),
        })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches anywhere in the text.
    pub fn is_match(&self, text: &str) -> bool {
        self.compiled.find(text).is_some()
    }

    /// The byte range of each match.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
        self.compiled.find_iter(text).map(|found| found.range())
    }

    /// The first match, then each of its groups.
    pub fn captures<'t>(&self, text: &'t str) -> Option<Vec<Option<&'t str>>> {
        Some(self.compiled.find(text)?.groups().map(|range| range.map(|range| &text[range])).collect())
    }

    /// `$1` in the replacement stands for the first group.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        self.compiled.replace_all(text, replacement)
    }
}

impl<'de> Deserialize<'de> for Regex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
