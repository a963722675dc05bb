//! Writes that look as if they replace a file, and lose nothing of it.

use std::collections::BTreeSet;

use super::session::Session;
use super::syntax::{Call, Expression, Statement};
use crate::shell::absence::FileTest;
use crate::{Access, Writing, place};

/// How far back a write looks for the read that its text comes from.
const MAX_LOOKBACK: usize = 256;

impl Session<'_, '_> {
    /// A file that is written with text which was read from it is edited, as in `(gc a) -replace … | Set-Content a`.
    /// The read must have ended, since `gc a > a` empties the file first.
    pub fn note_rewrites(&mut self, first: usize) {
        let facts = &mut self.walker.facts;
        let (earlier, written) = facts.touches.split_at_mut(first);
        for touch in written.iter_mut().filter(|touch| touch.writing == Writing::Replaces && touch.source.is_none()) {
            let reads =
                earlier.iter().rev().take(MAX_LOOKBACK).filter(|it| it.access == Access::Read && it.path == touch.path);
            let readers =
                BTreeSet::from_iter(reads.filter_map(|read| read.command).filter(|it| !self.readers.contains(it)));
            let (mut seen, mut pending) =
                (BTreeSet::new(), Vec::from_iter(touch.command.filter(|_| !readers.is_empty())));
            while let Some(index) = pending.pop().filter(|_| seen.len() < MAX_LOOKBACK) {
                pending.extend(facts.commands[index as usize].fed_by.iter().filter(|feeder| seen.insert(**feeder)));
            }
            if !readers.is_disjoint(&seen) {
                touch.writing = Writing::Edits;
            }
        }
    }

    /// For a condition that has just been followed, from the command at `first` on.
    pub fn file_test(&self, condition: &Statement, first: usize) -> Option<FileTest> {
        let (is_negated, test) = match condition.expression() {
            Some(Expression::Unary(operator, operand)) if operator == "-not" || operator == "!" => match &**operand {
                Expression::Group(inside, _) => (true, inside.first()?),
                _ => return None,
            },
            _ => (false, condition),
        };
        let is_command = matches!(test, Statement::Pipeline(stages) if matches!(&stages[..], [it] if matches!(it.call, Call::Command { .. })));
        let command =
            self.walker.facts.commands[first..].last().filter(|it| is_command && it.argv[0].text == "Test-Path")?;
        Some(FileTest::new(
            command.cwd.as_ref()?,
            &command.argv.last().filter(|it| place::is_plain(it))?.text,
            !is_negated,
        ))
    }
}
