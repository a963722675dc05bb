//! `tenter log --summary`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::cli::output::{self, say};
use tenter_core::text;
use tenter_runtime::audit::Record;

const RULES_SHOWN: usize = 20;

/// Programs read this: keys may be added, and never changed or removed.
#[derive(Serialize)]
struct Summary<'a> {
    decisions: &'a BTreeMap<String, usize>,
    /// Most often first.
    rules: Vec<RuleCount<'a>>,
    /// Slowest first.
    guests: Vec<GuestTimes<'a>>,
}

#[derive(Serialize)]
struct RuleCount<'a> {
    rule: &'a str,
    verdict: &'a str,
    observed: bool,
    count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct GuestTimes<'a> {
    name: &'a str,
    runs: usize,
    failures: usize,
    median_ms: f64,
    max_ms: f64,
}

pub fn print(tally: &Tally, as_json: bool) -> Result<()> {
    let summary = tally.summary();
    if as_json {
        return output::print_json(&summary);
    }
    let counts = summary.decisions.iter().map(|(decision, count)| format!("{count} {decision}"));
    let total = text::counted(summary.decisions.values().sum(), "decision");
    say!("{total}{}{}", if summary.decisions.is_empty() { "" } else { ": " }, text::joined(counts, ", "));
    say!("\nRefused most");
    for RuleCount { rule, verdict, observed, count } in summary.rules.iter().take(RULES_SHOWN) {
        say!("{count:8}  {verdict:5}  {rule}{}", if *observed { "  (observed only)" } else { "" });
    }
    say!("\n{:20} {:>8} {:>9} {:>10} {:>10}", "Guest", "runs", "failures", "median ms", "max ms");
    for GuestTimes { name, runs, failures, median_ms, max_ms } in &summary.guests {
        say!("{name:20} {runs:8} {failures:9} {median_ms:10.2} {max_ms:10.2}");
    }
    Ok(())
}

/// Counts records as they are read, so that the log is never held in memory.
#[derive(Default)]
pub struct Tally {
    decisions: BTreeMap<String, usize>,
    /// By rule, verdict and whether the guest only observed.
    rules: BTreeMap<(String, String, bool), usize>,
    guests: BTreeMap<String, Runs>,
}

#[derive(Default)]
struct Runs {
    /// How many took each number of microseconds, which is as fine as the log is.
    by_micros: BTreeMap<u64, usize>,
    failures: usize,
}

impl Tally {
    pub fn add(&mut self, record: Record) {
        if let Some(decision) = record.decision {
            *self.decisions.entry(decision).or_default() += 1;
        }
        for guest in record.guests {
            if guest.objects() {
                for rule in guest.deciding_rules() {
                    *self.rules.entry((rule, guest.verdict.clone(), guest.observed)).or_default() += 1;
                }
            }
            let runs = self.guests.entry(guest.name).or_default();
            *runs.by_micros.entry((guest.ms * 1000.0).round() as u64).or_default() += 1;
            runs.failures += usize::from(guest.error.is_some());
        }
    }

    fn summary(&self) -> Summary<'_> {
        let mut rules = Vec::new();
        for ((rule, verdict, observed), count) in &self.rules {
            rules.push(RuleCount { rule, verdict, observed: *observed, count: *count });
        }
        rules.sort_by_key(|rule| Reverse(rule.count));
        let mut guests = Vec::from_iter(self.guests.iter().map(|(name, runs)| runs.times(name)));
        guests.sort_by(|a, b| b.median_ms.total_cmp(&a.median_ms));
        Summary { decisions: &self.decisions, rules, guests }
    }
}

impl Runs {
    fn times<'a>(&self, name: &'a str) -> GuestTimes<'a> {
        let runs: usize = self.by_micros.values().sum();
        let in_order = || self.by_micros.iter().flat_map(|(micros, count)| std::iter::repeat_n(*micros, *count));
        let millis = |micros: Option<u64>| micros.unwrap_or_default() as f64 / 1000.0;
        let (median_ms, max_ms) = (millis(in_order().nth(runs / 2)), millis(in_order().next_back()));
        GuestTimes { name, runs, failures: self.failures, median_ms, max_ms }
    }
}
