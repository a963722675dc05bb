use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, de};
use tenter_regex::Matcher;

use crate::Result;

/// A JavaScript regex, look-behind included, that can be read from the settings. Needs the `regex` feature.
///
/// A leading `(?i)`, `(?m)` or `(?s)`, or a mix such as `(?im)` or `(?m)(?i)`, sets those flags.
///
/// A search takes time in proportion to the text, unless the pattern has look-around or a back-reference.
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
    compiled: OnceLock<Matcher>,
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
        Plain::of(&self.text).map_or_else(|| self.engine().is_match(text), |plain| plain.is_match(text))
    }

    /// The same, but none if the search would take more than these steps, of a few nanoseconds each. Those that it
    /// takes are subtracted. A pattern with no look-around or back-reference seldom takes any.
    pub fn is_match_within(&self, text: &str, steps: &mut u64) -> Option<bool> {
        match Plain::of(&self.text) {
            Some(plain) => Some(plain.is_match(text)),
            None => self.engine().is_match_within(text, steps),
        }
    }

    /// The byte range of each match.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
        self.engine().matches(text).filter_map(|mut groups| groups.swap_remove(0))
    }

    /// The first match, then each of its groups.
    pub fn captures<'t>(&self, text: &'t str) -> Option<Vec<Option<&'t str>>> {
        Some(self.engine().matches(text).next()?.into_iter().map(|range| range.map(|range| &text[range])).collect())
    }

    /// `$1` in the replacement stands for the first group.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        self.engine().replace_all(text, replacement)
    }

    fn engine(&self) -> &Matcher {
        self.compiled.get_or_init(|| compile(&self.text).expect("a plain pattern is valid"))
    }
}

fn compile(text: &str) -> Result<Matcher> {
    let (mut flags, mut pattern) = (String::new(), text);
    while let Some((group, rest)) = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'))
        && !group.is_empty()
        && group.chars().all(|flag| "ims".contains(flag))
    {
        flags += group;
        pattern = rest;
    }
    Ok(Matcher::new(pattern, &flags).map_err(|error| format!("`{text}` is not a valid regex: {error}"))?)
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
