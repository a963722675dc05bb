//! From text to the terms by which it is found, the same for notes and prompts.

use std::collections::{BTreeMap, HashSet};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::vocabulary::{STOP_CHARACTERS, STOP_WORDS, WEAK_PAIRS, WEAK_WORDS};

/// Anything longer is a digest or encoded data.
const LONGEST_WORD: usize = 64;
/// Of a longer prompt, this many bytes are read from each end: the middle is what was pasted.
const PROMPT_END: usize = 2000;

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub is_weak: bool,
    /// Written like a name or an identifier: `Stripe` within a sentence, `parseDate`, `E1042`.
    pub is_name: bool,
    /// Two characters of a script without spaces, which may belong to two words.
    pub is_pair: bool,
}

pub struct Lexicon {
    stemmer: Stemmer,
    stop: HashSet<&'static str>,
    weak: HashSet<&'static str>,
}

impl Lexicon {
    pub fn new() -> Self {
        Self {
            stemmer: Stemmer::create(Algorithm::English),
            stop: STOP_WORDS.split(' ').collect(),
            weak: WEAK_WORDS.split(' ').chain(WEAK_PAIRS.split(' ')).collect(),
        }
    }

    /// None for a stop word.
    pub fn term(&self, word: &str) -> Option<Term> {
        let (lower, is_pair) = (word.to_lowercase(), word.starts_with(is_unspaced));
        let is_lone = word.chars().nth(1).is_none();
        if word.len() > LONGEST_WORD || (is_lone && !is_pair) || self.stop.contains(&*lower) {
            return None;
        }
        let text = self.stem(&lower);
        // Hiragana mostly spells endings and particles.
        let is_weak = [&lower, &text].iter().any(|form| self.weak.contains(form.as_str()))
            || word.contains(|letter| matches!(letter, '\u{3040}'..='\u{309F}'))
            || (word.len() < 3 && word.bytes().all(|byte| byte.is_ascii_digit()));
        Some(Term { text, is_weak, is_name: false, is_pair })
    }

    fn stem(&self, word: &str) -> String {
        let is_cyrillic = word.starts_with(|letter| matches!(letter, 'а'..='я'));
        // Its endings vary, and the first letters are a fair stem.
        if is_cyrillic { word.chars().take(5).collect() } else { self.stemmer.stem(word).into_owned() }
    }
}

/// The distinct terms of a prompt.
pub fn query(prompt: &str) -> Vec<Term> {
    let (head, rest) = prompt.split_at(prompt.floor_char_boundary(PROMPT_END));
    let tail = &rest[rest.ceil_char_boundary(rest.len().saturating_sub(PROMPT_END))..];
    let (lexicon, mut terms) = (Lexicon::new(), BTreeMap::new());
    let has_case = prompt.contains(char::is_lowercase);
    for sentence in [head, tail].concat().split(['.', '?', '!', ':', '\n']) {
        let mut is_first = true;
        each_word(sentence, &mut |word| {
            let has_capital = has_case && word.chars().skip(is_first.into()).any(char::is_uppercase);
            let is_name = has_capital || (word.contains(char::is_numeric) && word.contains(char::is_alphabetic));
            is_first = false;
            if let Some(term) = lexicon.term(word) {
                terms.entry(term.text.clone()).or_insert(term).is_name |= is_name;
            }
        });
    }
    terms.into_values().collect()
}

/// Visits each word without its accents; where a script has no spaces, each two neighbouring characters.
pub fn each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    if text.is_ascii() {
        return text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).for_each(visit);
    }
    let is_gap = |letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter);
    for chunk in text.split(is_gap).filter(|chunk| !chunk.is_empty()) {
        if chunk.is_ascii() {
            visit(chunk);
            continue;
        }
        let letters = folded(chunk);
        let runs = letters.split(|&letter| is_gap(letter) || STOP_CHARACTERS.contains(letter));
        for run in runs.flat_map(|run| run.chunk_by(|&one, &next| is_unspaced(one) == is_unspaced(next))) {
            let size = if is_unspaced(run[0]) { run.len().min(2) } else { run.len() };
            run.windows(size).for_each(|word| visit(&String::from_iter(word)));
        }
    }
}

/// The words in `parseDueDate`; none for a plain word.
pub fn humps(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let is_start = |&at: &usize| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase();
    let mut edges = Vec::from_iter((1..bytes.len()).filter(is_start));
    if !edges.is_empty() {
        edges = [&[0], &edges[..], &[word.len()]].concat();
    }
    edges.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
}

fn folded(word: &str) -> Vec<char> {
    let mut letters = Vec::new();
    for letter in word.nfkd().filter(|letter| !matches!(letter, '\u{300}'..='\u{36F}')).nfc() {
        match letter {
            'ß' => letters.extend(['s', 's']),
            'æ' | 'Æ' => letters.extend(['a', 'e']),
            'œ' | 'Œ' => letters.extend(['o', 'e']),
            'ø' | 'Ø' => letters.push('o'),
            'ł' | 'Ł' => letters.push('l'),
            'đ' | 'Đ' => letters.push('d'),
            'ı' => letters.push('i'),
            _ => letters.push(letter),
        }
    }
    letters
}

/// Thai and Lao, kana, Han, and Hangul, whose particles join the word.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{EFF}' | '\u{3005}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
        || matches!(letter, '\u{AC00}'..='\u{D7AF}' | '\u{20000}'..='\u{3FFFF}')
}
