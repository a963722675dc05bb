//! `tenter log`.

mod follow;
mod otlp;
mod remedies;
mod runs;
mod summary;
mod verify;

use std::collections::VecDeque;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output::{self, indented, one_line, say};
use tenter_core::decision::Ruling;
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_runtime::audit::{Reader, Record, Skipped};
use tenter_runtime::workspace::Workspace;

const USUAL_COUNT: usize = 50;

struct Entry {
    record: Record,
    /// As it was written.
    line: String,
    /// What a later line says became of the call.
    sequel: Option<String>,
}

impl Entry {
    fn new((record, line): (Record, String)) -> Self {
        Self { record, line, sequel: None }
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Otlp,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    /// Show only the last so many [default: 50, or all as JSON or OTLP]
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<usize>,
    /// Go on showing decisions as they are made
    #[arg(long, short, conflicts_with = "summary")]
    follow: bool,
    /// Show what is refused most, and which guest is slow
    #[arg(long)]
    summary: bool,
    /// Check that no line was changed or removed, and exit with 1 if one was
    #[arg(long, conflicts_with_all = ["Filter", "limit", "follow", "summary"])]
    verify: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How to print the lines; otlp is OpenTelemetry's JSON [default: text]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub struct Filter {
    /// Only the last so long, such as 2h or 7d
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    since: Option<Duration>,
    /// pass, allow, ask, deny or block; several with commas
    #[arg(long, value_delimiter = ',')]
    decision: Vec<Ruling>,
    /// Only what this guest did not simply pass, also if it only observes
    #[arg(long)]
    guest: Option<String>,
    #[arg(long)]
    event: Option<String>,
    #[arg(long)]
    session: Option<String>,
    #[arg(long)]
    harness: Option<Harness>,
    /// Only this project and its worktrees
    #[arg(long)]
    here: bool,
}

impl Filter {
    pub fn keeps(&self, record: &Record, workspace: &Workspace) -> bool {
        let age = || record.moment().and_then(|moment| SystemTime::now().duration_since(moment).ok());
        let has_a_say =
            |name: &String| record.guests.iter().any(|guest| guest.name == *name && guest.verdict != "pass");
        self.since.is_none_or(|since| age().is_none_or(|age| age <= since))
            && (self.decision.is_empty() || record.ruling().is_some_and(|ruling| self.decision.contains(&ruling)))
            && self.guest.as_ref().is_none_or(has_a_say)
            && self.event.as_ref().is_none_or(|event| record.event.eq_ignore_ascii_case(event))
            && (self.session.is_none() || self.session == record.session)
            && self.harness.is_none_or(|harness| record.harness.as_deref() == Some(harness.name()))
            && (!self.here || record.belongs_to(&workspace.project.roots))
    }
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    let log = workspace.log();
    let format = args.format.unwrap_or(if args.json { Format::Json } else { Format::Text });
    let is_report = args.summary || args.verify;
    ensure!(format != Format::Otlp || !is_report, "`--format otlp` is for the log's lines; use `--json` for a report");
    if args.verify {
        return verify::main(&log, format == Format::Json);
    }
    let is_listing = format == Format::Text && !args.summary;
    let limit = args.limit.or(is_listing.then_some(USUAL_COUNT));
    let (mut tally, mut is_empty) = (summary::Tally::default(), true);
    let mut take = |entry: Entry| {
        is_empty = false;
        if args.summary { tally.add(entry.record) } else { output::print_raw(&describe(&entry, format)) }
    };
    // Only the last so many have to wait in memory.
    let (mut latest, mut current, mut skipped) = (VecDeque::new(), None, Skipped::default());
    for file in log.files() {
        let mut reader = Reader::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
        while !output::has_failed()
            && let Some(entry) = reader.next_record()?.map(Entry::new)
        {
            let is_shown_above = is_listing && runs::attach(&entry.record, &mut latest);
            match limit {
                _ if entry.record.only_informs() && (is_shown_above || args.summary) => {}
                _ if !args.filter.keeps(&entry.record, &workspace) => {}
                None => take(entry),
                Some(limit) => {
                    latest.push_back(entry);
                    latest.drain(..latest.len().saturating_sub(limit));
                }
            }
        }
        skipped.add(reader.skipped);
        current = if file == log.file(0) { Some(reader) } else { None };
    }
    skipped.warnings().for_each(output::warn);
    latest.into_iter().for_each(take);
    if args.summary {
        summary::print(&tally, format == Format::Json)?;
    } else if is_empty && is_listing && !args.follow {
        say!("Nothing in {} matches.", log.file(0).display());
    }
    if args.follow {
        follow::follow(&log, current, |entry| {
            if args.filter.keeps(&entry.record, &workspace) { Some(describe(entry, format)) } else { None }
        })?;
    }
    output::exit(true)
}

fn describe(entry: &Entry, format: Format) -> String {
    match format {
        Format::Text => in_words(entry),
        Format::Json => entry.line.clone(),
        Format::Otlp => otlp::request(&entry.record, &entry.line),
    }
}

fn in_words(Entry { record, sequel, .. }: &Entry) -> String {
    let (decision, harness) =
        (record.decision.as_deref().unwrap_or("-"), record.harness.as_deref().unwrap_or("person"));
    let heading = format!("{}  {decision:5}  {harness} {}  {}", record.time, record.event, subject(record));
    // What the model was told of the remedies is said to the person below.
    let said =
        record.reason.lines().filter(|line| !(line.starts_with("[tenter]") && line.contains("`tenter approve ")));
    let mut lines = Vec::from_iter(said.map(str::to_owned));
    if !record.paused.is_empty() {
        lines.push(format!("paused: {}", text::joined(text::distinct(&record.paused), ", ")));
    }
    for guest in &record.guests {
        lines.extend(guest.excepted.iter().map(|rule| format!("excepted: {}.{rule}", guest.name)));
    }
    lines.extend(remedies::of(record));
    lines.extend(record.approved.then(|| "let through by `tenter approve`".to_owned()));
    lines.extend(sequel.clone().or_else(|| runs::remark(record)));
    text::printable(format!("{}\n{}", heading.trim_end(), indented(&lines.join("\n"), 4)).trim_end())
}

/// The tool and what it was given, or the action and its command, in one line.
pub fn subject(record: &Record) -> String {
    if let Some(action) = &record.action {
        return one_line(&format!("{} at {}: {}", action.name, action.at, text::clip(&action.run, 200)));
    }
    let Some(tool) = &record.tool else { return one_line(record.source.as_deref().unwrap_or_default()) };
    one_line(&format!("{tool}: {}", text::clip(main_text(record).unwrap_or_default(), 200)))
}

/// All that the log has of a call, for a person who is to approve it.
pub fn whole_subject(record: &Record) -> String {
    let input = record.input.clone().unwrap_or_default();
    let whole = input["command"].as_str().map_or_else(|| input.to_string(), str::to_owned);
    format!("{}: {whole}{}", record.tool.as_deref().unwrap_or_default(), if record.truncated { " …" } else { "" })
}

fn main_text(record: &Record) -> Option<&str> {
    let input = record.input.as_ref()?;
    ["command", "file_path", "path"].into_iter().find_map(|key| input[key].as_str()).or(first_text(input))
}

/// One at the top comes before one in a list, as of a tool that takes several commands.
fn first_text(input: &Value) -> Option<&str> {
    match input {
        Value::Object(fields) => {
            fields.values().find_map(Value::as_str).or_else(|| fields.values().find_map(first_text))
        }
        Value::Array(items) => items.iter().find_map(first_text),
        other => other.as_str(),
    }
}
