//! The command line that `install` gives a harness to run.

mod invocation;

use std::path::Path;

use anyhow::{Context, Result};

use super::binary::own_binary;
use super::{Locations, OnWindows, Scope, Site, powershell};
pub use invocation::{Invocation, is_ours};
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
const NOT_ON_PATH: &str = "tenter could not run, so nothing was checked. This project has a plugin that needs it. \
    Install tenter, and run `tenter doctor` in a terminal. To work without it, delete the plugin's file, `tenter.js`.";

/// How one scope starts tenter.
pub struct Launch {
    pub scope: Scope,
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
            path.to_str().map(|_| paths::text(path)).with_context(|| format!("{} is not valid UTF-8", path.display()))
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
        named.extend(places.named_managed().map(|path| ("--managed-config", path)));
        named.extend(places.named_store.as_ref().map(|path| ("--store-dir", path)));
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
        if let Some(alone) = self.alone(site, event) {
            return alone;
        }
        let for_sh = self.for_sh(site, event);
        match self.for_powershell(site, event) {
            Some(powershell) if site.windows_key().is_none() => powershell::for_both(&powershell, &for_sh),
            _ => for_sh,
        }
    }

    /// For a harness whose shell on Windows takes no line that serves `sh` too. There a command is only the call.
    fn alone(&self, site: &Site, event: EventName) -> Option<String> {
        let words = self.words(site);
        match site.shell.as_ref()?.on_windows {
            OnWindows::EitherShell | OnWindows::PowerShell | OnWindows::OwnCommand(_) => None,
            OnWindows::Cmd | OnWindows::PowerShellPipe if self.scope == Scope::Project => Some(line(words)),
            _ if !cfg!(windows) => None,
            OnWindows::PowerShellPipe => Some(powershell::call(&words)),
            OnWindows::Cmd => {
                let call = text::joined(words.into_iter().map(quote_for_cmd), " ");
                Some(if self.fails_closed(event) { format!("{call} || exit 2") } else { call })
            }
        }
    }

    /// Whether `install` writes this command, or has written it in an earlier release.
    pub fn writes(&self, command: &str, site: &Site, event: EventName) -> bool {
        [Some(self.command(site, event)), Some(self.for_sh(site, event)), self.for_powershell(site, event)]
            .contains(&Some(command.to_owned()))
    }

    /// A project's wiring is the same on every system. Any other serves only the machine that it is written on.
    pub fn for_powershell(&self, site: &Site, event: EventName) -> Option<String> {
        let shell = site.shell.as_ref().filter(|_| cfg!(windows) || self.scope == Scope::Project)?;
        let words = self.words(site);
        if self.fails_closed(event) {
            return Some(powershell::or_refuse(&words, self.if_missing()));
        }
        let notice = shell.notice_key.filter(|_| event == EventName::SessionStart).zip(Some(self.if_missing()));
        Some(powershell::if_there(&words, notice))
    }

    fn words(&self, site: &Site) -> Vec<&str> {
        let fixed = [&self.program, "hook", "--harness", site.harness.name(), "--wiring", self.scope.name()];
        fixed.into_iter().chain(self.folders.iter().map(String::as_str)).collect()
    }

    fn if_missing(&self) -> &'static str {
        match self.scope {
            Scope::Project => NOT_INSTALLED,
            Scope::User => GONE,
            Scope::Managed => GONE_MANAGED,
        }
    }

    fn for_sh(&self, site: &Site, event: EventName) -> String {
        let (call, message) = (line(self.words(site)), self.if_missing());
        let Some(shell) = &site.shell else { return call };
        if self.fails_closed(event) {
            let envelope = shell.refusal.map(|refusal| format!("echo {}; ", quote(&refusal(message).to_string())));
            return format!("{call} || {{ {}echo {} >&2; exit 2; }}", envelope.unwrap_or_default(), quote(message));
        }
        // Gemini CLI takes a command that is not found for a refusal, even of the prompt.
        let is_there = match self.scope {
            Scope::Project => format!("command -v {PROGRAM} >/dev/null"),
            Scope::User | Scope::Managed => format!("test -x {}", quote(&self.program)),
        };
        if let Some(key) = shell.notice_key.filter(|_| event == EventName::SessionStart) {
            let envelope = serde_json::json!({ key: message }).to_string();
            format!("{is_there} || {{ echo {}; exit 0; }}; exec {call}", quote(&envelope))
        } else {
            format!("{is_there} || exit 0; exec {call}")
        }
    }
}

/// What a plugin says if tenter gives it no answer. Unlike a command, it fails closed in a project too.
pub fn if_plugin_fails(scope: Scope) -> &'static str {
    match scope {
        Scope::Project => NOT_ON_PATH,
        Scope::User => GONE,
        Scope::Managed => GONE_MANAGED,
    }
}

/// The words as one command of `sh`.
pub fn line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    text::joined(words.into_iter().map(quote), " ")
}

pub fn is_bare_word(word: &str) -> bool {
    word.chars().all(|character| character.is_ascii_alphanumeric() || character == '-')
}

/// `cmd` expands a variable even inside quotes, and no path on Windows holds a `"`.
fn quote_for_cmd(word: &str) -> String {
    if is_bare_word(word) { word.to_owned() } else { format!("\"{}\"", word.replace('%', "\"^%\"")) }
}

/// Also parts a `$` from what follows it, since Gemini CLI and Hermes expand variables before any quote is seen.
fn quote(word: &str) -> String {
    if is_bare_word(word) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''").replace('$', "$''"))
}
