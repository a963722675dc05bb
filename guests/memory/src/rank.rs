//! Which notes a prompt is about. BM25 orders them, but its scores grow with the collection and cannot say that
//! nothing fits. So relevance is judged apart, by each term's rarity on a scale from 0 to 1 at any size.

use crate::index::{Index, Posting};
use crate::words::Term;

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Imagined notes without the term: among three notes on one subject, its name must still count.
const UNSEEN_NOTES: f32 = 20.0;
const WEAK_WEIGHT: f32 = 0.3;
/// A note must score this share of the best one's score.
const SHARE_OF_BEST: f32 = 0.5;

/// What one note shares with the prompt. Weak terms count only in the score.
#[derive(Clone, Default)]
struct Match {
    score: f32,
    terms: u16,
    /// The sum of the terms' rarities.
    evidence: f32,
    /// A rare term is in its title, among its first words, or repeated.
    is_subject: bool,
    /// A rare term is written as a name in the prompt.
    is_named: bool,
}

impl Match {
    /// `asked` is the evidence of a note that would have every term.
    fn is_relevant(&self, asked: f32, length: u16) -> bool {
        let share = self.evidence / asked;
        match self.terms {
            _ if self.evidence < 0.25 => false,
            _ if share >= 0.45 => true,
            _ if (self.is_subject && share >= 0.2) || (self.is_named && share >= 0.1) => true,
            0 | 1 => false,
            // A long prompt shares a few words with many notes by chance.
            _ => {
                self.evidence >= (asked * 0.3).min((asked / 2.0).sqrt()).max(0.7)
                    || (self.evidence >= 1.5 && self.terms >= length / 4)
            }
        }
    }
}

/// The numbers of the relevant notes, best first; of two equals, the later.
pub fn best(index: &Index, query: &[Term], most: usize) -> Vec<usize> {
    let (matches, asked) = compare(index, query);
    let ranked = in_order(&matches, |note, found| found.is_relevant(asked, index.lengths[note]));
    let floor = ranked.first().map_or(0.0, |(score, _)| score * SHARE_OF_BEST);
    ranked.into_iter().take(most).filter(|&(score, _)| score >= floor).map(|(_, note)| note).collect()
}

/// Every note that has one of the terms, in the same order. Whoever searches would rather see a poor match than none.
pub fn all(index: &Index, query: &[Term]) -> Vec<usize> {
    let is_weak = query.iter().all(|term| term.is_weak);
    let ranked = in_order(&compare(index, query).0, |_, found| found.terms > 0 || (is_weak && found.score > 0.0));
    ranked.into_iter().map(|(_, note)| note).collect()
}

/// What each note shares with the query, and the evidence of one that would have every term.
fn compare(index: &Index, query: &[Term]) -> (Vec<Match>, f32) {
    let notes = index.lengths.len() as f32;
    let usual_length = (index.lengths.iter().map(|&length| f32::from(length)).sum::<f32>() / notes).max(1.0);
    let idf = |holders: usize| ((notes + UNSEEN_NOTES + 1.0) / (holders.max(1) as f32 + 0.5)).ln();
    let (mut matches, mut asked) = (vec![Match::default(); index.lengths.len()], 0.0);
    for term in query {
        let postings = Index::postings(&term.text);
        let rarity = idf(postings.len()) / idf(1);
        if !term.is_weak {
            // A pair that no note has is as likely the seam between two words as a word.
            asked += if term.is_pair && postings.is_empty() { 0.4 } else { rarity };
        }
        for Posting { note, count } in postings {
            let found = &mut matches[note];
            let damping = K1 * (1.0 - B + B * f32::from(index.lengths[note]) / usual_length);
            let score = rarity * count as f32 * (K1 + 1.0) / (count as f32 + damping);
            found.score += if term.is_weak { score * WEAK_WEIGHT } else { score };
            if !term.is_weak {
                found.terms += 1;
                found.evidence += rarity;
                found.is_subject |= rarity >= 0.5 && count > 1;
                found.is_named |= rarity >= 0.5 && term.is_name;
            }
        }
    }
    (matches, asked)
}

fn in_order(matches: &[Match], counts: impl Fn(usize, &Match) -> bool) -> Vec<(f32, usize)> {
    let counted = matches.iter().enumerate().filter(|&(note, found)| counts(note, found));
    let mut ranked = Vec::from_iter(counted.map(|(note, found)| (found.score, note)));
    ranked.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
    ranked
}
