//! The tasks that tenter knows. They are in the project's state, where a person's command can see them too.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::standing::Judgement;
use crate::stop::Reminder;
use crate::{Settings, name};

const KEPT_MILLISECONDS: u64 = 30 * 24 * 60 * 60 * 1000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Pending,
    InProgress,
    Completed,
    /// By the person, who needs no verifier.
    Passed,
    /// By the person, who no longer wants it done.
    Dropped,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    /// As a folder's name.
    pub session: String,
    pub id: String,
    pub subject: String,
    pub created: u64,
    pub status: Status,
    pub judgement: Option<Judgement>,
    #[serde(default)]
    pub reminder: Reminder,
    /// What the person has decided, until the agent has been told.
    #[serde(default)]
    pub news: Option<String>,
}

impl Task {
    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Pending | Status::InProgress)
    }

    /// Only the person can then open it again.
    pub fn is_closed_by_person(&self) -> bool {
        matches!(self.status, Status::Passed | Status::Dropped)
    }

    /// Unlike its id, this is no other session's too.
    pub fn full_name(&self) -> String {
        format!("{}/{}", self.session, self.id)
    }

    pub fn save(&self) -> Result<()> {
        State::project().set(&key(&self.session, &self.id), self)
    }

    pub fn forget(&self) -> Result<()> {
        State::project().remove(&key(&self.session, &self.id))
    }
}

/// The tasks as one event sees them.
pub struct Board<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub session: String,
    /// Tasks often watch the same files, and each fingerprint walks them all.
    fingerprints: RefCell<BTreeMap<Vec<String>, Result<String>>>,
}

impl<'a> Board<'a> {
    pub fn of(event: &Event, project: &'a Project, settings: &'a Settings) -> Self {
        let session = name::for_id(event.session().as_deref().unwrap_or("no-session"));
        Self { project, settings, session, fingerprints: RefCell::default() }
    }

    pub fn task(&self, id: &str) -> Result<Option<Task>> {
        State::project().get(&key(&self.session, id))
    }

    /// This session's, oldest first.
    pub fn tasks(&self) -> Result<Vec<Task>> {
        tasks_under(&format!("{}/", self.session))
    }

    pub fn open_tasks(&self) -> Result<Vec<Task>> {
        Ok(self.tasks()?.into_iter().filter(Task::is_open).collect())
    }

    pub fn file(&self, task: &Task) -> String {
        format!("{}/{}.json", self.settings.dir(), key(&task.session, &task.id))
    }

    pub fn fingerprint(&self, globs: Vec<String>) -> Result<String> {
        let mut known = self.fingerprints.borrow_mut();
        known.entry(globs).or_insert_with_key(|globs| common::files::fingerprint(globs, self.project)).clone()
    }
}

/// Every session's, oldest first.
pub fn all_tasks() -> Result<Vec<Task>> {
    tasks_under("")
}

/// Forgets the sessions that have had no new task for a long time.
pub fn forget_old_sessions(now: u64) -> Result<()> {
    let tasks = all_tasks()?;
    let newest: BTreeMap<_, _> = tasks.iter().map(|task| (&task.session, task.created)).collect();
    tasks.iter().filter(|task| now.saturating_sub(newest[&task.session]) > KEPT_MILLISECONDS).try_for_each(Task::forget)
}

fn tasks_under(prefix: &str) -> Result<Vec<Task>> {
    let state = State::project();
    let keys = state.keys(prefix);
    let mut tasks: Vec<Task> = keys.iter().filter_map(|key| state.get(key).transpose()).collect::<Result<_>>()?;
    tasks.sort_by_key(|task| task.created);
    Ok(tasks)
}

fn key(session: &str, id: &str) -> String {
    format!("{session}/{}", name::for_id(id))
}
