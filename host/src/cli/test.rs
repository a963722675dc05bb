//! `tenter test`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::check::print_trace;
use super::output::{self, indented, say, warn};
use tenter_core::guest::{Artifact, Source};
use tenter_core::places::Folders;
use tenter_core::project::CONFIG;
use tenter_core::{paths, text};
use tenter_devkit::authoring::cases::{self, Failure, Mismatch, Subject, Suite};
use tenter_runtime::workspace::Workspace;

const VALUE_SHOWN: usize = 4 << 10;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every case passes, 1 if one fails, 2 for bad usage or a faulty file.")]
pub struct Args {
    /// A guest's folder, a project's folder or a file of cases [default: this folder]
    path: Option<PathBuf>,
    /// Test this component, or std:NAME, alone
    #[arg(long, value_name = "FILE")]
    guest: Option<String>,
    /// Run only the cases whose name contains this
    #[arg(long, short, value_name = "TEXT")]
    filter: Option<String>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let cwd = std::env::current_dir().context("cannot tell the working directory")?;
    let path = paths::tidy(&cwd.join(args.path.clone().unwrap_or_default()));
    ensure!(path.exists(), "there is no {}", path.display());
    let mut real = Workspace::open(None, path.ancestors().find(|it| it.is_dir()).unwrap_or(&cwd), folders)?;
    if !path.is_dir() && !real.project.config_file(CONFIG).exists() {
        real = Workspace::here(folders)?;
    }
    let guest = args.guest.as_ref().map(|guest| Source::parse(guest, &cwd)).transpose()?;
    let Suite { file, subject, newer_source } = Suite::find(&path, guest, &cwd, &real)?;
    let shown = |path: &Path| path.strip_prefix(&cwd).unwrap_or(path).display().to_string();

    let filter = args.filter.as_deref().unwrap_or_default().to_lowercase();
    let chosen: Vec<_> = file.cases.iter().filter(|case| case.name.to_lowercase().contains(&filter)).collect();
    ensure!(!chosen.is_empty(), "no case in {} has `{filter}` in its name", shown(&file.path));
    match &subject {
        Subject::Guest(source) => {
            Artifact::find(source, None, &real.cache)?;
            say!("Testing {}", shown(source.to_string().as_ref()));
        }
        Subject::Project(config) if config.path.exists() => say!("Testing {}", shown(&config.path)),
        Subject::Project(_) => say!("Testing the default guards"),
    }
    if matches!(subject, Subject::Project(_)) {
        super::describe::unrun(&real.config.actions).iter().for_each(|line| say!("{line}"));
    }
    let mut failed = 0;
    for case in &chosen {
        let failure = cases::run(&file, case, &subject, &real);
        match failure.with_context(|| format!("{}:{}", shown(&file.path), case.line))? {
            None => say!("ok    {}", case.name),
            Some(failure) => {
                say!("FAIL  {} ({}:{})", case.name, shown(&file.path), failure.line);
                print_failure(&failure);
                failed += 1;
            }
        }
    }
    say!("{} passed, {failed} failed", chosen.len() - failed);
    if let Some(source) = newer_source {
        warn(format!("warning: the component is older than {}; run `tenter build`", shown(&source)));
    }
    output::exit(failed == 0)
}

fn print_failure(Failure { mismatches, said, reports, .. }: &Failure) {
    let row = |key: &str, label: &str, value: &str| {
        say!("  {key:9}{label:10}{}", indented(&text::clip(value, VALUE_SHOWN), 21).trim_start());
    };
    for Mismatch { key, expected, actual } in mismatches {
        row(key, "expected", expected);
        row("", "actual", actual);
    }
    said.iter().for_each(|text| row("", "said", text));
    if reports.is_empty() {
        say!("  No guest wants this event; `tenter inspect` shows the events and tools that one does.");
    }
    for report in reports {
        let trace = &report.trace;
        if !(trace.output.is_empty() && trace.trail.read.is_empty() && trace.trail.refused.is_empty()) {
            say!("  {}", report.guest);
            print_trace(trace);
        }
    }
}
