//! The command line that a harness runs: writing it, and knowing it again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Locations, Scope, Site};
use tenter_core::event::EventName;
use tenter_core::{paths, text};

pub const PROGRAM: &str = "tenter";
// Codex and Hermes trust a command by its text, so a change to these messages costs every user their consent.
const NOT_INSTALLED: &str = "The hooks of this agent call tenter, which is not on your PATH, so this session is \
    unguarded. Install tenter and start a new session. Whoever set up the hooks can tell you where to get it.";
const GONE: &str = "tenter could not run. Run `tenter doctor` in a terminal, or take tenter out of the hooks in your \
    user settings.";
const GONE_MANAGED: &str = "tenter could not run, and the managed settings of this machine require it. Tell whoever \
    administers it.";

/// How one scope starts tenter.
pub struct Launch {
    scope: Scope,
    pub program: String,
    folders: Vec<String>,
}

impl Launch {
    pub fn in_project() -> Self {
        Self { scope: Scope::Project, program: PROGRAM.into(), folders: Vec::new() }
    }

    pub fn new(scope: Scope, locations: Locations) -> Result<Self> {
        if scope == Scope::Project {
            return Ok(Self::in_project());
        }
        let as_text = |path: &Path| {
            path.to_str().map(str::to_owned).with_context(|| format!("{} is not valid UTF-8", path.display()))
        };
        let places = locations.places;
        let mut named = Vec::new();
        // Managed wiring serves every account, so it names no one's folders.
        if scope == Scope::User {
            named.extend([
                ("--config-dir", &places.config),
                ("--cache-dir", &places.cache),
                ("--state-dir", &places.state),
            ]);
        }
        named.extend(places.managed.get(1).map(|path| ("--managed-config", path)));
        let mut folders = Vec::new();
        for (flag, path) in named {
            folders.extend([flag.to_owned(), as_text(path)?]);
        }
        Ok(Self { scope, program: as_text(&own_binary(locations)?)?, folders })
    }

    /// Never in a project, whose settings reach people who have no tenter.
    pub fn fails_closed(&self, event: EventName) -> bool {
        self.scope != Scope::Project && event == EventName::PreTool
    }

    pub fn command(&self, site: &Site, event: EventName) -> String {
        let fixed = [&self.program, "hook", "--harness", site.harness.name(), "--wiring", self.scope.name()];
        let words = fixed.into_iter().chain(self.folders.iter().map(String::as_str));
        if site.uses_powershell() && self.scope != Scope::Project {
            return format!("& {}", text::joined(words.map(|word| format!("'{}'", word.replace('\'', "''"))), " "));
        }
        let call = text::joined(words.map(quote), " ");
        let shell = match &site.shell {
            Some(shell) if !site.uses_powershell() => shell,
            _ => return call,
        };
        let gone = if self.scope == Scope::Managed { GONE_MANAGED } else { GONE };
        if self.fails_closed(event) {
            return format!("{call} || {{ echo {} >&2; exit 2; }}", quote(gone));
        }
        // Gemini CLI takes a command that is not found for a refusal, even of the prompt.
        let (is_there, message) = match self.scope {
            Scope::Project => (format!("command -v {PROGRAM} >/dev/null"), NOT_INSTALLED),
            Scope::User | Scope::Managed => (format!("test -x {}", quote(&self.program)), gone),
        };
        if event == EventName::SessionStart {
            let envelope = serde_json::json!({ shell.notice_key: message }).to_string();
            format!("{is_there} || {{ echo {}; exit 0; }}; exec {call}", quote(&envelope))
        } else {
            format!("{is_there} || exit 0; exec {call}")
        }
    }
}

/// By its name on PATH if it has one there: a package manager's link outlives the version that it points to.
fn own_binary(locations: Locations) -> Result<PathBuf> {
    let running = paths::resolve(&std::env::current_exe().context("cannot tell where tenter's binary is")?);
    let is_same = |found: &PathBuf| found.is_absolute() && paths::resolve(found) == running;
    Ok(which::which(PROGRAM).ok().filter(|found| is_same(found) && !locations.project.holds(found)).unwrap_or(running))
}

/// Also parts a `$` from what follows it, since Gemini CLI and Hermes expand variables before any quote is seen.
fn quote(word: &str) -> String {
    if word.chars().all(|character| character.is_ascii_alphanumeric() || character == '-') {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''"))
}

/// A call of `tenter hook` within a command.
#[derive(Debug)]
pub struct Invocation {
    pub program: String,
    /// Those after `hook`.
    arguments: Vec<String>,
    /// The command does nothing else, or only what `install` puts around the call. So it may be replaced.
    pub stands_alone: bool,
}

impl Invocation {
    pub fn find(command: &str) -> Option<Self> {
        let words = shlex::split(command)?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let at = (0..words.len()).find(|at| match words[*at..] {
            [_, "hook", "--harness", _, "--wiring", ..] => true,
            [program, "hook", ..] => is_tenter(program),
            _ => false,
        })?;
        let (before, program, rest) = (&words[..at], words[at], &words[at + 2..]);
        let is_syntax = |word: &&str| !word.starts_with('/') && word.contains([';', '|', '&', '<', '>']);
        let (arguments, after) = rest.split_at(rest.iter().position(is_syntax).unwrap_or(rest.len()));
        let starts_plainly = matches!(
            before,
            [] | ["exec" | "&"]
                | ["command", "-v", _, ">/dev/null", "||", "exit", "0;", "exec"]
                | ["command", "-v", _, ">/dev/null", "||", "{", "echo", _, "exit", "0;", "};", "exec"]
                | ["test", "-x", _, "||", "exit", "0;", "exec"]
                | ["test", "-x", _, "||", "{", "echo", _, "exit", "0;", "};", "exec"]
        );
        let ends_plainly =
            matches!(after, [] | ["||", "exit", "2"] | ["||", "{", "echo", _, ">&2;", "exit", "2;", "}"]);
        Some(Self {
            program: program.to_owned(),
            arguments: arguments.iter().map(|word| word.to_string()).collect(),
            stands_alone: starts_plainly && ends_plainly && !command.trim().contains('\n'),
        })
    }

    /// The value of an option such as `--wiring`.
    pub fn option(&self, name: &str) -> Option<String> {
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            if word == name {
                return words.next().cloned();
            }
            if let Some(value) = word.strip_prefix(name).and_then(|rest| rest.strip_prefix('=')) {
                return Some(value.to_owned());
            }
        }
        None
    }
}

fn is_tenter(program: &str) -> bool {
    Path::new(program).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(PROGRAM))
}

/// Whether `install` and `uninstall` may replace or remove this hook.
pub fn is_ours(hook: &serde_json::Value) -> bool {
    hook["command"].as_str().and_then(Invocation::find).is_some_and(|invocation| invocation.stands_alone)
}
