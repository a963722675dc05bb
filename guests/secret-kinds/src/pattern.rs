//! The patterns of `secrets.toml`, as the build compiles them.

/// A name, cut at its `*`s.
pub enum Pattern {
    Exact(&'static str),
    /// `start*end`
    Around(&'static str, &'static str),
    /// `*middle*end`
    Holding(&'static str, &'static str),
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        match *self {
            Self::Exact(whole) => text == whole,
            Self::Around(start, end) => text.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            Self::Holding(middle, end) => text.strip_suffix(end).is_some_and(|rest| rest.contains(middle)),
        }
    }
}

pub fn listed(table: &[Pattern], text: &str) -> bool {
    table.iter().any(|pattern| pattern.matches(text))
}
