//! Fitting reasons, or notices, into a budget.

use std::collections::{BTreeSet, HashSet};

use crate::config::Layer;

/// For what the host adds to a reason afterwards.
const ROOM_FOR_ADDITIONS: usize = 500;
/// Each layer gets its first line if it is this short, whatever the higher ones have to say.
const SHORT_LINE: usize = 400;

/// With the layer that said it.
pub type Line = (Layer, String);

/// Drops repeats, which two instances of one guest produce, and counts what does not fit.
pub fn within_budget(lines: impl IntoIterator<Item = Line>, budget: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    let lines: Vec<_> = lines.into_iter().filter(|(_, text)| seen.insert(text.clone())).collect();
    let (mut fitting, mut used) = (BTreeSet::new(), 0);
    for index in by_claim(&lines) {
        used += lines[index].1.len() + 1;
        if used > budget - ROOM_FOR_ADDITIONS {
            break;
        }
        fitting.insert(index);
    }
    let rest = (fitting.len() < lines.len()).then(|| format!("…and {} more.", lines.len() - fitting.len()));
    fitting.into_iter().map(|index| lines[index].1.clone()).chain(rest).collect()
}

/// The lines' positions, in the order in which they get room. A higher layer is served first, and its guests take
/// turns, so that one with much to say silences no other.
fn by_claim(lines: &[Line]) -> impl Iterator<Item = usize> {
    let (mut claims, mut layers_heard) = (Vec::new(), HashSet::new());
    for by_one_guest in lines.chunk_by(|(_, one), (_, next)| guest_of(one) == guest_of(next)) {
        for (turn, (layer, text)) in by_one_guest.iter().enumerate() {
            let goes_ahead = layers_heard.insert(layer) && text.len() <= SHORT_LINE;
            claims.push((!goes_ahead, layer, turn, claims.len()));
        }
    }
    claims.sort_unstable();
    claims.into_iter().map(|(.., index)| index)
}

/// A line starts with `[GUEST]` or `[GUEST.RULE]`.
fn guest_of(line: &str) -> Option<&str> {
    line.split(['.', ']']).next()
}
