//! Finds what to take out of a tool's output, in time that is linear in its length.
//!
//! An agent edits by exact match, so source code must come through unchanged. The less a line's origin says that it
//! is secret, the more its value must look like one.

use std::ops::Range;

use crate::variables::{self, is_name_letter};
use crate::{paths, tokens};

/// Where a text comes from, as far as the call tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Files that are not secret.
    Source,
    /// Anything, such as a program that lists its environment.
    Unknown,
}

pub struct Secret<'a> {
    pub span: Range<usize>,
    /// How a message names it.
    pub what: &'static str,
    /// The file that a search names at the start of the line.
    pub file: Option<&'a str>,
}

/// Whether [`secrets`] finds anything, for any origin.
pub fn holds_secret(text: &str) -> bool {
    !secrets(text, Origin::Unknown).is_empty()
}

/// They are in order and do not overlap.
pub fn secrets(text: &str, origin: Origin) -> Vec<Secret<'_>> {
    let mut found = Vec::new();
    let mut tokens = tokens::real_spans(text);
    tokens.sort_unstable_by_key(|(span, _)| span.start);
    let mut tokens = tokens.into_iter().peekable();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let (first, end) = (found.len(), start + line.len());
        let mut in_line = Vec::from_iter(setting(line, origin));
        in_line.extend(line.match_indices("://").filter_map(|(at, _)| password(line, at + 3, origin)));
        let in_text = in_line.into_iter().map(|(span, what)| (start + span.start..start + span.end, what));
        let all = std::iter::from_fn(|| tokens.next_if(|(span, _)| span.start < end)).chain(in_text);
        found.extend(all.map(|(span, what)| Secret { span, what, file: named_file(line) }));
        found[first..].sort_unstable_by_key(|secret| secret.span.start);
        start = end;
    }
    found.dedup_by(|next, earlier| {
        let overlaps = next.span.start < earlier.span.end;
        if overlaps {
            earlier.span.end = earlier.span.end.max(next.span.end);
        }
        overlaps
    });
    found
}

/// The text with a mark in place of each of these.
pub fn redact(text: &str, secrets: &[Secret]) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for Secret { span, what, .. } in secrets {
        kept.extend([&text[from..span.start], "[redacted: ", what, "]"]);
        from = span.end;
    }
    kept + &text[from..]
}

/// The value in a line of the form `NAME=value`, which may follow a file's name or a line's number.
fn setting(line: &str, origin: Origin) -> Option<(Range<usize>, &'static str)> {
    let (head, rest) = line.split_once('=')?;
    let before = head.trim_end().trim_end_matches(is_name_letter);
    let name = head[before.len()..].trim_end();
    let quoted = rest.trim();
    let value =
        ['"', '\''].iter().find_map(|quote| quoted.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(quoted);
    if value.is_empty() || !variables::is_secret(name) || (variables::is_address(name) && value.contains("://")) {
        return None;
    }
    let is_listed = head.ends_with(name) && !name.contains(char::is_lowercase) && starts_line(before);
    let is_secret = if is_listed { !rest.starts_with(' ') && is_real(value, origin) } else { is_of_secret_file(line) };
    let start = line.len() - rest.trim_start().len() + (quoted.len() - value.len()) / 2;
    is_secret.then_some((start..start + value.len(), "a secret value"))
}

/// Whether nothing but a line's number and a declaration stand before a name.
fn starts_line(before: &str) -> bool {
    let before = ["export ", "declare -x "].iter().find_map(|word| before.strip_suffix(word)).unwrap_or(before);
    let before = before.trim_start_matches('\u{feff}');
    let number = before.strip_suffix([':', '-', '\t']).map(str::trim_start);
    before.is_empty() || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The password in a URL whose user name is at `start`.
fn password(line: &str, start: usize, origin: Origin) -> Option<(Range<usize>, &'static str)> {
    let authority = line[start..].split(|letter: char| letter.is_whitespace() || "/\"'`".contains(letter)).next()?;
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':').filter(|(_, password)| !password.is_empty())?;
    let is_for_show = host.starts_with("localhost") || host.starts_with("127.") || tokens::is_made_up(host);
    let origin = if is_for_show || named_file(line).is_some() { Origin::Source } else { origin };
    let is_secret = (password != user && is_real(password, origin)) || is_of_secret_file(line);
    let start = start + user.len() + 1;
    is_secret.then_some((start..start + password.len(), "a password"))
}

/// Whether a value is neither code nor a stand-in. In source it must look random too.
fn is_real(value: &str, origin: Origin) -> bool {
    const SHORTEST: usize = 4;
    const SHORTEST_RANDOM: usize = 16;
    let is_code = value.starts_with(['$', '%', '<', '{', '[', '*', '/', '~', '.', '#', '\\'])
        || value.ends_with([',', ';', '\\', ')'])
        || value.contains([' ', '`', '"', '\''])
        || ["${", "$(", "...", "…"].iter().any(|mark| value.contains(mark));
    let is_random = || {
        let digit_runs = value.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty());
        value.len() >= SHORTEST_RANDOM && digit_runs.count() >= 3 && value.contains(char::is_alphabetic)
    };
    value.len() >= SHORTEST && !is_code && !variables::is_stand_in(value) && (origin == Origin::Unknown || is_random())
}

/// The file's name in `path:text`, `path:12:text` or `path-12-text`, as a search prints them.
fn named_file(line: &str) -> Option<&str> {
    const LONGEST: usize = 500;
    let start = &line[..line.floor_char_boundary(LONGEST)];
    let head = start.split('=').next()?;
    // A drive's colon ends no name, and neither does that of a URL.
    let colon = head.match_indices(':').find(|(at, _)| !head[at + 1..].starts_with(['\\', '/'])).map(|(at, _)| at);
    let file = match colon {
        Some(at) => &head[..at],
        None => head.rsplit_once('-')?.0.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('-'),
    };
    Some(file).filter(|file| file.contains(['.', '/']) && !file.contains("://") && !file.starts_with(' '))
}

fn is_of_secret_file(line: &str) -> bool {
    named_file(line)
        .is_some_and(|file| paths::of_read(&file.to_lowercase().replace('\\', "/"), &[], false, false).is_some())
}
