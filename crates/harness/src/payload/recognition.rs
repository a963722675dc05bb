//! Which harness sent a payload.

use serde_json::Value;

use super::fields::Fields;
use crate::Harness;

/// The one that is `named`; failing that, by the payload's marks; failing that, by the name of its event.
pub fn sender(payload: &Value, named: Option<Harness>) -> Harness {
    let all = Harness::ALL.iter().copied();
    // A harness that runs another's hooks comes under that one's name.
    let may_borrow = |harness: &Harness| {
        harness.borrowed().is_some_and(|borrowed| named.is_none_or(|named| named == borrowed.lender.harness))
    };
    if let Some(harness) = best_marked(all.clone().filter(may_borrow), payload).or(named) {
        return harness;
    }
    let native = payload.first_text(&["hook_event_name"]);
    let knows = |harness: &Harness| native.is_some_and(|native| harness.event_named(native).is_some());
    let by_marks = best_marked(all.clone().filter(|harness| harness.borrowed().is_none()), payload);
    let by_event = all.filter(|harness| harness.protocol().is_known_by_events).find(knows);
    // A mark that another harness has newly taken up must not make its events unknown.
    by_marks.filter(knows).or(by_event).or(by_marks).unwrap_or(Harness::ASSUMED)
}

fn best_marked(candidates: impl Iterator<Item = Harness>, payload: &Value) -> Option<Harness> {
    let with_marks = candidates.filter_map(|harness| Some((harness, harness.protocol().marks.as_ref()?)));
    let marked = with_marks.filter(|(_, marks)| (marks.are_on)(payload));
    marked.max_by_key(|(_, marks)| marks.weight).map(|(harness, _)| harness)
}
