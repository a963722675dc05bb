//! Tables are written as words with spaces between them, which is easy to read and small in a component.

pub fn each(table: &str) -> impl Iterator<Item = &str> {
    table.split_ascii_whitespace()
}

/// Whether an entry of the table matches the word.
pub fn listed(table: &str, word: &str) -> bool {
    each(table).any(|entry| matches(entry, word))
}

/// A `*` in the pattern stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Most table entries fail at their first letter, and this is the guards' inner loop.
    if pattern.bytes().next().is_some_and(|first| first != b'*' && Some(first) != text.bytes().next()) {
        return false;
    }
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(between) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(between, |text, piece| Some(text.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_is_special() {
        for (pattern, text, expected) in [
            ("rm", "rm", true),
            ("rm", "rmdir", false),
            ("*", "", true),
            ("a*a", "a", false),
            ("*.log.*", "a/b.log.1", true),
            ("*diff*--name*", "--name diff", false),
            ("*.py[co]", "a.pyc", false),
        ] {
            assert_eq!(super::matches(pattern, text), expected, "{pattern} on {text}");
        }
    }
}
