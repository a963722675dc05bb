//! Test cases for a guest or for a project's configuration, run in the real sandbox.

mod action;
mod expectation;
mod file;
mod inputs;
mod repository;
mod scratch;
mod session;
mod subject;
mod suite;
mod supplied;

use anyhow::Result;

use expectation::Actual;
pub use expectation::Mismatch;
pub use file::{Case, CaseFile};
pub use inputs::Inputs;
use scratch::Scratch;
pub use subject::Subject;
pub use suite::Suite;
use tenter_core::decision::{Receiver, Report, Ruling};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

pub enum Outcome {
    /// With the line of each step whose expectation held though no guest was woken.
    Passed {
        unwoken: Vec<usize>,
    },
    Failed(Failure),
}

/// The first step of a case that did not go as expected.
pub struct Failure {
    pub line: usize,
    pub mismatches: Vec<Mismatch>,
    /// All that the guests said, for context.
    pub said: Vec<String>,
    pub reports: Vec<Report>,
}

/// Runs a case in a project and a state of its own. Of `real`, only the cache of compiled code is used.
pub fn run(file: &CaseFile, case: &Case, subject: &Subject, real: &Workspace) -> Result<Outcome> {
    let scratch = Scratch::new(&real.places.cache)?;
    if let Subject::Project { .. } = subject {
        scratch.copy(&real.project.root, ".tenter")?;
    }
    for path in file.copy.iter().chain(&case.copy) {
        scratch.copy_required(subject.folder(file, real), path)?;
    }
    let git = case.git.as_ref().or(file.git.as_ref());
    if let Some(git) = git {
        git.make(&scratch, case.branch.as_deref(), &real.project.repositories)?;
        scratch.write_older(&file.files)?;
    } else {
        scratch.write(&file.files)?;
    }
    let arrange = |step: &Case| if git.is_some() { scratch.write_older(&step.files) } else { scratch.arrange(step) };

    let mut settings = file.settings.clone();
    subject.lay_over(&mut settings, &case.settings);
    let workspace = |config| scratch.workspace(config, &real.cache);
    let config = subject.config(&settings, &mut Pipeline::new(workspace(Default::default())))?;
    let mut pipeline = Pipeline::new(workspace(config));
    // Compiling takes none of an event's time, and a guest that is of no use fails even a case that it would sit out.
    let (mut unusable, mut manifests) = (Vec::new(), Vec::new());
    for guest in pipeline.workspace.config.guests.clone() {
        match pipeline.prepare(&guest) {
            Ok(prepared) => manifests.push((guest.name, prepared.manifest)),
            Err(cause) => unusable.push((guest.name, cause)),
        }
    }
    let has_record = manifests.iter().any(|(_, manifest)| manifest.wants_session_record());

    let mut unwoken = Vec::new();
    arrange(case)?;
    for step in case.steps() {
        arrange(step)?;
        let mut event = action::event(step, &scratch.root, file.folder())?;
        // A case with no git state does not say what is there to lose. As in a replay, guards then go by the words.
        event.is_replayed = git.is_none();
        // As in a real session, the host notes nothing unless a guest wants it to.
        if has_record && !step.session_files.is_empty() {
            session::write(&step.session_files, &scratch, &event, &pipeline.workspace)?;
        } else {
            scratch.write(&step.session_files)?;
        }
        pipeline.only = subject.addressee(step, &pipeline.workspace.config)?;
        let supplied = file.actions.iter().chain(&case.actions).chain(&step.actions);
        pipeline.supplied_actions = Some(supplied.map(|(name, result)| (name.clone(), result.0.clone())).collect());
        let mut asked = manifests.iter().filter(|(name, _)| pipeline.only.as_ref().is_none_or(|only| only == name));
        let is_wanted = asked.any(|(_, manifest)| manifest.listens_to(event.name));
        let mut judgement = pipeline.perform(event.clone(), &Receiver::PERSON);
        // A syntax error first goes back to the model, whatever the guests are. A case is about what happens next.
        if judgement.decision.ruling == Ruling::Deny && judgement.round.event_context.facts().is_err() {
            judgement = pipeline.perform(event, &Receiver::PERSON);
        }
        let actual = Actual::of(&judgement, &unusable, is_wanted);
        let mismatches = actual.compare(step);
        if !mismatches.is_empty() {
            let reports = judgement.round.reports.into_iter().chain(judgement.round.dormant_failures).collect();
            return Ok(Outcome::Failed(Failure { line: step.line, mismatches, said: actual.said, reports }));
        }
        if step.has_expectation() && step.woken.is_none() && !actual.is_woken {
            unwoken.push(step.line);
        }
    }
    Ok(Outcome::Passed { unwoken })
}
