//! What has been found so far, and its wording.

use tenter_sdk::Verdict;

/// A longer list tells the user nothing more. Counting by rule keeps one rule from crowding out another.
const MAX_PER_RULE: usize = 10;
const MAX_SUBJECT_CHARS: usize = 120;

#[derive(Default)]
pub struct Findings(Vec<Verdict>);

impl Findings {
    pub fn add(&mut self, rule: &str, message: String) {
        let earlier = || self.0.iter().filter(|other| other.rule == rule);
        if earlier().count() < MAX_PER_RULE && earlier().all(|other| other.message != message) {
            self.0.push(Verdict::ask(rule, message));
        }
    }

    pub fn into_verdicts(self) -> Vec<Verdict> {
        self.0
    }
}

pub fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_SUBJECT_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
