//! A `cases.toml`, read and checked.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::action;
use super::expectation::Expect;
use super::repository::GitState;
use super::supplied::Supplied;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::event::EventName;
use tenter_core::names::named_enum;
use tenter_core::toml_text::{Mistake, TomlText};
use tenter_harness::Harness;

const FORMAT: u32 = 1;

pub type Files = BTreeMap<Inside, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseFile {
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub settings: toml::Table,
    pub files: Files,
    pub copy: Vec<Inside>,
    pub git: Option<GitState>,
    pub actions: BTreeMap<String, Supplied>,
    #[serde(rename = "case", deserialize_with = "located")]
    pub cases: Vec<Case>,
}

/// A case, or one step of a case: they have the same keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    offset: usize,
    #[serde(skip)]
    pub line: usize,
    pub name: String,
    #[serde(deserialize_with = "located")]
    step: Vec<Case>,

    pub settings: toml::Table,
    pub files: Files,
    pub copy: Vec<Inside>,
    pub branch: Option<String>,
    pub git: Option<GitState>,
    #[serde(rename = "session-files")]
    pub session_files: Files,
    pub actions: BTreeMap<String, Supplied>,

    pub command: Option<String>,
    pub read: Option<String>,
    pub write: Option<String>,
    pub content: Option<String>,
    pub edit: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub tool: Option<String>,
    pub input: Option<serde_json::Value>,
    pub prompt: Option<String>,
    pub payload: Option<serde_json::Value>,
    pub args: Option<Vec<String>>,
    pub guest: Option<String>,
    pub event: Option<EventName>,
    pub text: Option<String>,
    pub task: Option<String>,
    pub source: Option<String>,
    pub outcome: Option<Ending>,
    pub output: Option<String>,
    #[serde(rename = "exit-code")]
    pub exit_code: Option<i32>,
    pub agent: Option<String>,
    pub harness: Option<Harness>,

    pub expect: Option<Expect>,
    pub rules: Option<Vec<String>>,
    pub findings: Option<Vec<String>>,
    pub reason: Option<String>,
    pub notes: Option<Vec<String>>,
    pub rewrite: Option<String>,
    pub filtered: Option<String>,
    pub creates: Option<Vec<String>>,
    pub kept: Option<Vec<String>>,
    pub error: Option<String>,
    pub woken: Option<bool>,
}

named_enum! {
    pub enum Ending {
        Succeeded = "succeeded",
        Failed = "failed",
        Unknown = "unknown",
    }
}

/// A relative path that cannot leave the folder that it counts from.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct Inside(pub PathBuf);

impl TryFrom<String> for Inside {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        let stays = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if stays && !path.is_empty() && !path.starts_with("~/") {
            return Ok(Self(path.into()));
        }
        Err(format!("a path counts from the project's root and stays in it; `{path}` does not"))
    }
}

fn located<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Case>, D::Error> {
    let cases = Vec::<Spanned<Case>>::deserialize(deserializer)?;
    Ok(cases.into_iter().map(|case| Case { offset: case.span().start, ..case.into_inner() }).collect())
}

impl CaseFile {
    pub fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        let text = disk::read_text(path, 4 * MEGABYTE).with_context(|| format!("cannot read {shown}"))?;
        let text = text.with_context(|| format!("there is no {shown}; write [[case]] tables in it"))?;
        // So that a text of several lines is the same in a checkout with either line ending.
        let text = text.replace("\r\n", "\n");
        let toml = TomlText::new(&text);
        let parsed = toml.check_format(FORMAT).and_then(|()| toml.parse::<Self>());
        let mut file =
            parsed.map_err(|Mistake { line, message }| anyhow!("{shown}:{}: {message}", line.unwrap_or(1)))?;
        ensure!(!file.cases.is_empty(), "{shown} has no cases; each is a [[case]] table");
        for case in &mut file.cases {
            case.line = toml.line_at(case.offset);
            for step in &mut case.step {
                step.line = toml.line_at(step.offset);
                step.agent = step.agent.take().or(case.agent.clone());
                step.harness = step.harness.or(case.harness);
            }
            case.check()
                .and_then(|()| case.check_git(file.git.is_some()))
                .with_context(|| format!("{shown}:{}", case.line))?;
            for step in case.steps() {
                step.check_step().with_context(|| format!("{shown}:{}", step.line))?;
            }
        }
        Ok(Self { path: path.to_owned(), ..file })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The files that hold its payloads.
    pub(super) fn payloads(&self) -> Vec<PathBuf> {
        let texts = self.cases.iter().flat_map(Case::steps).filter_map(|step| step.payload.as_ref()?.as_str());
        texts.filter(|text| !text.trim_start().starts_with('{')).map(|name| self.folder().join(name)).collect()
    }
}

impl Case {
    pub fn steps(&self) -> &[Self] {
        if self.step.is_empty() { std::slice::from_ref(self) } else { &self.step }
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.name.trim().is_empty(), "this case has no `name`");
        ensure!(
            self.step.is_empty() || !(self.has_expectation() || action::is_described(self)),
            "in a case with steps, what happens and what is expected belong in the steps"
        );
        ensure!(
            self.step.iter().all(|step| step.step.is_empty() && step.settings.is_empty() && step.copy.is_empty()),
            "`settings`, `copy` and `step` belong to the case, not to one of its steps"
        );
        ensure!(
            self.steps().iter().any(Self::has_expectation),
            "this case expects nothing; give it `expect`, `rules`, `findings`, `reason`, `notes`, `rewrite`, \
             `filtered`, `creates`, `kept`, `woken` or `error`"
        );
        Ok(())
    }

    fn check_git(&self, file_has_git: bool) -> Result<()> {
        let has_git = file_has_git || self.git.is_some();
        ensure!(
            self.step.iter().all(|step| step.git.is_none() && !(has_git && step.branch.is_some())),
            "`git`, and with it `branch`, belong to the case, not to one of its steps"
        );
        ensure!(self.step.is_empty() || self.session_files.is_empty(), "`session-files` belongs in one of the steps");
        ensure!(
            has_git || self.steps().iter().all(|step| step.session_files.is_empty()),
            "`session-files` needs a repository; give the case `git`, if only `git = {{}}`"
        );
        Ok(())
    }

    fn check_step(&self) -> Result<()> {
        let mut parts = self.notes.iter().flatten().chain(&self.reason).chain(&self.error);
        ensure!(parts.all(|part| !part.is_empty()), "an empty `reason`, note or `error` would match anything");
        action::check(self)
    }

    pub(super) fn has_expectation(&self) -> bool {
        self.expect.is_some()
            || self.woken.is_some()
            || [&self.rules, &self.findings, &self.notes, &self.creates, &self.kept].iter().any(|list| list.is_some())
            || [&self.reason, &self.rewrite, &self.filtered, &self.error].iter().any(|text| text.is_some())
    }
}
