//! A file of settings with only its names left. Nothing is copied from it but what is surely a name.

use crate::variables::is_name_letter;

const MASK: &str = "***";
const LONGEST_NAME: usize = 80;

/// What a line leaves open for the next.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Quote(char),
    /// A key block with no quotes, whose last line can look like `name=`.
    Block,
    /// The line ends with a backslash.
    Line,
}

/// Each line keeps its number. An empty value stays empty, so that it shows which settings are missing.
pub fn settings(text: &str) -> String {
    let (mut shown, mut open) = (String::new(), Open::Nothing);
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
        let (masked, next) = match open {
            Open::Nothing => fresh_line(line),
            Open::Quote(quote) if !closes(line, quote) => (MASK.into(), open),
            Open::Block if !line.contains("-----END") => (MASK.into(), open),
            _ => (MASK.into(), left_open_by_bare(line)),
        };
        shown.extend([&masked, "\n"]);
        open = next;
    }
    shown
}

fn fresh_line(line: &str) -> (String, Open) {
    if let Some(comment) = line.strip_prefix('#') {
        // A comment may hold an old secret, or a part of one.
        let setting = assignment(comment.trim_start())
            .filter(|(name, _)| name.contains('_') && !name.contains(char::is_lowercase));
        return (setting.map_or(format!("# {MASK}"), |(name, _)| format!("# {name}={MASK}")), Open::Nothing);
    }
    match assignment(line) {
        Some((name, "" | "\"\"" | "''")) => (format!("{name}="), Open::Nothing),
        Some((name, value)) => (format!("{name}={MASK}"), left_open_by(value)),
        None if line.is_empty() => (String::new(), Open::Nothing),
        None => (MASK.into(), left_open_by(line.split_once(['=', ':']).map_or(line, |(_, value)| value.trim_start()))),
    }
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let is_name = (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(|it| is_name_letter(it) || it == '.');
    // Encoded text ends with `=` too. It has digits or both cases, and seldom a `_`.
    let is_one_case = !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase);
    let is_word = is_one_case && (name.contains('_') || name.chars().all(char::is_alphabetic));
    let may_be_encoded = value.starts_with('=') || (value.is_empty() && !is_word);
    (is_name && !may_be_encoded).then_some((name, value))
}

fn left_open_by(value: &str) -> Open {
    match value.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) if !closes(&value[1..], quote) => Open::Quote(quote),
        _ => left_open_by_bare(value),
    }
}

fn left_open_by_bare(text: &str) -> Open {
    if text.contains("-----BEGIN") && !text.contains("-----END") {
        Open::Block
    } else if text.ends_with('\\') {
        Open::Line
    } else {
        Open::Nothing
    }
}

fn closes(text: &str, quote: char) -> bool {
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        if letter == quote {
            return true;
        }
        if letter == '\\' {
            letters.next();
        }
    }
    false
}
