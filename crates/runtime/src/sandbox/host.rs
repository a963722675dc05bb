//! What a running guest can reach. The handles carry nothing: a guest has one event and one project.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use wasmtime::component::Resource;
use wasmtime::{Error, Result, format_err};

use super::bindings::{catalogue, debug, events, scaffold, state, view};
use super::budget::Budget;
use super::wasi::Wasi;
use crate::event_context::{ActionRun, EventContext};
use crate::state::Transaction;
use crate::view::{Change, GitView, Scaffold, View, ViewError};
use tenter_core::config::{Layer, Override};
use tenter_core::event::{self, Event, Outcome, ToolCall};
use tenter_core::paths::MAX_PATH_BYTES;
use tenter_core::{paths, text};
use tenter_facts::Facts;

/// For a guest's prints; the rest is thrown away.
pub const OUTPUT_LIMIT: usize = 256 << 10;

/// All that a guest is given for one event.
pub struct Capabilities {
    pub event_context: Arc<EventContext>,
    pub view: View,
    pub transaction: Transaction,
    pub scaffold: Scaffold,
    pub overrides: BTreeMap<String, Override>,
    /// The parts of the loss that it wants a copy of, if it has asked for one.
    pub keeps: Option<BTreeSet<u32>>,
    /// The actions that it is granted.
    pub actions: Vec<String>,
    pub layer: Layer,
    pub is_trusted: bool,
    pub observes: bool,
}

pub struct Host {
    pub budget: Budget,
    /// `None` while a guest describes itself.
    pub capabilities: Option<Capabilities>,
    /// Made when first used.
    pub wasi: Option<Wasi>,
    pub printed: String,
    /// The parse error, if the guest was given one.
    pub unparsed: Option<String>,
}

impl Host {
    fn capabilities(&mut self) -> Result<&mut Capabilities> {
        self.capabilities.as_mut().ok_or_else(no_capabilities)
    }

    fn list_files<T>(&mut self, list: impl FnOnce(&View, Instant) -> Result<T, ViewError>) -> Viewed<T> {
        let view = &self.capabilities.as_ref().ok_or_else(no_capabilities)?.view;
        let listed = self.budget.list_files(|deadline| list(view, deadline));
        // A listing that the event's deadline cut short must not pass for one that is too large.
        self.budget.check()?;
        Ok(listed.map_err(Into::into))
    }

    fn ask_git<T>(&mut self, ask: impl FnOnce(GitView<'_>) -> anyhow::Result<T>) -> Result<Result<T, String>> {
        let Capabilities { view, event_context, .. } = self.capabilities.as_ref().ok_or_else(no_capabilities)?;
        let answer = self.budget.list_files(|deadline| ask(GitView { view, event_context, deadline }));
        self.budget.check()?;
        Ok(answer.map_err(|error| error.to_string()))
    }

    fn event(&mut self) -> Result<&Event> {
        Ok(&self.capabilities()?.event_context.event)
    }

    fn tool<T>(&mut self, read: impl FnOnce(&ToolCall) -> T) -> Result<Option<T>> {
        Ok(self.event()?.tool.as_ref().map(read))
    }

    fn facts<T>(&mut self, read: impl FnOnce(&Facts) -> T) -> Result<Result<T, String>> {
        let event_context = self.capabilities()?.event_context.clone();
        let facts = self.budget.excuse(|| event_context.facts());
        self.unparsed = facts.as_ref().err().cloned();
        Ok(facts.as_ref().map(read).map_err(Clone::clone))
    }
}

type EventHandle = Resource<events::Event>;

impl events::Host for Host {}

impl events::HostEvent for Host {
    fn name(&mut self, _: EventHandle) -> Result<String> {
        Ok(self.event()?.name.to_string())
    }

    fn harness(&mut self, _: EventHandle) -> Result<String> {
        Ok(self.event()?.harness.to_owned())
    }

    fn session(&mut self, _: EventHandle) -> Result<Option<String>> {
        Ok(self.event()?.session.clone())
    }

    fn task(&mut self, _: EventHandle) -> Result<Option<String>> {
        Ok(self.event()?.task.clone())
    }

    fn time(&mut self, _: EventHandle) -> Result<u64> {
        Ok(self.event()?.time)
    }

    fn cwd(&mut self, _: EventHandle) -> Result<String> {
        Ok(paths::text(&paths::resolve(&self.event()?.cwd)))
    }

    fn args(&mut self, _: EventHandle) -> Result<Vec<String>> {
        Ok(self.event()?.args.clone())
    }

    fn agent(&mut self, _: EventHandle) -> Result<Option<events::Subagent>> {
        Ok(self.event()?.agent.clone().map(|agent| events::Subagent { id: agent.id, kind: agent.kind }))
    }

    fn by_person(&mut self, _: EventHandle) -> Result<bool> {
        Ok(self.event()?.by_person)
    }

    fn tool(&mut self, _: EventHandle) -> Result<Option<String>> {
        self.tool(|tool| tool.name.clone())
    }

    fn tool_kind(&mut self, _: EventHandle) -> Result<Option<String>> {
        self.tool(|tool| tool.kind.to_string())
    }

    fn input(&mut self, _: EventHandle) -> Result<Option<String>> {
        self.tool(|tool| tool.input.to_string())
    }

    fn outcome(&mut self, _: EventHandle) -> Result<events::Outcome> {
        Ok(match self.tool(|tool| tool.outcome.get())? {
            Some(Outcome::Succeeded) => events::Outcome::Succeeded,
            Some(Outcome::Failed) => events::Outcome::Failed,
            Some(Outcome::Unknown) | None => events::Outcome::Unknown,
        })
    }

    fn text(&mut self, _: EventHandle) -> Result<Option<String>> {
        Ok(self.event()?.text.clone())
    }

    fn shell(&mut self, _: EventHandle) -> Result<Option<String>> {
        Ok(self.event()?.shell().map(str::to_owned))
    }

    fn detail(&mut self, _: EventHandle, name: String) -> Result<Option<String>> {
        Ok(self.event()?.detail(&name).map(str::to_owned))
    }

    fn commands(&mut self, _: EventHandle) -> Result<Result<Vec<events::Command>, String>> {
        self.facts(|facts| facts.commands.iter().map(Into::into).collect())
    }

    fn touches(&mut self, _: EventHandle) -> Result<Result<Vec<events::Touch>, String>> {
        self.facts(|facts| facts.touches.iter().map(Into::into).collect())
    }

    fn new_text(&mut self, _: EventHandle, touch: u32) -> Result<Option<String>> {
        let text = self.facts(|facts| facts.touches.get(touch as usize)?.new_text.as_deref().map(str::to_owned));
        Ok(text?.unwrap_or_default())
    }

    fn complete(&mut self, _: EventHandle) -> Result<bool> {
        Ok(self.facts(|facts| facts.complete)?.unwrap_or(false))
    }

    fn payload(&mut self, _: EventHandle) -> Result<String> {
        Ok(self.event()?.payload.to_string())
    }

    fn invocations(&mut self, _: EventHandle) -> Result<Result<Vec<events::Invocation>, String>> {
        self.facts(|facts| facts.invocations.iter().map(Into::into).collect())
    }

    fn remote_touches(&mut self, _: EventHandle) -> Result<Result<Vec<events::Touch>, String>> {
        self.facts(|facts| facts.remote_touches.iter().map(Into::into).collect())
    }

    fn credentials(&mut self, _: EventHandle, touch: u32) -> Result<Vec<String>> {
        let event_context = self.capabilities()?.event_context.clone();
        let kinds = self.budget.excuse(|| event_context.credentials(touch as usize));
        Ok(kinds.iter().map(|&kind| kind.to_owned()).collect())
    }

    fn output(&mut self, _: EventHandle) -> Result<Option<events::ToolOutput>> {
        let output = self.event()?.output.as_ref();
        Ok(output.map(|output| events::ToolOutput { text: output.texts.text(), exit_code: output.exit_code.get() }))
    }

    fn change(&mut self, _: EventHandle, touch: u32) -> Result<Option<events::FileChange>> {
        let Capabilities { view, event_context, .. } = self.capabilities()?;
        let change = view.change(event_context, touch as usize);
        Ok(change.map(|Change { before, creates, after, moved_from }| events::FileChange {
            before,
            creates,
            after,
            moved_from,
        }))
    }

    fn loss(&mut self, _: EventHandle) -> Result<Result<events::CallLoss, String>> {
        let (event_context, deadline) = (self.capabilities()?.event_context.clone(), self.budget.deadline);
        Ok(self.facts(|_| ())?.map(|()| self.budget.excuse(|| event_context.loss(deadline)).into()))
    }

    fn keep(&mut self, _: EventHandle, parts: Vec<u32>) -> Result<()> {
        let Capabilities { event_context, keeps, .. } = self.capabilities()?;
        let count = event_context.known_loss().map_or(0, |loss| loss.parts.len());
        wasmtime::ensure!(
            parts.iter().all(|part| (*part as usize) < count),
            "it asked to keep a part that the loss lacks"
        );
        keeps.get_or_insert_default().extend(parts);
        Ok(())
    }

    fn override_of(&mut self, _: EventHandle, rule: String) -> Result<Option<String>> {
        // An observed rule is to show what the guest would do by itself.
        let chosen = self.capabilities()?.overrides.get(&rule).filter(|chosen| **chosen != Override::Observe);
        Ok(chosen.map(ToString::to_string))
    }

    fn action(&mut self, _: EventHandle, name: String) -> Result<Result<Option<events::ActionRun>, String>> {
        let Capabilities { event_context, actions, layer, is_trusted, observes, .. } = self.capabilities()?;
        if !actions.contains(&name) {
            let needed = if *is_trusted { "its name in this guest's `grant.actions`" } else { "`tenter trust`" };
            return Ok(Err(format!("the action `{}` needs {needed}", text::clip(&name, 80))));
        }
        let result = if *observes { None } else { event_context.wishes.ask(name, *layer) };
        Ok(result
            .transpose()
            .map(|run| run.map(|ActionRun { succeeded, output }| events::ActionRun { succeeded, output })))
    }

    fn targets(&mut self, _: EventHandle, kind: String) -> Result<Result<Vec<events::Target>, String>> {
        let commit = self.facts(|facts| {
            let commit = facts.invocations.iter().find(|call| call.program == "git" && call.subcommand() == "commit");
            commit.map(|call| call.command)
        })?;
        let event_context = self.capabilities()?.event_context.clone();
        Ok(match (commit, kind.parse()) {
            (Err(cause), _) => Err(cause),
            (_, Ok(kind)) => Ok(self.budget.excuse(|| event_context.targets(kind)).iter().map(Into::into).collect()),
            (Ok(command @ Some(_)), _) if kind == "staged-file" => self.ask_git(|git| {
                let target = |name| events::Target { name, literal: true, detail: None, command };
                Ok(git.staged_files()?.into_iter().map(target).collect())
            })?,
            _ => Ok(Vec::new()),
        })
    }

    fn doubts(&mut self, _: EventHandle) -> Result<Vec<events::Doubt>> {
        let event_context = self.capabilities()?.event_context.clone();
        let doubts = self.budget.excuse(|| event_context.doubts()).iter().cloned();
        Ok(doubts.map(|doubt| events::Doubt { reason: doubt.reason, words: doubt.words }).collect())
    }

    fn drop(&mut self, _: EventHandle) -> Result<()> {
        Ok(())
    }
}

type ProjectHandle = Resource<view::Project>;
type Viewed<T> = Result<Result<T, view::ViewError>>;

impl view::Host for Host {}

impl view::HostProject for Host {
    fn root(&mut self, _: ProjectHandle) -> Result<String> {
        Ok(paths::text(&self.capabilities()?.event_context.workspace.project.root))
    }

    fn branch(&mut self, _: ProjectHandle) -> Result<Option<String>> {
        let deadline = self.budget.deadline;
        Ok(self.capabilities()?.event_context.branch(deadline).map(str::to_owned))
    }

    fn read(&mut self, _: ProjectHandle, path: String) -> Viewed<Vec<u8>> {
        Ok(self.capabilities()?.view.read(bounded(&path)?).map_err(Into::into))
    }

    fn stat(&mut self, _: ProjectHandle, path: String) -> Viewed<view::Metadata> {
        let found = self.capabilities()?.view.stat(bounded(&path)?).map(|metadata| view::Metadata {
            is_directory: metadata.is_dir(),
            size: metadata.len(),
            modified: metadata.modified().map_or(0, |time| event::millis(time.into_std())),
        });
        Ok(found.map_err(Into::into))
    }

    fn find(&mut self, _: ProjectHandle, glob: String) -> Viewed<Vec<String>> {
        let glob = bounded(&glob)?;
        self.list_files(|view, deadline| view.find(glob, deadline))
    }

    fn fingerprint(&mut self, _: ProjectHandle, globs: Vec<String>) -> Viewed<String> {
        self.list_files(|view, deadline| view.fingerprint(&globs, deadline))
    }

    fn resolve(&mut self, _: ProjectHandle, path: String) -> Viewed<String> {
        Ok(Ok(self.capabilities()?.event_context.workspace.resolve(bounded(&path)?)))
    }

    fn place(&mut self, _: ProjectHandle, name: String) -> Result<Vec<String>> {
        Ok(self.capabilities()?.event_context.workspace.place(&name).iter().map(|path| paths::text(path)).collect())
    }

    fn git_status(&mut self, _: ProjectHandle, path: String) -> Result<Result<String, String>> {
        let path = bounded(&path)?;
        self.ask_git(|git| git.status(path))
    }

    fn git_read(&mut self, _: ProjectHandle, version: view::GitVersion, path: String) -> Viewed<Vec<u8>> {
        let (path, revision) = (bounded(&path)?, if version == view::GitVersion::Head { "HEAD" } else { "" });
        let read = self.ask_git(|git| Ok(git.read(revision, path)))?.unwrap_or(Err(ViewError::Unreadable));
        self.capabilities()?.view.note(path, read.as_ref().map(drop).map_err(|error| *error));
        Ok(read.map_err(Into::into))
    }

    fn session_changes(&mut self, _: ProjectHandle) -> Result<Result<Vec<String>, String>> {
        self.ask_git(|git| git.session_changes())
    }

    fn unique_commits(&mut self, _: ProjectHandle, name: String) -> Result<Result<u32, String>> {
        let name = bounded(&name)?;
        self.ask_git(|git| git.questions()?.unique_commits(name))
    }

    fn upstream(&mut self, _: ProjectHandle) -> Result<Option<String>> {
        Ok(self.ask_git(|git| Ok(git.questions()?.upstream()))?.unwrap_or_default())
    }

    fn drop(&mut self, _: ProjectHandle) -> Result<()> {
        Ok(())
    }
}

impl state::Host for Host {
    fn get(&mut self, scope: state::Scope, key: String) -> Result<Option<String>> {
        self.capabilities()?.transaction.get(scope.into(), &key).map_err(trap)
    }

    fn set(&mut self, scope: state::Scope, key: String, value: Option<String>) -> Result<Result<(), String>> {
        Ok(self.capabilities()?.transaction.set(scope.into(), &key, value).map_err(|error| format!("{error:#}")))
    }

    fn keys(&mut self, scope: state::Scope, prefix: String) -> Result<Vec<String>> {
        self.capabilities()?.transaction.keys(scope.into(), &prefix).map_err(trap)
    }
}

impl scaffold::Host for Host {
    fn propose(&mut self, path: String, content: String) -> Result<Result<(), String>> {
        Ok(self.capabilities()?.scaffold.propose(bounded(&path)?, content).map_err(|error| error.to_string()))
    }
}

impl catalogue::Host for Host {
    fn global_options(&mut self, command: Vec<String>) -> Result<Vec<String>> {
        Ok(tenter_catalogue::global_options(&command).into_iter().map(str::to_owned).collect())
    }
}

impl debug::Host for Host {
    fn print(&mut self, text: String) -> Result<()> {
        if self.printed.len() < OUTPUT_LIMIT {
            self.printed += &text::clip(text.trim_end_matches('\n'), OUTPUT_LIMIT - self.printed.len());
            self.printed.push('\n');
        }
        Ok(())
    }
}

/// Each part of a path costs a system call, which no deadline can interrupt.
fn bounded(path: &str) -> Result<&str> {
    wasmtime::ensure!(path.len() <= MAX_PATH_BYTES, "it named a path of more than {MAX_PATH_BYTES} bytes");
    Ok(path)
}

fn no_capabilities() -> Error {
    format_err!("`describe` may use only its settings")
}

fn trap(error: anyhow::Error) -> Error {
    format_err!("{error:#}")
}
