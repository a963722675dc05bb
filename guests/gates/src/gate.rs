//! A run beside the project as it is now.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use tenter_sdk::Severity;
use tenter_sdk::prelude::*;

use crate::config::{Check, Phase, RUN_NAME, Settings};
use crate::run::Run;
use crate::{actions, documents, edits, evidence};

/// What tenter, a harness or an interpreter writes by the way, and git may not have been told to ignore.
const LITTER: [&str; 5] =
    [".tenter/**", ".claude/settings.local.json", ".claude/worktrees/**", "**/__pycache__/**", "**/.DS_Store"];

pub struct Gate<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub run: Run,
    /// The event at which checks have their actions run. With none, they go by the last results.
    pub runs_actions_at: Option<&'a Event>,
    /// By their globs, since each costs a walk of the project.
    fingerprints: RefCell<BTreeMap<Vec<String>, String>>,
}

/// How far the checks hold.
pub struct Standing {
    /// How many phases, from the first.
    pub passing: usize,
    /// Of the next phase. Each check that fails gives one error.
    pub findings: Vec<Finding>,
    /// How many of those checks only wait for the host to run their action.
    pub waiting: usize,
}

impl Standing {
    pub fn failing(&self) -> usize {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error).count()
    }
}

impl<'a> Gate<'a> {
    pub fn open(project: &'a Project, settings: &'a Settings) -> Result<Option<Self>> {
        Ok(Run::current(settings.always)?.map(|run| Self::new(project, settings, run)))
    }

    pub fn new(project: &'a Project, settings: &'a Settings, run: Run) -> Self {
        Self { project, settings, run, runs_actions_at: None, fingerprints: RefCell::default() }
    }

    /// How many phases are recorded as complete, whether or not they still pass.
    pub fn recorded(&self) -> usize {
        self.settings.phases.iter().zip(&self.run.complete).take_while(|(phase, name)| phase.name == **name).count()
    }

    /// Records that this many phases are complete. A phase that is newly reached has all its tries.
    pub fn move_to(&mut self, complete: usize) {
        if complete > self.run.complete.len() {
            self.run.tries = 0;
        }
        if complete != self.run.complete.len() {
            self.run.fewest_failing = None;
        }
        self.run.complete = self.settings.phases[..complete].iter().map(|phase| phase.name.clone()).collect();
    }

    pub fn fill(&self, text: &str) -> String {
        text.replace(RUN_NAME, &self.run.name)
    }

    pub fn file(&self, named: &str) -> String {
        path::join("", &self.fill(named))
    }

    /// Globs for the files whose change makes a command's success stale. A report may be written after the tests.
    pub fn watched(&self, paths: &[String]) -> Vec<String> {
        let is_report = |file: &&str| file.ends_with(".md") || (file.ends_with(".json") && file.contains(RUN_NAME));
        let reports = self.checked_files().filter(is_report);
        let ignored = self.settings.ignore.iter().map(String::as_str).chain(LITTER).chain(reports);
        let mut globs = if paths.is_empty() { vec!["**".into()] } else { Vec::new() };
        for named in paths.iter().cloned().chain(ignored.map(|it| format!("!{it}"))) {
            let (sign, named) = named.split_at(usize::from(named.starts_with('!')));
            let named = self.file(named);
            // A folder stands for what is in it. The root is the empty path.
            let below = (!named.ends_with("**")).then(|| path::join(&named, "**"));
            globs.extend(below.into_iter().chain([named]).filter(|it| !it.is_empty()).map(|it| format!("{sign}{it}")));
        }
        globs
    }

    pub fn fingerprint(&self, globs: Vec<String>) -> Result<String> {
        if let Some(known) = self.fingerprints.borrow().get(&globs) {
            return Ok(known.clone());
        }
        let fingerprint = common::files::fingerprint(&globs, self.project)?;
        self.fingerprints.borrow_mut().insert(globs, fingerprint.clone());
        Ok(fingerprint)
    }

    /// Changes with any work on the project or on a checked file, even one that git ignores.
    pub fn snapshot(&self) -> Result<String> {
        let checked = self.checked_files().map(|file| self.file(file)).collect();
        Ok(self.fingerprint(self.watched(&[]))? + &self.fingerprint(checked)?)
    }

    /// Every phase is checked afresh, so later work that undoes an earlier phase opens it again.
    pub fn standing(&self) -> Result<Standing> {
        self.standing_of(0..self.settings.phases.len())
    }

    /// Takes the phases before these to pass. A later phase's actions do not run until the earlier ones pass.
    pub fn standing_of(&self, phases: Range<usize>) -> Result<Standing> {
        let mut standing = Standing { passing: phases.start, findings: Vec::new(), waiting: 0 };
        for phase in &self.settings.phases[phases] {
            phase.checks.iter().try_for_each(|check| self.judge(phase, check, &mut standing))?;
            if !standing.findings.is_empty() {
                break;
            }
            standing.passing += 1;
        }
        Ok(standing)
    }

    /// A phase is shown as complete only if a stop or an edit recorded that and it still holds.
    pub fn status(&self) -> String {
        let Run { name, tries, exhausted, .. } = &self.run;
        let Standing { passing, findings, .. } = match self.standing() {
            Ok(standing) => standing,
            Err(error) => return format!("The run `{name}` cannot be judged: {error}."),
        };
        let phases = &self.settings.phases;
        let done = self.recorded().min(passing);
        let word = |index| match index {
            _ if index == done && *exhausted => "exhausted",
            _ if index < done => "complete",
            _ => "pending",
        };
        let overall = if done == phases.len() { "complete" } else { word(done) };
        let mut lines = vec![format!("The run `{name}` is {overall}. Its phases are checked when the agent stops.")];
        for (index, phase) in phases.iter().enumerate() {
            lines.push(format!("{}. {}: {}", index + 1, phase.name, word(index)));
            lines.extend(edits::allowed(self, phase).map(|allowed| format!("   It lets the agent change {allowed}.")));
            if index == done && *tries > 0 {
                lines.push(format!("   Sent back {tries} of {} times.", self.max_tries(phase)));
            }
            if index == passing {
                lines.extend(phase.instructions.iter().map(|text| format!("   {}", self.fill(text))));
                lines.extend(findings.iter().map(|finding| format!("   [{}] {}", finding.id, finding.message)));
            }
        }
        lines.join("\n")
    }

    pub fn max_tries(&self, phase: &Phase) -> u32 {
        phase.max_tries.unwrap_or(self.settings.max_tries)
    }

    fn checked_files(&self) -> impl Iterator<Item = &'a str> {
        self.settings.checks().filter_map(|check| check.file.as_deref())
    }

    fn judge(&self, phase: &Phase, check: &Check, standing: &mut Standing) -> Result<()> {
        let (fault, output) = match (&check.file, &check.action) {
            (Some(file), _) => (documents::fault(self.project, &self.file(file), check)?, String::new()),
            (_, Some(name)) => {
                let Some(fault) = actions::fault(self, check, name)? else { return Ok(()) };
                standing.waiting += usize::from(fault.is_waiting);
                (Some(fault.why), fault.output)
            }
            _ => (evidence::fault(self, check)?, String::new()),
        };
        let advice = check.message.as_ref().map_or_else(String::new, |message| format!(" {}", self.fill(message)));
        let error = fault.map(|fault| Finding::error(&check.id, format!("Phase `{}`: {fault}{advice}", phase.name)));
        let printed = (!output.is_empty()).then(|| Finding::warning(&check.id, format!("It printed:\n{output}")));
        standing.findings.extend(error.into_iter().chain(printed));
        Ok(())
    }
}
