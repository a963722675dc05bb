//! Starting an action, by way of its supervisor.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tenter_core::config::{Action, Filling, Layer, MESSAGE_VARIABLE};
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::git::Git;
use tenter_core::{paths, text, watchdog};
use tenter_harness::scripts;
use tenter_harness::wiring::timeout;

use super::supervisor::{self, End, Order, Outcome};
use super::{Due, Hook, Run, answer, confinement, matching};
use crate::audit::Record;
use crate::event_context::EventContext;
use crate::workspace::Workspace;

/// Where a project keeps the versions of its tools that it has chosen.
const TOOL_FOLDERS: [&str; 2] = ["node_modules/.bin", if cfg!(windows) { ".venv/Scripts" } else { ".venv/bin" }];
/// A variable may hold 128 kB on Linux, and a whole command line 32 kB on Windows.
const MESSAGE_LIMIT: usize = 16 << 10;
/// What the hook may take after an action, if the harness waits that long.
const AFTERWARDS: Duration = Duration::from_secs(25);

pub struct Launcher {
    hook: Hook,
    /// How long the harness waits for the hook.
    wired: Duration,
}

/// Whether an action has started this agent, as one that asks a model does. Its hooks would start the next.
pub fn is_nested(workspace: &Workspace) -> bool {
    supervisor::is_above(&workspace.places.state)
}

impl Launcher {
    pub fn new(hook: Hook, workspace: &Workspace) -> Self {
        Self { wired: hook.reply_to.timeout(hook.scope.as_deref(), workspace.locations()), hook }
    }

    /// Runs the action, and waits for it.
    pub fn run(&self, due: &Due, event_context: &EventContext) -> Run {
        let action = due.action(&event_context.workspace.config.actions);
        let (started, wanted) = (Instant::now(), action.timeout(event_context.event.name));
        let available = timeout::for_actions(self.wired);
        let deadline = (started + wanted).min(self.hook.started + available);
        watchdog::move_deadline((deadline + AFTERWARDS).min(self.hook.started + (available + self.wired) / 2));
        watchdog::wake();

        let root = &due.root;
        let before = Vec::from_iter(due.files.iter().map(|file| contents(&root.join(file))));
        let mut outcomes = Vec::new();
        for mut order in orders(due, event_context, &self.hook) {
            order.timeout = deadline.saturating_duration_since(Instant::now());
            let outcome = supervise(&order).unwrap_or_else(|error| Outcome::of(End::NotStarted(format!("{error:#}"))));
            let has_ended = matches!(outcome.end, End::Exited(_));
            outcomes.push(outcome);
            if !has_ended {
                break;
            }
        }
        let changed = due.files.iter().zip(before).filter(|(file, before)| contents(&root.join(file)) != *before);
        let circumstances = answer::Circumstances {
            changed: changed.map(|(file, _)| paths::text(file)).collect(),
            cut_short_by: (deadline < started + wanted).then_some(self.wired),
            elapsed: started.elapsed(),
            reply_to: &self.hook.reply_to,
        };
        answer::of(due, event_context, &outcomes, &circumstances)
    }

    /// Starts the action, and leaves it to its supervisor.
    pub fn start(due: &Due, event_context: &EventContext, hook: &Hook) -> Result<()> {
        orders(due, event_context, hook).iter().try_for_each(|order| spawn(order).map(drop))
    }

    /// The program that would be started, or why there is none.
    pub fn find_program(action: &Action, workspace: &Workspace) -> Result<PathBuf, String> {
        let (name, root) = (action.table.run.program(), &workspace.project.root);
        let file = workspace.places.expand(root, Path::new(name));
        let wanted = if name.contains('/') { file.as_os_str() } else { name.as_ref() };
        let mut found = which::which_in(wanted, search_path(action, workspace), root).ok();
        let wants_git_bash = cfg!(windows) && name == "sh";
        if wants_git_bash {
            found = Git::bundled_shell(&workspace.project.repositories).or(found);
        }
        found.ok_or_else(|| match name.contains('/') {
            false if wants_git_bash => {
                "a `run` that is one string needs the `sh` of Git for Windows; install that, or write a list".into()
            }
            true if file.is_file() => format!("`{name}` is not executable"),
            true => format!("there is no file `{name}`"),
            false if name.contains(' ') => {
                format!("there is no program `{name}`; in a list, each word is a string of its own")
            }
            false => format!("there is no program `{name}` on the PATH"),
        })
    }
}

fn contents(file: &Path) -> Option<Digest> {
    disk::read(file, 16 * MEGABYTE).ok().flatten().map(Digest::of)
}

/// One for each call that a script wants to hear of, and otherwise one.
fn orders(due: &Due, event_context: &EventContext, hook: &Hook) -> Vec<Order> {
    let EventContext { event, workspace, .. } = event_context;
    let (action, root) = (due.action(&workspace.config.actions), &due.root);
    let is_script = action.table.protocol.is_some();
    let message = as_argument(event.text.as_deref().unwrap_or_default());
    let variables = [
        ("TENTER_EVENT", event.name.name().into()),
        ("TENTER_HARNESS", event.harness.into()),
        ("TENTER_SESSION", as_argument(event.session.as_deref().unwrap_or_default()).into()),
        ("TENTER_PROJECT", root.into()),
        (scripts::PROJECT_VARIABLE, scripts_folder(action, hook, workspace).into()),
        (MESSAGE_VARIABLE, (&message).into()),
    ];
    let search_path = search_path(action, workspace).map(|path| ("PATH", path));
    let order = Order {
        program: Launcher::find_program(action, workspace).map(Into::into),
        arguments: action.table.run.arguments((!is_script).then_some(Filling { files: &due.files, message: &message })),
        folder: root.into(),
        variables: variables.into_iter().chain(search_path).map(|(name, value)| (name.to_owned(), value)).collect(),
        input: String::new(),
        timeout: action.timeout(event.name),
        bounds: action.table.confine.then(|| confinement::Bounds::of(root, &workspace.places)),
        is_awaited: !action.table.background,
        state: workspace.places.state.clone().into(),
        log: workspace.log(),
        record: Record::of_action(event, &workspace.project.root, action, &due.files),
    };
    let with_call = |call| Order { input: scripts::payload(event, call).to_string(), ..order.clone() };
    if !due.calls.is_empty() {
        return due.calls.iter().map(Some).map(with_call).collect();
    }
    vec![with_call(matching::script_calls(event_context).first())]
}

/// Where the script's own files are. In a worktree that may be the main checkout, as it is for Claude Code.
fn scripts_folder(action: &Action, hook: &Hook, workspace: &Workspace) -> PathBuf {
    let of_config = action.location.file.ancestors().nth(2).filter(|_| action.layer.needs_trust());
    hook.reply_to.project_dir().or(of_config.map(Path::to_owned)).unwrap_or_else(|| workspace.project.root.clone())
}

/// A leading space keeps text from being read as an option.
fn as_argument(text: &str) -> String {
    let text = text::clip(&text::printable(&text::clip(text, MESSAGE_LIMIT)), MESSAGE_LIMIT);
    if text.starts_with(['-', '@']) { format!(" {text}") } else { text }
}

/// A trusted project's own tools come first, except for an administrator's action and for a script.
fn search_path(action: &Action, workspace: &Workspace) -> Option<OsString> {
    let path = std::env::var_os("PATH");
    let may_choose = action.layer != Layer::Managed && action.table.protocol.is_none();
    let own = TOOL_FOLDERS.iter().map(|folder| workspace.project.root.join(folder)).filter(|folder| folder.is_dir());
    let mut folders = Vec::from_iter(own);
    if folders.is_empty() || !may_choose || !workspace.trusts_code_for(action) {
        return path;
    }
    folders.extend(path.iter().flat_map(std::env::split_paths));
    std::env::join_paths(folders).ok().or(path)
}

fn supervise(order: &Order) -> Result<Outcome> {
    // The supervisor takes the end of its input for the end of this hook, so that stays open.
    let (mut child, mut said) = (spawn(order)?, Vec::new());
    child.stdout.take().context("its supervisor has no output")?.read_to_end(&mut said)?;
    let status = child.wait()?;
    serde_json::from_slice(&said).ok().with_context(|| format!("its supervisor ended with {status}"))
}

/// The supervisor shares neither the hook's streams nor its process group, so it outlives a hook that is ended.
fn spawn(order: &Order) -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(supervisor::SUBCOMMAND).stdin(Stdio::piped()).stderr(Stdio::null());
    command.stdout(if order.is_awaited { Stdio::piped() } else { Stdio::null() });
    crate::processes::set_apart(&mut command);
    let mut child = command.spawn().context("its supervisor cannot be started")?;
    let line = serde_json::to_string(order)? + "\n";
    child.stdin.as_mut().context("its supervisor has no input")?.write_all(line.as_bytes())?;
    Ok(child)
}
