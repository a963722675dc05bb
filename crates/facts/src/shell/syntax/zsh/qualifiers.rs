//! Reads the glob qualifiers at the end of a word, as in `*.log(N.om[1])`.

use super::super::{Part, name_length};
use super::parameters::{Modifier, delimited, modifiers};

/// Most qualifiers only narrow the matches, and are not kept.
#[derive(Default)]
pub struct Qualifiers {
    /// `D`: names that start with a dot match too.
    pub has_dots: bool,
    /// `N`: the word is dropped if nothing matches.
    pub may_vanish: bool,
    /// What `e` and `+` run for each match.
    pub code: Vec<String>,
    /// The words may be others than the matches.
    pub rewrites: bool,
    pub modifiers: Vec<Modifier>,
    /// The expansions among them.
    pub expansions: Vec<Part>,
}

/// The word without its qualifiers, and those. None if it ends in none.
pub fn split(parts: &[Part]) -> Option<(Vec<Part>, Qualifiers)> {
    parts.last().and_then(bare).filter(|text| text.ends_with(')'))?;
    let index = parts.iter().rposition(|part| bare(part).is_some_and(|text| text.contains('(')))?;
    let (before, first) = bare(&parts[index])?.rsplit_once('(')?;
    let (mut text, mut expansions) = (first.to_owned(), Vec::new());
    for part in &parts[index + 1..] {
        match part {
            Part::Bare(more) | Part::Quoted(more) => text += more,
            // Most often it is a number, as in `(m-$days)`.
            _ => {
                text += "0";
                expansions.push(part.clone());
            }
        }
    }
    let text = text.strip_suffix(')')?;
    let mut qualifiers = read(text.strip_prefix("#q").unwrap_or(text))?;
    qualifiers.expansions = expansions;
    let mut stem = parts[..index].to_vec();
    stem.extend((!before.is_empty()).then(|| Part::Bare(before.to_owned())));
    (!stem.is_empty()).then_some((stem, qualifiers))
}

/// Whether the word has brackets that are more likely forgotten quotes than a pattern, as in `app/(auth)` or `file(s)`.
pub fn has_odd_brackets(parts: &[Part], is_program: bool) -> bool {
    let has = |parts: &[Part], marks: &[char]| parts.iter().filter_map(bare).any(|text| text.contains(marks));
    if !has(parts, &['(']) {
        return false;
    }
    let is_meant = match split(parts) {
        Some((stem, found)) => {
            found.may_vanish || !found.modifiers.is_empty() || has(&stem, &['*', '?', '[', '<', '|'])
        }
        None => has(parts, &['|', '#', '^']),
    };
    is_program || !is_meant
}

pub fn bare(part: &Part) -> Option<&str> {
    match part {
        Part::Bare(text) => Some(text),
        _ => None,
    }
}

fn read(mut text: &str) -> Option<Qualifiers> {
    let mut found = Qualifiers::default();
    while let Some(letter) = text.chars().next() {
        let rest = &text[letter.len_utf8()..];
        found.has_dots |= letter == 'D';
        found.may_vanish |= letter == 'N';
        text = match letter {
            _ if "/F.@=p*rwxAIERWXsStUG^-,MTNDn".contains(letter) => rest,
            '%' => rest.strip_prefix(['b', 'c']).unwrap_or(rest),
            'a' | 'm' | 'c' => after_number(rest.strip_prefix(['M', 'w', 'd', 'h', 'm', 's']).unwrap_or(rest))?,
            'L' => after_number(rest.strip_prefix(|unit| "kKmMgGtTpP".contains(unit)).unwrap_or(rest))?,
            'l' | 'd' | 'Y' => after_number(rest)?,
            'u' | 'g' | 'f' => after_number(rest).or_else(|| Some(punctuated(rest)?.1))?,
            'o' | 'O' if rest.starts_with(['e', '+']) => rest,
            'o' | 'O' => rest.strip_prefix(|order| "nLlamcdN".contains(order))?,
            '[' => delimited(text)?.1,
            'e' => {
                let (code, rest) = punctuated(rest)?;
                found.rewrites |= code.contains("REPLY=") || code.contains("reply");
                found.code.push(code.to_owned());
                rest
            }
            '+' if name_length(rest) > 0 => {
                let (function, rest) = rest.split_at(name_length(rest));
                found.rewrites = true;
                found.code.push(function.to_owned());
                rest
            }
            'P' => {
                found.rewrites = true;
                punctuated(rest)?.1
            }
            ':' => {
                let length;
                (found.modifiers, length) = modifiers(text, true);
                found.rewrites |= length < text.len();
                ""
            }
            _ => return None,
        };
    }
    Some(found)
}

fn after_number(text: &str) -> Option<&str> {
    let digits = text.strip_prefix(['+', '-', '=']).unwrap_or(text);
    Some(digits.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < digits.len())
}

fn punctuated(text: &str) -> Option<(&str, &str)> {
    delimited(text).filter(|_| text.starts_with(|c: char| c.is_ascii_punctuation()))
}
