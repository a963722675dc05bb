//! Matches a JavaScript regex in time that grows linearly with the text, unless it has a back-reference or costly
//! look-around, and can give up after a number of steps. regress does neither, and the engines that do have another
//! syntax and would double a guest's size. regress still says what is valid and which characters a class holds.
//!
//! The SDK and the host both use this crate, so that a regex means the same in each. Its interface may change.

mod class;
mod program;
mod search;
mod syntax;

use std::ops::Range;
use std::sync::OnceLock;

use program::Program;
use search::Search;

/// What a search without back-references may spend on each byte before it draws on its caller's steps.
const FREE_STEPS_PER_BYTE: u64 = 32;

/// The whole match, then each group.
pub type Groups = Vec<Option<Range<usize>>>;

#[derive(Clone, Debug)]
pub struct Matcher {
    pattern: String,
    flags: regress::Flags,
    /// For the rare pattern that has no program, as when its counts multiply to over a hundred thousand.
    fallback: regress::Regex,
    program: OnceLock<Option<Box<Program>>>,
}

impl Matcher {
    /// The flags are any of `i`, `m` and `s`.
    pub fn new(pattern: &str, flags: &str) -> Result<Self, regress::Error> {
        let flags = regress::Flags::from(flags);
        let fallback = regress::Regex::with_flags(pattern, flags)?;
        Ok(Self { pattern: pattern.into(), flags, fallback, program: OnceLock::new() })
    }

    pub fn is_match(&self, text: &str) -> bool {
        let mut steps = u64::MAX;
        self.is_match_within(text, &mut steps) == Some(true)
    }

    /// None if it runs out of steps.
    pub fn is_match_within(&self, text: &str, steps: &mut u64) -> Option<bool> {
        let Some(program) = self.program() else { return Some(self.fallback.find(text).is_some()) };
        let free = if program.has_references { 0 } else { FREE_STEPS_PER_BYTE * (text.len() as u64 + 1) };
        let mut search = Search::new(program, text, program.has_references, steps.saturating_add(free));
        let found = search.find_next().ok().map(|found| found.is_some());
        *steps = search.steps.min(*steps);
        found
    }

    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Groups> + 'a {
        let mut search = self.program().map(|program| Search::new(program, text, true, u64::MAX));
        let mut fallback = self.fallback.find_iter(text);
        std::iter::from_fn(move || match &mut search {
            Some(search) => search.find_next().ok().flatten().map(|whole| search.groups(whole)),
            None => fallback.next().map(|found| found.groups().collect()),
        })
    }

    /// In the replacement, `$1` and `${name}` stand for groups, and `$$` for `$`.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        let Some(program) = self.program() else { return self.fallback.replace_all(text, replacement) };
        let (mut result, mut done) = (String::new(), 0);
        for groups in self.matches(text) {
            let group = |index: usize| Some(&text[groups.get(index)?.clone()?]);
            let whole = groups[0].clone().unwrap_or_default();
            result += &text[done..whole.start];
            done = whole.end;
            let mut rest = replacement;
            while let Some((before, after)) = rest.split_once('$') {
                let (number, after_number) = syntax::split_digits(after);
                let (value, next) = match after.strip_prefix('{').and_then(|it| it.split_once('}')) {
                    Some((name, next)) => (syntax::groups_named(&program.names, name).next().and_then(group), next),
                    None if number.is_empty() => (Some("$"), after.strip_prefix('$').unwrap_or(after)),
                    None => (number.parse().ok().and_then(group), after_number),
                };
                result.extend([before, value.unwrap_or_default()]);
                rest = next;
            }
            result += rest;
        }
        result + &text[done..]
    }

    fn program(&self) -> Option<&Program> {
        self.program.get_or_init(|| Program::of(syntax::parse(&self.pattern, self.flags)?).map(Box::new)).as_deref()
    }
}
