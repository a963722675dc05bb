//! The things that a script can do. Each may print a line.

use std::hint::black_box;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::echo;
use crate::tenter::hook::events::Event;
use crate::tenter::hook::view::{GitVersion, Project, ViewError};
use crate::tenter::hook::{debug, scaffold, state};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Echo(String),
    Read(String),
    Stat(String),
    Find(String),
    Fingerprint(Vec<String>),
    Resolve(String),
    Place(String),
    GitStatus(String),
    GitHead(String),
    GitIndex(String),
    SessionChanges,
    UniqueCommits(String),
    Upstream,
    Count(String),
    Get(String),
    Set(String, String),
    Remove(String),
    Keys(String),
    GrowState(usize),
    Propose(String, String),
    Print(String),
    Fail(String),
    Panic(String),
    Trap,
    Loop,
    Recurse,
    MemoryBomb,
    Allocate(usize),
    Huge(usize),
    DebugFlood(usize),
    Forever(Box<Step>),
}

/// What a role is given, and `describe` is not.
type Call<'a> = Option<(&'a Event, &'a Project)>;

const MEGABYTE: usize = 1 << 20;

pub fn run(steps: &[Step], call: Call<'_>) -> Result<String, String> {
    let mut lines = Vec::new();
    for step in steps {
        match step.run(call)? {
            Value::String(text) if text.is_empty() => {}
            Value::String(text) => lines.push(text),
            value => lines.push(value.to_string()),
        }
    }
    Ok(lines.join("\n"))
}

impl Step {
    fn run(&self, call: Call<'_>) -> Result<Value, String> {
        let call_only = || call.ok_or("describe has no event and no project");
        let project = || call_only().map(|(_, project)| project);
        Ok(match self {
            Self::Echo(field) => echo::field(field, call_only()?.0, project()?)?,
            Self::Read(path) => viewed(project()?.read(path).map(text)),
            Self::Stat(path) => viewed(
                project()?
                    .stat(path)
                    .map(|it| json!({ "is-directory": it.is_directory, "size": it.size, "modified": it.modified })),
            ),
            Self::Find(glob) => viewed(project()?.find(glob)),
            Self::Fingerprint(globs) => viewed(project()?.fingerprint(globs)),
            Self::Resolve(path) => viewed(project()?.resolve(path)),
            Self::Place(name) => project()?.place(name).into(),
            Self::GitStatus(path) => told(project()?.git_status(path)),
            Self::GitHead(path) => viewed(project()?.git_read(GitVersion::Head, path).map(text)),
            Self::GitIndex(path) => viewed(project()?.git_read(GitVersion::Index, path).map(text)),
            Self::SessionChanges => told(project()?.session_changes()),
            Self::UniqueCommits(name) => told(project()?.unique_commits(name)),
            Self::Upstream => project()?.upstream().into(),
            Self::Count(key) => {
                let (scope, key) = scoped(key);
                let count = state::get(scope, key).and_then(|text| text.parse().ok()).unwrap_or(0_u64) + 1;
                state::set(scope, key, Some(&count.to_string()))?;
                count.into()
            }
            Self::Get(key) => state::get(scoped(key).0, scoped(key).1).into(),
            Self::Set(key, value) => done(state::set(scoped(key).0, scoped(key).1, Some(value))),
            Self::Remove(key) => done(state::set(scoped(key).0, scoped(key).1, None)),
            Self::Keys(prefix) => state::keys(scoped(prefix).0, scoped(prefix).1).into(),
            Self::GrowState(bytes) => {
                let value = "x".repeat(*bytes);
                let store = |n: u64| state::set(state::Scope::Project, &format!("grown-{n}"), Some(&value));
                done((0..).try_for_each(store))
            }
            Self::Propose(path, content) => done(scaffold::propose(path, content)),
            Self::Print(text) => {
                debug::print(text);
                "".into()
            }
            Self::Fail(cause) => return Err(cause.clone()),
            Self::Panic(message) => {
                std::panic::set_hook(Box::new(|panic| debug::print(&panic.to_string())));
                panic!("{message}")
            }
            Self::Trap => std::process::abort(),
            Self::Loop => loop {
                black_box(());
            },
            Self::Recurse => recurse(black_box(0)).into(),
            Self::MemoryBomb => loop {
                black_box(Vec::<u8>::with_capacity(16 * MEGABYTE)).leak();
            },
            Self::Allocate(megabytes) => (black_box(vec![1_u8; megabytes * MEGABYTE]).len() / MEGABYTE).into(),
            Self::Huge(bytes) => "x".repeat(*bytes).into(),
            Self::DebugFlood(megabytes) => {
                let line = "x".repeat(1024);
                (0..megabytes * 1024).for_each(|_| debug::print(&line));
                "".into()
            }
            Self::Forever(step) => loop {
                step.run(call)?;
            },
        })
    }
}

fn scoped(key: &str) -> (state::Scope, &str) {
    key.strip_prefix("project:").map_or((state::Scope::Session, key), |key| (state::Scope::Project, key))
}

fn done(result: Result<(), String>) -> Value {
    result.map_or_else(|cause| format!("error: {cause}"), |()| "ok".into()).into()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

fn told(result: Result<impl Into<Value>, String>) -> Value {
    result.map_or_else(|cause| format!("error: {cause}").into(), Into::into)
}

fn viewed(result: Result<impl Into<Value>, ViewError>) -> Value {
    result.map_or_else(|error| format!("error: {}", error.name()).into(), Into::into)
}

/// Keeps nothing in linear memory, so it is the host's own stack that runs out.
fn recurse(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { recurse(depth + 1).rotate_left(1) ^ depth }
}
