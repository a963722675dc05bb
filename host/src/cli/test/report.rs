//! How a case went, in a person's words.

use std::time::Duration;

use crate::cli::check::print_trace;
use crate::cli::output::{indented, say};
use tenter_core::text;
use tenter_devkit::authoring::cases::{Failure, Mismatch, Outcome};

const VALUE_SHOWN: usize = 4 << 10;

pub struct Finished {
    pub name: String,
    pub line: usize,
    pub time: Duration,
    pub outcome: Outcome,
}

impl Finished {
    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Outcome::Passed { .. } => None,
            Outcome::Failed(failure) => Some(failure),
        }
    }

    /// Why a pass may prove less than it seems to.
    pub fn caveat(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Passed { unwoken } if *unwoken == [self.line] => Some("no guest was woken".to_owned()),
            Outcome::Passed { unwoken } if !unwoken.is_empty() => {
                Some(format!("no guest was woken at line {}", text::joined(text::distinct(unwoken), ", ")))
            }
            _ => None,
        }
    }

    pub fn print(&self, file: &str) {
        let Some(failure) = self.failure() else {
            return say!("ok    {}{}", self.name, self.caveat().map(|it| format!(" ({it})")).unwrap_or_default());
        };
        say!("FAIL  {} ({file}:{})", self.name, failure.line);
        say!("{}", comparison(failure));
        for report in &failure.reports {
            let trace = &report.trace;
            if !(trace.output.is_empty() && trace.trail.read.is_empty() && trace.trail.refused.is_empty()) {
                say!("  {}", report.guest);
                print_trace(trace);
            }
        }
    }
}

/// What was expected, beside what happened.
pub fn comparison(Failure { mismatches, said, reports, .. }: &Failure) -> String {
    let row = |key: &str, label: &str, value: &str| {
        format!("  {key:9}{label:10}{}", indented(&text::clip(value, VALUE_SHOWN), 21).trim_start())
    };
    let mut rows = Vec::new();
    for Mismatch { key, expected, actual } in mismatches {
        rows.extend([row(key, "expected", expected), row("", "actual", actual)]);
    }
    rows.extend(said.iter().map(|text| row("", "said", text)));
    if reports.is_empty() {
        rows.push("  No guest wants this event; `tenter inspect` shows the events and tools that one does.".to_owned());
    } else if reports.iter().all(|report| report.trace.slept) {
        rows.push("  Every guest slept, since the call meets none of their interests.".to_owned());
    }
    rows.join("\n")
}
