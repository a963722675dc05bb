//! Brace expansion: `a.{c,h}` and `{1..3}`.

use super::Result;
use super::limits::Budget;
use super::syntax::Part;
use super::text::{Kind, Text};

/// A longer range stays as it is written, and counts as unknown.
const MAX_RANGE: u64 = 1000;
/// What a part costs to copy, apart from its text.
const PART_BYTES: usize = 24;

enum Token {
    Open,
    Comma,
    Close,
    Part(Part),
}

type Words = Vec<Vec<Part>>;

/// The words that `parts` stands for, or none if it has no braces.
pub fn expand(parts: &[Part], budget: &mut Budget) -> Result<Option<Words>> {
    let bare = |wanted: &str| parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains(wanted)));
    if !bare("{") || !(bare(",") || bare("..")) {
        return Ok(None);
    }
    let mut words: Words = vec![Vec::new()];
    // For each open brace, the words before it and its choices so far.
    let mut open: Vec<(Words, Words)> = Vec::new();
    for token in tokens(parts, budget)? {
        match token {
            Token::Part(part) => words = product(words, &[vec![part]], budget)?,
            Token::Open => open.push((std::mem::replace(&mut words, vec![Vec::new()]), Vec::new())),
            Token::Comma | Token::Close => {
                let Some((before, mut choices)) = open.pop() else { continue };
                choices.append(&mut words);
                if matches!(token, Token::Comma) {
                    open.push((before, choices));
                    words.push(Vec::new());
                } else {
                    words = product(before, &choices, budget)?;
                }
            }
        }
    }
    words.iter_mut().for_each(expand_tilde);
    Ok(Some(words))
}

/// A brace is a token only if it is closed, and holds a comma or a range.
fn tokens(parts: &[Part], budget: &mut Budget) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    // For each open brace, where it and its commas are.
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    for part in parts {
        let Part::Bare(text) = part else {
            tokens.push(Token::Part(part.clone()));
            continue;
        };
        for chunk in text.split_inclusive(['{', ',', '}']) {
            budget.spend(Budget::STEP)?;
            let (run, mark) = chunk.split_at(chunk.trim_end_matches(['{', ',', '}']).len());
            tokens.extend([run, mark].iter().filter(|text| !text.is_empty()).map(|text| bare(text)));
            let last = tokens.len() - 1;
            match (mark, open.last_mut()) {
                ("{", _) => open.push((last, Vec::new())),
                (",", Some((_, commas))) => commas.push(last),
                ("}", Some(_)) => {
                    let (start, commas) = open.pop().unwrap_or_default();
                    if !commas.is_empty() {
                        commas.into_iter().for_each(|comma| tokens[comma] = Token::Comma);
                        (tokens[start], tokens[last]) = (Token::Open, Token::Close);
                    } else if let Some(items) = range(run).filter(|_| last == start + 2) {
                        budget.spend(items.len() * PART_BYTES)?;
                        tokens.truncate(start);
                        tokens.push(Token::Open);
                        tokens.extend(items.into_iter().flat_map(|item| [Token::Part(item), Token::Comma]));
                        tokens.pop();
                        tokens.push(Token::Close);
                    }
                }
                _ => {}
            }
        }
    }
    Ok(tokens)
}

fn bare(text: &str) -> Token {
    Token::Part(Part::Bare(text.to_owned()))
}

fn range(text: &str) -> Option<Vec<Part>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
    let step = i64::from(step.parse::<i32>().ok()?).abs().max(1);
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| i64::from(c as u8));
    let number = |text: &str| text.parse::<i32>().ok().filter(|_| text.len() < 12).map(i64::from);
    let letters = letter(first).zip(letter(last));
    let (from, to) = letters.or(number(first).zip(number(last)))?;
    if from.abs_diff(to) / step.unsigned_abs() >= MAX_RANGE {
        return Some(vec![Part::Open(Text::new(Kind::Unknown, format!("{{{text}}}")))]);
    }
    let padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if padded { first.len().max(last.len()) } else { 0 };
    let show = |value: i64| match u8::try_from(value) {
        Ok(letter) if letters.is_some() => char::from(letter).to_string(),
        _ => format!("{value:0width$}"),
    };
    let values = (0..=(to - from).abs() / step).map(|index| from + index * step * (to - from).signum());
    Some(values.map(|value| Part::Quoted(show(value))).collect())
}

pub fn product(mut starts: Words, ends: &[Vec<Part>], budget: &mut Budget) -> Result<Words> {
    if let [end] = ends {
        budget.spend(starts.len().saturating_mul(size(end)))?;
        starts.iter_mut().for_each(|start| extend(start, end));
        return Ok(starts);
    }
    let mut words = Vec::new();
    for start in &starts {
        for end in ends {
            budget.spend(size(start) + size(end))?;
            let mut word = start.clone();
            extend(&mut word, end);
            words.push(word);
        }
    }
    Ok(words)
}

/// Joins bare text that meets, so that a pattern stays in one part.
fn extend(word: &mut Vec<Part>, parts: &[Part]) {
    for part in parts {
        match (word.last_mut(), part) {
            (Some(Part::Bare(text)), Part::Bare(more)) => text.push_str(more),
            _ => word.push(part.clone()),
        }
    }
}

fn size(parts: &[Part]) -> usize {
    let bytes = |part: &Part| match part {
        Part::Bare(text) | Part::Quoted(text) | Part::Tilde(text) | Part::Expansion { written: text, .. } => text.len(),
        Part::Open(text) => text.size(),
        Part::Array(_) => 0,
    };
    parts.iter().map(|part| PART_BYTES + bytes(part)).sum::<usize>() + PART_BYTES
}

/// In `{~/a,~/b}`, a tilde comes to start its word only now.
fn expand_tilde(word: &mut Vec<Part>) {
    if let Some(Part::Bare(text)) = word.first_mut()
        && (text == "~" || text.starts_with("~/"))
    {
        text.remove(0);
        word.insert(0, Part::Tilde(String::new()));
    }
}
