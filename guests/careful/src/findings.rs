//! What has been found so far, and its wording.

use rule_language::BuiltIn;
use tenter_sdk::Verdict;

use crate::judges::Judge;

type Rule = BuiltIn<Judge>;

/// A longer list tells the user nothing more. Counting by rule keeps one rule from crowding out another.
const MAX_PER_RULE: usize = 10;
const MAX_SUBJECT_CHARS: usize = 120;

#[derive(Default)]
pub struct Findings(Vec<(&'static Rule, String)>);

impl Findings {
    /// `subject` starts the sentence that the rule's message completes.
    pub fn add(&mut self, rule: &'static Rule, subject: String) {
        let earlier = || self.0.iter().filter(|(other, _)| other.name == rule.name);
        if earlier().count() < MAX_PER_RULE && earlier().all(|(_, other)| *other != subject) {
            self.0.push((rule, subject));
        }
    }

    pub fn into_verdicts(self) -> Vec<Verdict> {
        let ask = |(rule, subject): (&Rule, String)| Verdict::ask(rule.name, format!("{subject} {}", rule.message));
        self.0.into_iter().map(ask).collect()
    }
}

pub fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_SUBJECT_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
