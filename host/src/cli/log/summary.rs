//! `tenter log --summary`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::audit::Record;
use crate::cli::output::{self, say};
use crate::text;

const RULES_SHOWN: usize = 20;

/// Programs read this: keys may be added, and never changed or removed.
#[derive(Serialize)]
struct Summary<'a> {
    decisions: BTreeMap<&'a str, usize>,
    /// Most often first.
    rules: Vec<RuleCount<'a>>,
    /// Slowest first.
    guests: Vec<GuestTimes<'a>>,
}

#[derive(Serialize)]
struct RuleCount<'a> {
    rule: String,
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

pub fn print<'a>(records: impl Iterator<Item = &'a Record>, as_json: bool) -> Result<()> {
    let summary = summarise(records);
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

fn summarise<'a>(records: impl Iterator<Item = &'a Record>) -> Summary<'a> {
    let (mut decisions, mut rules) = (BTreeMap::new(), BTreeMap::new());
    let mut times: BTreeMap<&str, (Vec<f64>, usize)> = BTreeMap::new();
    for record in records {
        if let Some(decision) = &record.decision {
            *decisions.entry(decision.as_str()).or_default() += 1;
        }
        for guest in &record.guests {
            let (millis, failures) = times.entry(&guest.name).or_default();
            millis.push(guest.ms);
            *failures += usize::from(guest.error.is_some());
            for rule in guest.deciding_rules().filter(|_| guest.objects()) {
                *rules.entry((rule, guest.verdict.as_str(), guest.observed)).or_default() += 1;
            }
        }
    }
    let mut rules: Vec<_> = rules
        .into_iter()
        .map(|((rule, verdict, observed), count)| RuleCount { rule, verdict, observed, count })
        .collect();
    rules.sort_by_key(|rule| Reverse(rule.count));
    let guests = times.into_iter().map(|(name, (mut millis, failures))| {
        millis.sort_by(f64::total_cmp);
        GuestTimes {
            name,
            runs: millis.len(),
            failures,
            median_ms: millis[millis.len() / 2],
            max_ms: millis[millis.len() - 1],
        }
    });
    let mut guests: Vec<_> = guests.collect();
    guests.sort_by(|a, b| b.median_ms.total_cmp(&a.median_ms));
    Summary { decisions, rules, guests }
}
