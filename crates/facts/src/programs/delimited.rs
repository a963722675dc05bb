//! Stepping over the strings and regexes of a `sed` or `awk` script.

use std::str::Chars;

pub fn skip_past(chars: &mut Chars<'_>, end: char) {
    while let Some(c) = chars.next().filter(|&c| c != end) {
        if c == '\\' {
            chars.next();
        }
    }
}

/// Within brackets, as in `[^/]` or `[][:space:]/]`, the delimiter is a plain character.
pub fn skip_regex(chars: &mut Chars<'_>, end: char) {
    while let Some(c) = chars.next().filter(|&c| c != end) {
        if c == '\\' {
            chars.next();
        } else if c == '[' {
            // The first member may be a `]`.
            let rest = chars.as_str().strip_prefix('^').unwrap_or(chars.as_str());
            let members = rest.strip_prefix(']').unwrap_or(rest);
            let mut in_class = false;
            let close = members.char_indices().find(|&(at, c)| {
                in_class |= members[at..].starts_with("[:");
                c == ']' && !std::mem::take(&mut in_class)
            });
            *chars = close.map_or("", |(at, _)| &members[at + 1..]).chars();
        }
    }
}
