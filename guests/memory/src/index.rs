//! The inverted index as it lies in state. It is cut into many keys, so that a prompt fetches only the few it needs,
//! and written in characters that JSON does not escape.

use std::collections::BTreeMap;

use tenter_sdk::prelude::*;
use tenter_sdk::serde::{Deserialize, Serialize};

use crate::notes::Span;

/// Changes whenever the format or the making of terms does, so that an older index is built again.
const HEAD: &str = "index/1";
const SHARDS: u32 = 256;
const PLACES_PER_KEY: usize = 64;
/// Numbers are written five bits to a character, lowest first; the last character comes from the second range.
const MORE: u8 = b'0';
const LAST: u8 = b']';

#[derive(Default, Serialize, Deserialize)]
#[serde(crate = "tenter_sdk::serde")]
pub struct Index {
    pub fingerprint: String,
    /// The numbers of the file, and of the note in it, with which the next step begins.
    pub resume_at: Option<(usize, usize)>,
    /// Each note's count of terms.
    pub lengths: Vec<u16>,
    pub faults: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Posting {
    pub note: usize,
    /// How often the note has the term, with a title's words counted several times.
    pub count: usize,
}

type Place = (String, [usize; 4]);

impl Index {
    pub fn load(fingerprint: &str) -> Option<Self> {
        State::project().get::<Self>(HEAD).ok()?.filter(|index| index.fingerprint == fingerprint)
    }

    /// Removes what was stored.
    pub fn begin(fingerprint: String) -> Result<Self> {
        State::project().keys("").iter().try_for_each(|key| State::project().remove(key))?;
        Ok(Self { fingerprint, resume_at: Some((0, 0)), ..Self::default() })
    }

    pub fn save(&self) -> Result<()> {
        State::project().set(HEAD, self)
    }

    /// Each step adds an entry of its own for a term.
    pub fn add_postings<'a>(terms: impl Iterator<Item = (&'a str, &'a [Posting])>) -> Result<()> {
        let mut shards = BTreeMap::new();
        for (term, postings) in terms {
            let stored = || State::project().get_text(&shard_key(shard(term))).unwrap_or_default();
            let text = shards.entry(shard(term)).or_insert_with(stored);
            text.extend([" ", term, "!"]);
            let mut previous = 0;
            for &Posting { note, count } in postings {
                push_number(text, (note - previous) * 8 + count.min(7));
                previous = note;
            }
        }
        shards.iter().try_for_each(|(&shard, text)| State::project().set_text(&shard_key(shard), text))
    }

    pub fn postings(term: &str) -> Vec<Posting> {
        let text = State::project().get_text(&shard_key(shard(term))).unwrap_or_default();
        let mut postings = Vec::new();
        for entry in text.split(&format!(" {term}!")).skip(1) {
            let (mut note, mut number, mut shift) = (0, 0, 0);
            for byte in entry.bytes().take_while(|&byte| byte != b' ') {
                number |= usize::from(byte - if byte < LAST { MORE } else { LAST }) << shift;
                shift += 5;
                if byte >= LAST {
                    note += number / 8;
                    postings.push(Posting { note, count: number % 8 });
                    (number, shift) = (0, 0);
                }
            }
        }
        postings
    }

    /// `first` is the number of the first of these notes.
    pub fn add_places(first: usize, places: &[(&str, Span)]) -> Result<()> {
        let numbered = Vec::from_iter((first..).zip(places));
        for block in numbered.chunk_by(|(one, _), (next, _)| one / PLACES_PER_KEY == next / PLACES_PER_KEY) {
            let key = places_key(block[0].0);
            let mut stored: Vec<Place> = State::project().get(&key)?.unwrap_or_default();
            for (_, (file, Span { heading, body })) in block {
                stored.push(((*file).into(), [heading.start, heading.end, body.start, body.end]));
            }
            State::project().set(&key, &stored)?;
        }
        Ok(())
    }

    pub fn place(note: usize) -> Result<(String, Span)> {
        let block: Vec<Place> = State::project().get(&places_key(note))?.unwrap_or_default();
        let (file, edges) = block.into_iter().nth(note % PLACES_PER_KEY).ok_or("the index lacks a note")?;
        Ok((file, Span { heading: edges[0]..edges[1], body: edges[2]..edges[3] }))
    }
}

fn push_number(text: &mut String, mut number: usize) {
    while number >= 32 {
        text.push((MORE + (number % 32) as u8).into());
        number /= 32;
    }
    text.push((LAST + number as u8).into());
}

fn shard(term: &str) -> u32 {
    term.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % SHARDS
}

fn shard_key(shard: u32) -> String {
    format!("terms/{shard}")
}

fn places_key(note: usize) -> String {
    format!("places/{}", note / PLACES_PER_KEY)
}
