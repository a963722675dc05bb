//! Building the index. A guest has no clock, so one event does a fixed amount of work and the next goes on from there.

use std::collections::HashMap;

use tenter_sdk::prelude::*;

use crate::folder::Folder;
use crate::index::{Index, Posting};
use crate::notes::Entry;
use crate::words::{self, Lexicon};

/// The work of one prompt, in bytes of ASCII text: enough for 5,000 short files.
pub const STEP: usize = 4_000_000;
/// A session's start does less, since an overrun on a busy machine would cost the identity too.
pub const SMALL_STEP: usize = STEP / 3;
/// What else takes as long as so many bytes.
const FILE_COST: usize = 400;
const NOTE_COST: usize = 50;
const NEW_WORD_COST: usize = 20;
const NON_ASCII_FACTOR: usize = 3;
/// Of one note, no more is searched.
const NOTE_LIMIT: usize = 20_000;
const TITLE_COUNT: usize = 3;
/// A note's first words are mostly its subject, so they count twice.
const LEADING_WORDS: usize = 2;

/// The index of the files as they are now, or as much of it as one step gives.
pub fn refresh(folder: &mut Folder<'_>, work: usize) -> Result<Index> {
    let fingerprint = folder.fingerprint()?;
    let mut index = Index::load(&fingerprint).map_or_else(|| Index::begin(fingerprint), Ok)?;
    if let Some(start) = index.resume_at.take() {
        step(&mut index, folder, start, work)
            .map_err(|error| error.context("the notes cannot be indexed; move some out of the memory folder"))?;
    }
    Ok(index)
}

fn step(index: &mut Index, folder: &mut Folder<'_>, start: (usize, usize), work: usize) -> Result<()> {
    let (first_file, first_note) = start;
    let files = folder.note_files()?;
    let (mut terms, mut places, first) = (Terms::new(), Vec::new(), index.lengths.len());
    'files: for (file_number, file) in files.iter().enumerate().skip(first_file) {
        if terms.work > work {
            index.resume_at = Some((file_number, 0));
            break;
        }
        terms.work += FILE_COST;
        let text = folder.read(file);
        let subject = folder.subject_of(file);
        let done = if file_number == first_file { first_note } else { 0 };
        for (note_number, span) in folder.split(file, &text).into_iter().enumerate().skip(done) {
            if terms.work > work {
                index.resume_at = Some((file_number, note_number));
                break 'files;
            }
            index.lengths.push(terms.add_note(index.lengths.len(), subject, &span.entry(file, &text)));
            places.push((file.as_str(), span));
        }
    }
    Index::add_postings(terms.ids.iter().map(|(term, &id)| (term.as_str(), &terms.postings[id][..])))?;
    Index::add_places(first, &places)?;
    index.faults.extend(folder.faults.iter().cloned());
    index.save()
}

struct Terms {
    lexicon: Lexicon,
    /// The terms of each word as it is written, since stemming is slow.
    words: HashMap<String, Vec<usize>>,
    ids: HashMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    work: usize,
}

impl Terms {
    fn new() -> Self {
        Self { lexicon: Lexicon::new(), words: HashMap::new(), ids: HashMap::new(), postings: Vec::new(), work: 0 }
    }

    /// Returns its length.
    fn add_note(&mut self, note: usize, file_name: &str, entry: &Entry) -> u16 {
        self.work += NOTE_COST;
        let mut length = 0;
        for (text, count) in
            [(&*entry.body, 1), (&entry.title, TITLE_COUNT), (&entry.tags, TITLE_COUNT), (file_name, 1)]
        {
            let text = &text[..text.floor_char_boundary(NOTE_LIMIT)];
            self.work += text.len() + (NON_ASCII_FACTOR - 1) * text.bytes().filter(|byte| !byte.is_ascii()).count();
            words::each_word(text, &mut |word| {
                length += self.add_word(word, Posting { note, count: count + usize::from(length < LEADING_WORDS) });
            });
        }
        length.try_into().unwrap_or(u16::MAX)
    }

    /// Returns how many terms it has.
    fn add_word(&mut self, word: &str, posting: Posting) -> usize {
        let Some(ids) = self.words.get(word) else {
            self.learn(word);
            return self.add_word(word, posting);
        };
        for &id in ids {
            match self.postings[id].last_mut() {
                Some(last) if last.note == posting.note => last.count += posting.count,
                _ => self.postings[id].push(posting),
            }
        }
        ids.len()
    }

    fn learn(&mut self, word: &str) {
        self.work += NEW_WORD_COST;
        let terms = [word].into_iter().chain(words::humps(word)).filter_map(|word| self.lexicon.term(word));
        let ids = terms.map(|term| {
            *self.ids.entry(term.text).or_insert_with(|| {
                self.postings.push(Vec::new());
                self.postings.len() - 1
            })
        });
        self.words.insert(word.into(), ids.collect());
    }
}
