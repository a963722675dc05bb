//! `tenter test`.

mod junit;
mod report;
mod watch;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::downloaded::Downloaded;
use super::output::{self, say, warn};
use report::Finished;
use tenter_core::guest::{Artifact, Source};
use tenter_core::paths;
use tenter_core::places::Folders;
use tenter_core::project::CONFIG;
use tenter_devkit::authoring::cases::{self, Subject, Suite};
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every case passes, 1 if one fails, 2 for bad usage or a faulty file.")]
pub struct Args {
    /// A guest's folder, a project's folder or a file of cases [default: this folder]
    path: Option<PathBuf>,
    /// Test this component, std:NAME, oci://… or https://… alone
    #[arg(long, value_name = "FILE")]
    guest: Option<String>,
    /// Run only the cases whose name contains this
    #[arg(long, short, value_name = "TEXT")]
    filter: Option<String>,
    /// Run again after every change, and build the guest first if its source has changed
    #[arg(long, short)]
    watch: bool,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// What stays the same from one run to the next.
struct Request<'a> {
    folders: &'a Folders,
    cwd: PathBuf,
    path: PathBuf,
    guest: Option<Downloaded>,
    filter: String,
    junit: Option<PathBuf>,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let cwd = std::env::current_dir().context("cannot tell the working directory")?;
    let absolute = |path: &Path| paths::tidy(&cwd.join(path));
    let mut request = Request {
        folders,
        path: absolute(&args.path.clone().unwrap_or_default()),
        guest: None,
        filter: args.filter.as_deref().unwrap_or_default().to_lowercase(),
        junit: args.junit.as_deref().map(absolute),
        cwd,
    };
    request.locate(args.guest.as_deref()).map_err(|fault| request.note_fault(fault))?;
    if args.watch { watch::main(&request) } else { output::exit(request.run()?) }
}

impl Request<'_> {
    fn locate(&mut self, guest: Option<&str>) -> Result<()> {
        ensure!(self.path.exists(), "there is no {}", self.path.display());
        if let Some(guest) = guest {
            self.guest = Some(Downloaded::of(Source::parse(guest, &self.cwd)?, &self.workspace()?)?);
        }
        Ok(())
    }

    fn workspace(&self) -> Result<Workspace> {
        let around = self.path.ancestors().find(|it| it.is_dir()).unwrap_or(&self.cwd);
        let real = Workspace::open(None, around, self.folders)?;
        if !self.path.is_dir() && !real.project.config_file(CONFIG).exists() {
            return Workspace::here(self.folders);
        }
        Ok(real)
    }

    fn source(&self) -> Option<&Source> {
        self.guest.as_ref().map(|guest| &guest.local)
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.cwd).unwrap_or(path).display().to_string()
    }

    /// Whether every case passed.
    fn run(&self) -> Result<bool> {
        let (file, finished) = self.run_cases().map_err(|fault| self.note_fault(fault))?;
        if let Some(path) = &self.junit {
            junit::write(path, &file, &finished)?;
        }
        Ok(finished.iter().all(|case| case.failure().is_none()))
    }

    /// An earlier run's report must not be taken for this one's.
    fn note_fault(&self, fault: anyhow::Error) -> anyhow::Error {
        if let Some(Err(error)) = self.junit.as_ref().map(|path| junit::write_fault(path, &format!("{fault:#}"))) {
            warn(format!("error: {error:#}"));
        }
        fault
    }

    /// Gives the name of the cases' file too.
    fn run_cases(&self) -> Result<(String, Vec<Finished>)> {
        let real = self.workspace()?;
        let Suite { file, subject, newer_source } = Suite::find(&self.path, self.source().cloned(), &self.cwd, &real)?;
        let (name, filter) = (self.shown(&file.path), &self.filter);
        let chosen: Vec<_> = file.cases.iter().filter(|case| case.name.to_lowercase().contains(filter)).collect();
        ensure!(!chosen.is_empty(), "no case in {name} has `{filter}` in its name");
        self.announce(&subject, &real)?;

        let mut finished = Vec::new();
        for case in chosen {
            let started = Instant::now();
            let outcome = cases::run(&file, case, &subject, &real).with_context(|| format!("{name}:{}", case.line))?;
            let done = Finished { name: case.name.clone(), line: case.line, time: started.elapsed(), outcome };
            done.print(&name);
            finished.push(done);
        }
        let failed = finished.iter().filter_map(Finished::failure).count();
        say!("{} passed, {failed} failed", finished.len() - failed);
        if let Some(source) = newer_source {
            warn(format!("warning: the component is older than {}; run `tenter build`", self.shown(&source)));
        }
        Ok((name, finished))
    }

    fn announce(&self, subject: &Subject, real: &Workspace) -> Result<()> {
        match subject {
            Subject::Guest(source) => {
                Artifact::find(source, None, &real.cache)?;
                let named = self.guest.as_ref().map_or(source, |guest| &guest.named);
                say!("Testing {}", self.shown(named.to_string().as_ref()));
            }
            Subject::Project { own, managed } => {
                let what = if own.path.exists() { self.shown(&own.path) } else { "the default guards".to_owned() };
                let above = managed.first().map(|file| format!(", under {}", self.shown(&file.path)));
                say!("Testing {what}{}", above.unwrap_or_default());
                super::describe::unrun(&real.config.actions).iter().for_each(|line| say!("{line}"));
            }
        }
        Ok(())
    }
}
