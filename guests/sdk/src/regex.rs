use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, de};

use crate::Result;

/// A JavaScript regex, look-behind included, that can be read from the settings. Needs the `regex` feature.
///
/// A leading `(?i)`, `(?m)` or `(?s)`, or a mix such as `(?im)` or `(?m)(?i)`, sets those flags.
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
    /// Empty only for a [`Plain`] pattern that has not needed it yet.
    compiled: OnceLock<regress::Regex>,
}

impl Regex {
    /// Fails, naming the pattern, if it is not valid.
    pub fn new(text: &str) -> Result<Self> {
        let compiled = if Plain::of(text).is_some() { OnceLock::new() } else { compile(text)?.into() };
        Ok(Self { text: text.into(), compiled })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it matches anywhere in the text.
    pub fn is_match(&self, text: &str) -> bool {
        Plain::of(&self.text).map_or_else(|| self.engine().find(text).is_some(), |plain| plain.is_match(text))
    }

    /// The byte range of each match.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
        self.engine().find_iter(text).map(|found| found.range())
    }

    /// The first match, then each of its groups.
    pub fn captures<'t>(&self, text: &'t str) -> Option<Vec<Option<&'t str>>> {
        Some(self.engine().find(text)?.groups().map(|range| range.map(|range| &text[range])).collect())
    }

    /// `$1` in the replacement stands for the first group.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        self.engine().replace_all(text, replacement)
    }

    fn engine(&self) -> &regress::Regex {
        self.compiled.get_or_init(|| compile(&self.text).expect("a plain pattern is valid"))
    }
}

fn compile(text: &str) -> Result<regress::Regex> {
    let (mut flags, mut pattern) = (String::new(), text);
    while let Some((group, rest)) = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'))
        && !group.is_empty()
        && group.chars().all(|flag| "ims".contains(flag))
    {
        flags += group;
        pattern = rest;
    }
    Ok(regress::Regex::with_flags(pattern, &*flags)
        .map_err(|error| format!("`{text}` is not a valid regex: {error}"))?)
}

/// A name, perhaps anchored, such as `reviewer$`. Settings are read at every event, and most of their patterns are so.
struct Plain<'a> {
    name: &'a str,
    at_start: bool,
    at_end: bool,
}

impl<'a> Plain<'a> {
    fn of(pattern: &'a str) -> Option<Self> {
        let name = pattern.strip_prefix('^').unwrap_or(pattern);
        let name = name.strip_suffix('$').unwrap_or(name);
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_: ".contains(&byte));
        is_plain.then(|| Self { name, at_start: pattern.starts_with('^'), at_end: pattern.ends_with('$') })
    }

    fn is_match(&self, text: &str) -> bool {
        match (self.at_start, self.at_end) {
            (true, true) => text == self.name,
            (true, false) => text.starts_with(self.name),
            (false, true) => text.ends_with(self.name),
            (false, false) => text.contains(self.name),
        }
    }
}

impl<'de> Deserialize<'de> for Regex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
