//! The calls that a rule could apply to. Leaving a condition out only wakes the guest more often, so each one here
//! must follow from the rule.

use tenter_sdk::prelude::*;

use crate::files::from_root;
use crate::lists;
use crate::pattern::{GAP, Pattern};
use crate::rule::{ACCESSES, Rule};

impl Rule {
    pub fn interests(&self) -> Vec<Interest> {
        if self.prompt.is_some() {
            return Vec::new();
        }
        let mut base = Interest::new();
        for (kind, _) in self.target_lists() {
            base = base.target([kind]);
        }
        if self.is_about_files() {
            base = base.access(ACCESSES.into_iter().filter(|access| self.takes_access(access)));
            let globs = lists::wanted(&self.path).flat_map(|it| from_root(it).unwrap_or_else(|| vec![it.into()]));
            base = with_any(base, "path", globs.collect());
        }
        if !self.is_about_commands() {
            return vec![with_any(base, "kind", self.tool_kinds().unwrap_or_default())];
        }
        for (list, subcommand) in [(&self.push_to, "push"), (&self.commit_message, "commit")] {
            base = if list.is_empty() { base } else { base.word([subcommand]) };
        }
        base = with_any(base, "effect", lists::wanted(&self.effect).collect());
        base = with_any(base, "text", lists::wanted(&self.text).collect());
        base = lists::wanted(&self.args).fold(base, |interest, word| interest.word([word]));
        base = lists::wanted(&self.flags).fold(base, |interest, flag| self.with_flag(interest, flag));

        // The patterns of one `program` list differ only in their first word, so they share an interest.
        let mut groups: Vec<(Vec<&str>, &Pattern)> = Vec::new();
        for pattern in &self.patterns().wanted {
            match groups.iter_mut().find(|(_, first)| first.words[1..] == pattern.words[1..]) {
                Some((programs, _)) => programs.push(pattern.program()),
                None => groups.push((vec![pattern.program()], pattern)),
            }
        }
        groups.into_iter().map(|(programs, pattern)| self.with_pattern(base.clone(), programs, pattern)).collect()
    }

    fn with_pattern(&self, mut interest: Interest, programs: Vec<&str>, pattern: &Pattern) -> Interest {
        if programs != ["*"] {
            interest = interest.program(programs);
        }
        for pair in pattern.words.windows(2) {
            match pair[1].as_str() {
                GAP => {}
                "--" => interest = interest.option(["--"]),
                flag if flag.starts_with('-') => interest = self.with_flag(interest, flag),
                // It may be attached to an unknown option, where the host sees no word.
                _ if pair[0].starts_with('-') && (!pair[0].starts_with("--") || !self.same_flags.is_empty()) => {}
                word => interest = interest.word([word]),
            }
        }
        interest
    }

    fn with_flag(&self, interest: Interest, flag: &str) -> Interest {
        let name = flag.split('=').next().unwrap_or(flag);
        let may_be_cluster = name.chars().count() > 2 && !name.starts_with("--");
        if may_be_cluster || !self.same_flags.is_empty() { interest } else { interest.option([name]) }
    }
}

/// An empty list sets no condition.
fn with_any(interest: Interest, kind: &str, values: Vec<impl Into<String>>) -> Interest {
    if values.is_empty() { interest } else { interest.condition(kind, values) }
}
