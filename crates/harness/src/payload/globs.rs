//! The patterns by which a tool picks its files.

/// A pattern that stands for more is refused, since a shorter list would hide files.
const MAX_ALTERNATIVES: usize = 256;

/// The patterns in a list such as `*.{ts,tsx},*.md docs/*`. Inside braces, a comma separates nothing.
pub fn split(list: &str) -> Vec<&str> {
    list.split(is_space).flat_map(between_commas).filter(|pattern| !pattern.is_empty()).collect()
}

/// JavaScript counts the byte-order mark as a space.
pub fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

/// Guests match a path part by part, so braces that may hold a `/` are multiplied out.
pub fn alternatives(pattern: &str) -> Result<Vec<String>, String> {
    let (mut done, mut waiting) = (Vec::new(), vec![pattern.to_owned()]);
    for _ in 0..MAX_ALTERNATIVES {
        let Some(next) = waiting.pop() else { return Ok(done) };
        match innermost_braces(&next) {
            Some((before, choices, after)) if next.contains('/') => {
                let choices = choices.split(',').take(MAX_ALTERNATIVES);
                waiting.extend(choices.map(|choice| format!("{before}{choice}{after}")));
            }
            _ => done.push(next),
        }
    }
    Err("a pattern has too many alternatives in braces; use several calls".into())
}

fn innermost_braces(pattern: &str) -> Option<(&str, &str, &str)> {
    let (start, after) = pattern.split_once('}')?;
    let (before, choices) = start.rsplit_once('{')?;
    Some((before, choices, after))
}

fn between_commas(list: &str) -> Vec<&str> {
    let (mut patterns, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let last_close = list.rfind('}').unwrap_or(0);
    for (index, letter) in list.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            // A brace that is never closed holds nothing together.
            ',' if depth == 0 || index > last_close => {
                patterns.push(&list[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    patterns.push(&list[start..]);
    patterns
}
