//! `tenter replay`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;

use super::edit::Scope;
use super::log::{Filter, subject};
use super::output::{self, say};
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_runtime::audit::{self, Record};
use tenter_runtime::replay::{Apart, Change, Comparison, History, Replay};

const PROGRESS_STEP: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Audit logs, Claude Code transcripts, Codex rollouts, or folders of them [default: this project's audit log]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// A file to try in place of the project's, as if trusted [default: the current configuration]
    #[arg(long, value_name = "CANDIDATE")]
    config: Option<PathBuf>,
    /// The layer whose place the candidate takes
    #[arg(long, value_enum, default_value = "project", requires = "config")]
    scope: Scope,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

/// Programs read this: keys may be added, and never changed or removed.
#[derive(Default, Serialize)]
struct Findings<'a> {
    events: usize,
    changed: usize,
    unchanged: usize,
    apart: BTreeMap<Apart, usize>,
    /// Most often first.
    rules: Vec<RuleCount>,
    changes: Vec<ChangedCall<'a>>,
}

#[derive(Serialize)]
struct RuleCount {
    rule: String,
    old: &'static str,
    new: &'static str,
    count: usize,
}

#[derive(Serialize)]
struct ChangedCall<'a> {
    time: &'a str,
    harness: Option<&'a str>,
    session: Option<&'a str>,
    call: String,
    #[serde(flatten)]
    change: Change,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let replay = Replay::new(args.config.as_deref().map(|path| (args.scope.layer(), path)), folders)?;
    let (workspace, mut history) = (&replay.tried, History::default());
    for path in &args.paths {
        history.add(path, &workspace.project.root)?;
    }
    if args.paths.is_empty() {
        for file in workspace.log().files() {
            history.add_file(&file, &workspace.project.root).with_context(|| file.display().to_string())?;
        }
        history.records.retain(|record| record.belongs_to(&workspace.project.roots));
    }
    history.records.retain(|record| args.filter.keeps(record, workspace));
    history.skipped.warnings().for_each(output::warn);
    super::describe::unrun(&workspace.config.actions).iter().for_each(output::warn);
    let total = history.records.len();
    let comparisons = replay.run(&history.records, |done| {
        if done % PROGRESS_STEP == 0 || done == total {
            output::warn(format!("Replayed {done} of {}.", text::counted(total, "event")));
        }
    })?;
    let findings = tally(&history.records, comparisons);
    if args.json {
        output::print_json(&findings)?;
    } else {
        show(&findings);
    }
    output::exit(true)
}

fn tally(records: &[Record], comparisons: Vec<Comparison>) -> Findings<'_> {
    let (mut findings, mut rules) = (Findings { events: records.len(), ..Findings::default() }, BTreeMap::new());
    for (record, comparison) in records.iter().zip(comparisons) {
        match comparison {
            Comparison::Unchanged => findings.unchanged += 1,
            Comparison::Apart(why) => *findings.apart.entry(why).or_default() += 1,
            Comparison::Changed(change) => {
                for rule in &change.rules {
                    *rules.entry((rule.clone(), change.old, change.new)).or_default() += 1;
                }
                // A transcript holds credentials as they were typed.
                let change = Change { reason: audit::redact(&change.reason), ..change };
                let (harness, session) = (record.harness.as_deref(), record.session.as_deref());
                let call = audit::redact(&subject(record));
                findings.changes.push(ChangedCall { time: &record.time, harness, session, call, change });
            }
        }
    }
    findings.changed = findings.changes.len();
    findings.rules = rules.into_iter().map(|((rule, old, new), count)| RuleCount { rule, old, new, count }).collect();
    findings.rules.sort_by_key(|rule| Reverse(rule.count));
    findings
}

fn show(Findings { events, changed, unchanged, apart, rules, changes }: &Findings) {
    for ChangedCall { time, call, change: Change { old, new, rules, .. }, .. } in changes {
        say!("{time}  {old} → {new}  [{}]  {call}", rules.join(", "));
    }
    if !rules.is_empty() {
        say!("\nBy rule");
    }
    for RuleCount { rule, old, new, count } in rules {
        say!("{count:8}  {old} → {new}  {rule}");
    }
    let events = text::counted(*events, "event");
    say!("{}{events}: {changed} would change, {unchanged} would not.", if *changed > 0 { "\n" } else { "" });
    if !apart.is_empty() {
        say!("Not counted as changed or unchanged");
    }
    for (why, count) in apart {
        say!("{count:8}  {why}: {}", explain(*why));
    }
}

fn explain(why: Apart) -> &'static str {
    match why {
        Apart::Adapted => "the same ask or rewrite, which the harness got as a deny or an approved pass",
        Apart::Paused => "differs only by a guest that was paused then",
        Apart::Observed => "only a guest that observes objects",
        Apart::Truncated => "the log holds only part of the input",
        Apart::Redacted => "differs, but perhaps only because a credential was taken out",
        Apart::Action => "an action had a say, and a replay runs none",
        Apart::Incomplete => "too little is recorded, as for prompts, stops and tools' results",
    }
}
