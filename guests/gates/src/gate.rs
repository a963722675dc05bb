//! A run beside the project as it is now.

use std::cell::RefCell;
use std::collections::BTreeMap;

use tenter_sdk::prelude::*;

use crate::config::{Check, Phase, RUN_NAME, Settings};
use crate::run::Run;
use crate::{documents, evidence};

/// What tenter, a harness or an interpreter writes by the way, and git may not have been told to ignore.
const LITTER: [&str; 5] =
    [".tenter/**", ".claude/settings.local.json", ".claude/worktrees/**", "**/__pycache__/**", "**/.DS_Store"];

pub struct Gate<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub run: Run,
    /// By their globs, since each costs a walk of the project.
    fingerprints: RefCell<BTreeMap<Vec<String>, String>>,
}

/// How far the checks hold.
pub struct Standing {
    /// How many phases, from the first.
    pub passing: usize,
    /// Of the next phase.
    pub findings: Vec<Finding>,
}

impl<'a> Gate<'a> {
    pub fn open(project: &'a Project, settings: &'a Settings) -> Result<Option<Self>> {
        Ok(Run::current(settings.always)?.map(|run| Self { project, settings, run, fingerprints: RefCell::default() }))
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
        for (passing, phase) in self.settings.phases.iter().enumerate() {
            let findings = phase.checks.iter().filter_map(|check| self.finding(phase, check).transpose());
            let findings: Vec<_> = findings.collect::<Result<_>>()?;
            if !findings.is_empty() {
                return Ok(Standing { passing, findings });
            }
        }
        Ok(Standing { passing: self.settings.phases.len(), findings: Vec::new() })
    }

    /// A phase is shown as complete only if a stop recorded that and it still holds.
    pub fn status(&self) -> String {
        let Run { name, complete, tries, exhausted, .. } = &self.run;
        let Standing { passing, findings } = match self.standing() {
            Ok(standing) => standing,
            Err(error) => return format!("The run `{name}` cannot be judged: {error}."),
        };
        let phases = &self.settings.phases;
        let done = phases[..passing].iter().zip(complete).take_while(|(phase, name)| phase.name == **name).count();
        let word = |index| match index {
            _ if index == done && *exhausted => "exhausted",
            _ if index < done => "complete",
            _ => "pending",
        };
        let overall = if done == phases.len() { "complete" } else { word(done) };
        let mut lines = vec![format!("The run `{name}` is {overall}. Its phases are checked when the agent stops.")];
        for (index, phase) in phases.iter().enumerate() {
            lines.push(format!("{}. {}: {}", index + 1, phase.name, word(index)));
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

    fn finding(&self, phase: &Phase, check: &Check) -> Result<Option<Finding>> {
        let fault = match &check.file {
            Some(file) => documents::fault(self.project, &self.file(file), check)?,
            None => evidence::fault(self, check)?,
        };
        let advice = check.message.as_ref().map_or_else(String::new, |message| format!(" {}", self.fill(message)));
        Ok(fault.map(|fault| Finding::error(&check.id, format!("Phase `{}`: {fault}{advice}", phase.name))))
    }
}
