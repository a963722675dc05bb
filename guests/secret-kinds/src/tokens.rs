//! Finds credentials in text, in time that is linear in its length.
//!
//! One search serves the guard and the log. The guard refuses only what looks real, and the log hides all that has the
//! right shape, so the log never holds what the guard refused.

use std::ops::{Range, RangeInclusive};

include!(concat!(env!("OUT_DIR"), "/tokens.rs"));

struct Format {
    what: &'static str,
    prefix: &'static str,
    /// Of what follows the prefix.
    length: RangeInclusive<usize>,
    alphabet: Alphabet,
}

struct Named {
    what: &'static str,
    name: &'static str,
    length: usize,
}

struct Marked {
    what: &'static str,
    marker: &'static str,
    follows: Follows,
}

enum Follows {
    KeyBlock,
    WebhookPath,
}

#[derive(Clone, Copy)]
pub(crate) enum Alphabet {
    Alphanumeric,
    Hex,
    Capitals,
    UrlSafe,
    Dotted,
}

impl Alphabet {
    pub(crate) const fn has(self, byte: u8) -> bool {
        match self {
            Self::Alphanumeric => byte.is_ascii_alphanumeric(),
            Self::Hex => byte.is_ascii_hexdigit(),
            Self::Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::UrlSafe => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'),
            Self::Dotted => byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'),
        }
    }
}

static IN_TOKEN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = Alphabet::Dotted.has(byte);
        byte += 1;
    }
    table
};

pub struct Credential {
    pub what: &'static str,
    /// Where it starts in the text.
    pub offset: usize,
}

/// Text that has the shape of a credential.
struct Candidate<'a> {
    what: &'static str,
    span: Range<usize>,
    /// The part that is random in a real one. None if it is too long or too short for that.
    body: Option<&'a str>,
}

/// The first real-looking credential of each kind.
pub fn find(text: &str) -> Vec<Credential> {
    let mut found: Vec<Credential> = Vec::new();
    search(text, &mut |Candidate { what, span, body }| {
        if found.iter().all(|earlier| earlier.what != what) && body.is_some_and(looks_real) {
            found.push(Credential { what, offset: span.start });
        }
    });
    found
}

/// Every real-looking credential, with its kind. The spans may overlap.
pub(crate) fn real_spans(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = Vec::new();
    search(text, &mut |Candidate { what, span, body }| {
        if body.is_some_and(looks_real) {
            found.push((span, what));
        }
    });
    found
}

/// Where the text has the shape of a credential, made up or not. The spans are in order and do not overlap.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    search(text, &mut |candidate| spans.push(candidate.span));
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, earlier| {
        let overlaps = next.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(next.end);
        }
        overlaps
    });
    spans
}

/// What follows the start of a token, if the word has one. It may be a token that was cut short.
pub fn after_prefix(word: &str) -> Option<&str> {
    let prefixes = formats_for(word).map(|format| &format.prefix);
    prefixes.chain(UNLOGGED).filter_map(|prefix| word.strip_prefix(prefix)).min_by_key(|rest| rest.len())
}

fn search<'a>(text: &'a str, visit: &mut dyn FnMut(Candidate<'a>)) {
    for run in long_runs(text) {
        if let Some(candidate) = prefixed(text, run.clone()) {
            visit(candidate);
        }
        NAMED.iter().filter_map(|format| named(format, text, run.clone())).for_each(&mut *visit);
    }
    for format in MARKED {
        for (offset, marker) in text.match_indices(format.marker) {
            let start = offset + marker.len();
            let found = match format.follows {
                Follows::KeyBlock => key_block(text, offset, start),
                Follows::WebhookPath => webhook_path(text, start),
            };
            if let Some((span, body)) = found {
                visit(Candidate { what: format.what, span, body });
            }
        }
    }
}

/// Runs of token characters that are long enough. Looking backwards from where one would have to reach skips most
/// of the bytes in ordinary text.
fn long_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let is_gap = |byte: &u8| !IN_TOKEN[*byte as usize];
    let mut start = 0;
    std::iter::from_fn(move || {
        while let Some(gap) = bytes.get(start..start + SHORTEST_RUN)?.iter().rposition(is_gap) {
            start += gap + 1;
        }
        let offset = start;
        start += SHORTEST_RUN;
        start += bytes[start..].iter().position(is_gap).unwrap_or(bytes.len() - start);
        Some(offset..start)
    })
}

fn formats_for(token: &str) -> impl Iterator<Item = &'static Format> {
    let first = token.bytes().next();
    let start = FORMATS.partition_point(|format| format.prefix.bytes().next() < first);
    FORMATS[start..].iter().take_while(move |format| format.prefix.bytes().next() == first)
}

fn prefixed(text: &str, run: Range<usize>) -> Option<Candidate<'_>> {
    // As in `${TOKEN:-ghp_…}`, or after the `\n` of a string.
    let escaped = usize::from(text[..run.start].ends_with('\\'));
    let token = text[run.start + escaped..run.end].trim_start_matches(['-', '_', '.']);
    let start = run.end - token.len();
    formats_for(token).find_map(|Format { what, prefix, length, alphabet }| {
        let body = leading(token.strip_prefix(prefix)?, usize::MAX, |byte| alphabet.has(byte));
        (body.len() >= *length.start() && is_varied(body)).then(|| Candidate {
            what,
            span: start..start + prefix.len() + body.len(),
            body: length.contains(&body.len()).then_some(body),
        })
    })
}

fn named<'a>(format: &Named, text: &'a str, run: Range<usize>) -> Option<Candidate<'a>> {
    let name_start = run.start + run.len().checked_sub(format.name.len())?;
    if !text[name_start..run.end].eq_ignore_ascii_case(format.name) {
        return None;
    }
    let start = run.end + leading(&text[run.end..], 8, |byte| b" =:'\"".contains(&byte)).len();
    let value = leading(&text[start..], format.length + 1, is_base64);
    let span = start..start + value.len();
    (value.len() == format.length).then_some(Candidate { what: format.what, span, body: Some(value) })
}

/// The inside of a block whose first line has its marker at `marker..after`. Key material follows within a few lines,
/// perhaps after headers or inside a string.
fn key_block(text: &str, marker: usize, after: usize) -> Option<(Range<usize>, Option<&str>)> {
    const REACH: usize = 300;
    const LINE: usize = 60;
    let rest = [" KEY-----", " KEY BLOCK-----"].iter().find_map(|end| text[after..].strip_prefix(end))?;
    let label = text[..marker].trim_end_matches(|letter: char| letter.is_ascii_uppercase() || letter == ' ').len();
    if text[label..].starts_with("END") {
        return None;
    }
    let inside = rest.split("-----").next().unwrap_or(rest);
    let near = inside[..inside.floor_char_boundary(REACH)].split("--").next().unwrap_or_default();
    let lines = || near.split(|letter: char| !u8::try_from(letter).is_ok_and(is_base64));
    let material = lines().find(|line| line.len() >= LINE && looks_real(line));
    // A first line alone, as in a search for keys, opens no block.
    let is_block = rest[inside.len()..].starts_with("-----END")
        || lines().any(|line| line.len() >= SHORTEST_RUN && is_varied(line));
    let start = text.len() - rest.len();
    is_block.then_some((start..start + inside.len(), material))
}

fn webhook_path(text: &str, start: usize) -> Option<(Range<usize>, Option<&str>)> {
    let path = leading(&text[start..], 80, is_base64);
    let secret = path.split('/').nth(2)?;
    Some((start..start + path.len(), (secret.len() >= 23).then_some(secret)))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// `is_wanted` takes only ASCII.
fn leading(text: &str, most: usize, is_wanted: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take(most).take_while(|byte| is_wanted(*byte)).count()]
}

/// Of many different characters, and not words.
fn is_varied(body: &str) -> bool {
    const MIN_DISTINCT: u32 = 9;
    let distinct = body.bytes().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones();
    distinct >= MIN_DISTINCT && body.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
}

/// Varied, and with no sign of having been made up.
fn looks_real(body: &str) -> bool {
    is_varied(body) && !is_made_up(body)
}

pub(crate) fn is_made_up(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    PLACEHOLDERS.iter().any(|word| lower.contains(word)) || DOCUMENTED.iter().any(|part| text.contains(part))
}
