//! The variables whose values a text shows. Those in a substitution belong to the command there.

use tenter_secrets::variables::is_name_letter;

/// So few letters of a secret tell only its kind.
const MOST_LETTERS: u8 = 8;

/// `$?`, `${#KEY}` and `${KEY:+set}` show no value, and `${KEY:0:4}` too little.
pub fn shown_variables(word: &str) -> Vec<&str> {
    let is_short = |operator: &str| {
        let length = [":0:", "::", ": -"].iter().find_map(|start| operator.strip_prefix(start));
        length.and_then(|it| it.split_once('}')?.0.parse::<u8>().ok()).is_some_and(|length| length <= MOST_LETTERS)
    };
    names(word, false, &|operator| !operator.trim_start_matches(':').starts_with('+') && !is_short(operator))
}

/// Those of the forms `${KEY:-unset}` and `${KEY-}`, in a command as it is written.
pub fn defaulted_variables(text: &str) -> Vec<&str> {
    names(text, true, &|operator| operator.trim_start_matches(':').starts_with(['-', '=']))
}

/// `counts` is given what follows the name in braces, and nothing if there are none.
fn names<'t>(text: &'t str, has_quotes: bool, counts: &dyn Fn(&str) -> bool) -> Vec<&'t str> {
    let (mut names, mut depth, mut quote, mut before) = (Vec::new(), 0, None, ' ');
    for (at, letter) in text.char_indices() {
        match letter {
            _ if before == '\\' => {}
            '(' if before == '$' || depth > 0 => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '"' | '\'' if has_quotes && quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            '$' if quote != Some('\'') => {
                let after = &text[at + 1..];
                // Zsh's flags come before the name, as in `${(q)KEY}` and `${=KEY}`.
                let unflagged = after.strip_prefix("{(").and_then(|it| it.split_once(')')).map_or(after, |it| it.1);
                let start = unflagged.trim_start_matches(['{', '!', '=', '~', '^']);
                let (name, rest) = start.split_at(start.find(|it| !is_name_letter(it)).unwrap_or(start.len()));
                if !name.is_empty() && counts(if after.starts_with('{') { rest } else { "" }) {
                    names.push(name);
                }
            }
            _ => {}
        }
        before = letter;
    }
    names
}
