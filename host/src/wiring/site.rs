//! What differs between the harnesses that have settings of their own.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Scope;
use super::command::Launch;
use super::document::Syntax;
use super::shape::{self, Reach};
use tenter_core::event::EventName;
use tenter_harness::{self as harness, Harness};
use tenter_runtime::workspace::Workspace;

/// Longer than the deadline that `tenter hook` sets itself.
const TIMEOUT_SECONDS: u64 = 30;
/// Codex waits no longer at the end of a session, and warns at every start of a hook that asks for more.
pub const CODEX_SESSION_END_SECONDS: u64 = 3;
pub const COPILOT_TRUST: &str = "Start `copilot` here and trust the folder for future sessions.";

#[derive(Debug)]
pub struct Site {
    pub harness: Harness,
    pub title: &'static str,
    /// Under the project's root, and usually under the home.
    pub folder: &'static str,
    pub file: &'static str,
    pub syntax: Syntax,
    /// What starts a hook's command on Unix.
    pub shell: Option<&'static str>,
    /// The first is the default.
    pub scopes: &'static [Scope],
    pub timeout_units_per_second: u64,
    /// What only the user can do before the hooks run.
    pub consent: Option<&'static str>,
}

pub static SITES: [Site; 4] = [
    Site {
        harness: Harness::Claude,
        title: "Claude Code",
        folder: ".claude",
        file: "settings.json",
        syntax: Syntax::Json,
        shell: Some("sh"),
        scopes: &[Scope::Project, Scope::User, Scope::Managed],
        timeout_units_per_second: 1,
        consent: None,
    },
    Site {
        harness: Harness::Codex,
        title: "Codex",
        folder: ".codex",
        file: "hooks.json",
        syntax: Syntax::Json,
        shell: Some("bash"),
        scopes: &[Scope::Project, Scope::User, Scope::Managed],
        timeout_units_per_second: 1,
        consent: Some("Start `codex` here, trust the folder, and trust tenter's hooks when it asks or under /hooks."),
    },
    Site {
        harness: Harness::Gemini,
        title: "Gemini CLI",
        folder: ".gemini",
        file: "settings.json",
        syntax: Syntax::JsonWithComments,
        shell: Some("bash"),
        scopes: &[Scope::Project, Scope::User, Scope::Managed],
        timeout_units_per_second: 1000,
        consent: Some("Start `gemini` here and trust the folder."),
    },
    Site {
        harness: Harness::Hermes,
        title: "Hermes",
        folder: ".hermes",
        file: "config.yaml",
        syntax: Syntax::Yaml,
        shell: None,
        scopes: &[Scope::User],
        timeout_units_per_second: 1,
        consent: Some("Start `hermes` in a terminal and accept each of tenter's hooks, in each profile that you use."),
    },
];

impl Site {
    /// A harness with no settings of its own runs Claude Code's hooks.
    pub fn of(harness: Harness) -> &'static Self {
        SITES.iter().find(|site| site.harness == harness).unwrap_or(&SITES[0])
    }

    pub fn title_of(harness: Harness) -> &'static str {
        match harness {
            Harness::Cursor => "Cursor",
            Harness::Copilot => "Copilot CLI",
            _ => Self::of(harness).title,
        }
    }

    /// That of the active profile, for a harness that has profiles.
    pub fn user_folder(&self, home: &Path) -> PathBuf {
        let folder = self.first_user_folder(home);
        self.harness.active_profile(&folder).unwrap_or(folder)
    }

    fn first_user_folder(&self, home: &Path) -> PathBuf {
        harness::moved_folder(self.folder).unwrap_or_else(|| home.join(self.folder))
    }

    pub fn settings(&self, scope: Scope, workspace: &Workspace) -> PathBuf {
        match scope {
            Scope::Project => workspace.project.root.join(self.folder).join(self.file),
            Scope::User => self.user_folder(&workspace.places.home).join(self.file),
            Scope::Managed => harness::managed_file(self.harness).unwrap_or_default(),
        }
    }

    /// Like [`Self::settings`], with a file for each of the user's profiles.
    pub fn all_settings(&self, scope: Scope, workspace: &Workspace) -> Vec<PathBuf> {
        if scope != Scope::User {
            return vec![self.settings(scope, workspace)];
        }
        let first = self.first_user_folder(&workspace.places.home);
        let others = self.harness.profiles(&first);
        [first].iter().chain(&others).map(|folder| folder.join(self.file)).collect()
    }

    pub fn syntax_at(&self, scope: Scope) -> Syntax {
        if (self.harness, scope) == (Harness::Codex, Scope::Managed) { Syntax::Toml } else { self.syntax }
    }

    /// Whether the user seems to have this agent: its program, or a folder of its settings.
    pub fn is_present(&self, workspace: &Workspace) -> bool {
        let has_folder = |scope: &Scope| self.settings(*scope, workspace).parent().is_some_and(Path::is_dir);
        self.scopes.iter().any(has_folder) || which::which(self.harness.name()).is_ok()
    }

    /// Why the harness cannot read a settings file, although tenter can.
    pub fn objection(&self, text: &str) -> Option<&'static str> {
        let minds_bom = matches!(self.harness, Harness::Codex | Harness::Gemini);
        (minds_bom && text.starts_with('\u{feff}')).then_some("it starts with a byte-order mark; save it without one")
    }

    /// Why the harness drops the whole of a user's or a project's file, although it can read it.
    pub fn fatal_flaws(&self, settings: &Value) -> Option<String> {
        let flaws = shape::flaws(self.harness, settings).into_iter().filter(|flaw| flaw.reach == Reach::File);
        let causes: Vec<_> = flaws.map(|flaw| flaw.cause).take(5).collect();
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    /// Each of the harness's events once, with the first of tenter's that it stands for.
    pub fn events(&self) -> impl Iterator<Item = (&'static str, EventName)> {
        let all = self.harness.events();
        let is_first = move |index: usize| all[..index].iter().all(|(earlier, _)| *earlier != all[index].0);
        (0..all.len()).filter(move |index| is_first(*index)).map(move |index| all[index])
    }

    /// The hook that belongs under each event.
    pub fn hooks(&self, launch: &Launch) -> Vec<(&'static str, Value)> {
        self.events().map(|(native, event)| (native, self.hook(launch, event))).collect()
    }

    fn hook(&self, launch: &Launch, event: EventName) -> Value {
        let (command, timeout) = (launch.command(self, event), TIMEOUT_SECONDS * self.timeout_units_per_second);
        match self.harness {
            // Hermes 0.19 passes over this key, and later versions obey it.
            Harness::Hermes if launch.fails_closed(event) => {
                json!({ "command": command, "timeout": timeout, "fail_closed": true })
            }
            Harness::Hermes => json!({ "command": command, "timeout": timeout }),
            Harness::Gemini => json!({ "name": "tenter", "type": "command", "command": command, "timeout": timeout }),
            Harness::Claude if launch.fails_closed(event) => {
                json!({ "type": "command", "command": command, "timeout": timeout, "onFailure": "block" })
            }
            Harness::Codex if event == EventName::SessionEnd => {
                json!({ "type": "command", "command": command, "timeout": CODEX_SESSION_END_SECONDS })
            }
            _ => json!({ "type": "command", "command": command, "timeout": timeout }),
        }
    }
}
