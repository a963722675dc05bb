//! What the agent is doing, in the same words for every harness.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;

use crate::action::{Access, Action};
use crate::names::named_enum;
use crate::output::Output;

named_enum! {
    pub enum EventName {
        SessionStart = "session-start",
        SessionEnd = "session-end",
        Prompt = "prompt",
        PreTool = "pre-tool",
        PostTool = "post-tool",
        Stop = "stop",
        SubagentStart = "subagent-start",
        SubagentStop = "subagent-stop",
        TaskCreated = "task-created",
        TaskCompleted = "task-completed",
        PreCompact = "pre-compact",
        Notification = "notification",
        Command = "command",
    }
}

impl EventName {
    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }

    pub fn bounds_session(self) -> bool {
        matches!(self, Self::SessionStart | Self::SessionEnd)
    }

    /// Whether there is anything to refuse at this event.
    pub fn can_be_refused(self) -> bool {
        !matches!(
            self,
            Self::SessionStart | Self::SessionEnd | Self::SubagentStart | Self::PreCompact | Self::Notification
        )
    }

    pub fn is_about_tool(self) -> bool {
        matches!(self, Self::PreTool | Self::PostTool)
    }

    /// Whether the detail `source` tells its cause.
    pub fn has_source(self) -> bool {
        matches!(self, Self::SessionStart | Self::SessionEnd | Self::PreCompact | Self::Notification)
    }

    /// Whether the agent goes on without an answer, or has nothing left to do.
    pub fn only_informs(self) -> bool {
        matches!(self, Self::SessionEnd | Self::Notification)
    }

    /// Whether the agent holds some work to be done.
    pub fn judges_work(self) -> bool {
        self.is_stop() || self == Self::TaskCompleted
    }

    /// Whether an action can be given files: those of the call, or those that the session has changed.
    pub fn has_files(self) -> bool {
        self.is_about_tool() || self.judges_work() || matches!(self, Self::SessionEnd | Self::PreCompact)
    }
}

named_enum! {
    pub enum ToolKind {
        Shell = "shell",
        Read = "read",
        Write = "write",
        Search = "search",
        Delegate = "delegate",
        Mcp = "mcp",
        Other = "other",
    }
}

/// The source of a notification that says that a call waits for the person's consent.
pub const APPROVAL_WAITS: &str = "permission_prompt";

#[derive(Clone, Debug)]
pub struct Event {
    pub name: EventName,
    pub harness: &'static str,
    pub session: Option<String>,
    pub task: Option<String>,
    /// Milliseconds since 1970.
    pub time: u64,
    /// Where the harness says that the agent is. Absolute.
    pub cwd: PathBuf,
    /// The harness reports where the session began, even after a `cd`.
    pub cwd_is_stale: bool,
    pub args: Vec<String>,
    pub agent: Option<Subagent>,
    pub by_person: bool,
    /// A stop that follows a blocked one.
    pub repeated: bool,
    /// A stop that ends no work: the agent only waits for something in the background.
    pub waiting: bool,
    /// It happened earlier, so the files and the repository are no longer as it found them.
    pub is_replayed: bool,
    pub tool: Option<ToolCall>,
    /// At post-tool.
    pub output: Option<Arc<Output>>,
    pub text: Option<String>,
    pub details: Vec<(&'static str, String)>,
    pub payload: Arc<str>,
}

impl Event {
    pub fn new(name: EventName, harness: &'static str, cwd: PathBuf) -> Self {
        Self {
            name,
            harness,
            session: None,
            task: None,
            time: now(),
            cwd,
            cwd_is_stale: false,
            args: Vec::new(),
            agent: None,
            by_person: false,
            repeated: false,
            waiting: false,
            is_replayed: false,
            tool: None,
            output: None,
            text: None,
            details: Vec::new(),
            payload: "{}".into(),
        }
    }

    pub fn detail(&self, name: &str) -> Option<&str> {
        self.details.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }

    /// As `when.agents` sees it.
    pub fn agent_type(&self) -> &str {
        self.agent.as_ref().map_or("main", |agent| agent.kind.as_deref().unwrap_or_default())
    }

    pub fn shell(&self) -> Option<&str> {
        match &self.tool.as_ref()?.action {
            Action::Shell(script) | Action::OtherShell { script, .. } => Some(script),
            _ => None,
        }
    }

    /// The same call with other shell text, or `None` if it is not a shell call.
    pub fn with_shell(&self, script: &str) -> Option<Self> {
        let old = self.shell()?;
        let mut event = self.clone();
        let tool = event.tool.as_mut()?;
        if let Action::Shell(own) | Action::OtherShell { script: own, .. } = &mut tool.action {
            script.clone_into(own);
        }
        for value in tool.input.as_object_mut()?.values_mut().filter(|value| value.as_str() == Some(old)) {
            *value = script.into();
        }
        Some(event)
    }
}

#[derive(Clone, Debug)]
pub struct Subagent {
    pub id: String,
    /// Without a plugin prefix.
    pub kind: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ToolCall {
    pub name: String,
    pub kind: ToolKind,
    pub input: Value,
    pub action: Action,
    /// Where the tool runs, if that is not the agent's directory. May be relative to it.
    pub dir: Option<PathBuf>,
    /// It may run somewhere else, and the harness does not tell.
    pub hides_dir: bool,
    pub outcome: Lazy<Outcome>,
    /// The tool may write other text than its input says.
    pub may_alter_text: bool,
}

impl ToolCall {
    /// A file tool that is known to change nothing.
    pub fn only_reads(&self) -> bool {
        matches!(self.kind, ToolKind::Read | ToolKind::Search)
            && matches!(&self.action, Action::Files(files) if files.iter().all(|file| file.access == Access::Read))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed,
    Unknown,
}

impl Outcome {
    pub fn of_exit_code(code: i64) -> Self {
        if code == 0 { Self::Succeeded } else { Self::Failed }
    }
}

/// A fact that may have to be looked up, which is done only if someone asks.
#[derive(Clone, Debug)]
pub struct Lazy<T>(Arc<LazyLock<T, Lookup<T>>>);

type Lookup<T> = Box<dyn FnOnce() -> T + Send>;

impl<T: Copy> Lazy<T> {
    pub fn new(look_up: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(look_up))))
    }

    pub fn get(&self) -> T {
        **self.0
    }
}

impl<T: Copy + Send + 'static> From<T> for Lazy<T> {
    fn from(known: T) -> Self {
        Self::new(move || known)
    }
}

/// Milliseconds since 1970.
pub fn now() -> u64 {
    millis(SystemTime::now())
}

pub fn millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// In RFC 3339, to the second.
pub fn timestamp(millis: u64) -> String {
    /// The last moment that it can name.
    const LATEST: u64 = 253_402_300_799_000;
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis.min(LATEST))).to_string()
}
