//! Test cases for a guest or for a project's configuration, run in the real sandbox.

mod action;
mod expectation;
mod file;
mod scratch;
mod subject;
mod suite;

use anyhow::Result;

use expectation::Actual;
pub use expectation::Mismatch;
pub use file::{Case, CaseFile};
use scratch::Scratch;
pub use subject::Subject;
pub use suite::Suite;
use tenter_core::decision::{Receiver, Report};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

/// The first step of a case that did not go as expected.
pub struct Failure {
    pub line: usize,
    pub mismatches: Vec<Mismatch>,
    /// All that the guests said, for context.
    pub said: Vec<String>,
    pub reports: Vec<Report>,
}

/// Runs a case in a project and a state of its own. Of `real`, only the cache of compiled code is used.
pub fn run(file: &CaseFile, case: &Case, subject: &Subject, real: &Workspace) -> Result<Option<Failure>> {
    let scratch = Scratch::new(&real.places.cache)?;
    if let Subject::Project(_) = subject {
        scratch.copy(&real.project.root, ".tenter")?;
    }
    for path in file.copy.iter().chain(&case.copy) {
        scratch.copy_required(subject.folder(file, real), path)?;
    }
    scratch.write(&file.files)?;

    let mut settings = file.settings.clone();
    subject.lay_over(&mut settings, &case.settings);
    let workspace = |config| scratch.workspace(config, &real.cache);
    let config = subject.config(&settings, &mut Pipeline::new(workspace(Default::default())))?;
    let mut pipeline = Pipeline::new(workspace(config));
    // Compiling takes none of an event's time, and a guest that is of no use fails even a case that it would sit out.
    let guests = pipeline.workspace.config.guests.clone();
    let unusable: Vec<_> =
        guests.iter().filter_map(|guest| Some((guest.name.clone(), pipeline.prepare(guest).err()?))).collect();

    scratch.arrange(case)?;
    for step in case.steps() {
        scratch.arrange(step)?;
        let event = action::event(step, &scratch.root, file.folder())?;
        pipeline.only = subject.addressee(step, &pipeline.workspace.config)?;
        let judgement = pipeline.perform(event, &Receiver::PERSON);
        let actual = Actual::of(&judgement, &unusable);
        let mismatches = actual.compare(step);
        if !mismatches.is_empty() {
            let reports = judgement.round.reports.into_iter().chain(judgement.round.dormant_failures).collect();
            return Ok(Some(Failure { line: step.line, mismatches, said: actual.said, reports }));
        }
    }
    Ok(None)
}
