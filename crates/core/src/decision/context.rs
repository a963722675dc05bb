//! Fitting what guests want to tell the model into a budget.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::Report;
use crate::config::Layer;
use crate::text;

const SEPARATOR: &str = "\n\n";

pub struct Piece<'a> {
    guest: &'a str,
    layer: Layer,
    text: String,
    priority: u8,
}

impl<'a> Piece<'a> {
    pub fn new(report: &'a Report, text: String, priority: u8) -> Self {
        Self { guest: &report.guest, layer: report.layer, text, priority }
    }
}

/// The text in its original order, and a message about what was left out. A higher layer is served first, so that a
/// lower one cannot crowd it out; then a higher priority.
pub fn fit(mut pieces: Vec<Piece<'_>>, budget: usize) -> (String, Option<String>) {
    let mut seen = HashSet::new();
    pieces.retain(|piece| seen.insert(piece.text.clone()));
    let mut by_claim: Vec<_> = pieces.iter_mut().collect();
    by_claim.sort_by_key(|piece| (piece.layer, Reverse(piece.priority)));

    let (mut room, mut losers, mut lost) = (budget + SEPARATOR.len(), BTreeSet::new(), 0);
    for piece in by_claim {
        let (wanted, available) = (piece.text.len(), room.saturating_sub(SEPARATOR.len()));
        if wanted > available {
            // A note that could never fit is cut, since its start is worth more than nothing.
            let is_worth_cutting = wanted > budget && available >= budget / 2;
            piece.text = if is_worth_cutting { text::clip(&piece.text, available) } else { String::new() };
            lost += wanted.saturating_sub(piece.text.len());
            losers.insert(piece.guest);
        }
        if !piece.text.is_empty() {
            room = room.saturating_sub(piece.text.len() + SEPARATOR.len());
        }
    }
    let dropped = (!losers.is_empty()).then(|| {
        let losers = text::joined(losers, ", ");
        format!("Dropped {} of context from {losers} to fit the budget of {budget}.", text::counted(lost, "byte"))
    });
    let kept = pieces.into_iter().map(|piece| piece.text).filter(|text| !text.is_empty());
    (text::joined(kept, SEPARATOR), dropped)
}
