//! `tenter check`.

mod json;
mod plain;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{hook, output};
pub use plain::print_trace;
use tenter_core::decision::{Decision, Receiver, Report, Ruling, Summary};
use tenter_core::places::Folders;
use tenter_harness::{Call, Decoded, Hints};
use tenter_loss::Loss;
use tenter_runtime::actions;
use tenter_runtime::pipeline::{Pipeline, Round};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 for pass or allow, 1 for ask, deny or block, 2 for bad usage.")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The shell that would run the command, such as pwsh or cmd [default: bash or zsh]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["read", "write", "payload"])]
    shell: Option<String>,
    /// Call every guest, whatever its interests say
    #[arg(long)]
    wake_all: bool,
    /// Have the guests say how they came to their answers, such as which condition of each rule failed
    #[arg(long)]
    explain: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Subject {
    /// A shell command, in quotes. It is never run
    command: Option<String>,
    /// A file that the agent reads
    #[arg(long, value_name = "PATH")]
    read: Option<String>,
    /// A file that the agent writes
    #[arg(long, value_name = "PATH")]
    write: Option<String>,
    /// A file with a harness's payload, or - for standard input
    #[arg(long, value_name = "FILE")]
    payload: Option<PathBuf>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let (decision, round, actions) = match decode(&args.subject)? {
        Decoded::Ignored => (Decision::pass(), None, Vec::new()),
        Decoded::Unreadable(reply_to, cause) => (Decision::host_fault(reply_to.event, &cause), None, Vec::new()),
        Decoded::Event(reply_to, mut event) => {
            if let Some((tool, shell)) = event.tool.as_mut().zip(args.shell.as_ref()) {
                tool.action.run_by(shell);
            }
            let project_dir = args.subject.payload.as_ref().and_then(|_| reply_to.project_dir());
            let workspace = Workspace::open(project_dir.as_deref(), &event.cwd, folders)?;
            let mut pipeline = Pipeline::new(workspace);
            event.details.extend(args.explain.then(|| ("explain", "yes".to_owned())));
            if args.wake_all || args.explain {
                pipeline.wake_all();
            }
            let judgement = pipeline.rehearse(*event, &Receiver::PERSON);
            let mut actions = Vec::from_iter(judgement.called_for().cloned());
            if !judgement.decision.ruling.refuses() {
                actions.extend(actions::due_afterwards(&judgement.round.event_context));
            }
            (judgement.decision, Some(judgement.round), actions)
        }
    };
    if args.json {
        output::print_json(&json::document(&decision, round.as_ref(), &actions))?;
    } else {
        plain::print(&decision, round.as_ref(), &actions);
    }
    output::exit(decision.ruling < Ruling::Ask)
}

fn decode(subject: &Subject) -> Result<Decoded> {
    let call = match subject {
        Subject { payload: Some(file), .. } if file == Path::new("-") => {
            return hook::read_payload(std::io::stdin().lock(), Hints::default());
        }
        Subject { payload: Some(file), .. } => {
            let opened = std::fs::File::open(file).map_err(anyhow::Error::from);
            let decoded = opened.and_then(|opened| hook::read_payload(opened, Hints::default()));
            return decoded.with_context(|| format!("cannot read {}", file.display()));
        }
        Subject { read: Some(path), .. } => Call::Read(path),
        Subject { write: Some(path), .. } => Call::Write { path, content: None },
        Subject { command, .. } => Call::Shell(command.as_deref().unwrap_or_default()),
    };
    Ok(call.decode())
}

/// It is shown even if no guest asked for it.
fn loss(round: &Round) -> &Loss {
    round.event_context.loss(Instant::now() + Duration::from_secs(60))
}

/// Every guest that has something to show.
fn reports(round: &Round) -> impl Iterator<Item = &Report> {
    round.reports.iter().chain(&round.dormant_failures)
}
