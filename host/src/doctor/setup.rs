//! Every file that one harness takes hooks from, and the hooks in them that call tenter.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::plugins::{self, Plugin};
use crate::wiring::command::{Invocation, PROGRAM};
use crate::wiring::document::{self, Hook, Syntax};
use crate::wiring::{Scope, Site};
use tenter_core::paths;
use tenter_harness::Harness;
use tenter_runtime::workspace::Workspace;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Managed,
    Project,
    User,
    /// With the plugin's folder.
    Plugin(PathBuf),
}

pub struct Source {
    pub path: PathBuf,
    pub origin: Origin,
    pub settings: Value,
}

pub struct Unreadable {
    pub path: PathBuf,
    pub cause: anyhow::Error,
    pub mentions_tenter: bool,
}

pub struct Wiring {
    pub source: Rc<Source>,
    pub hook: Hook,
    pub command: String,
}

pub struct Setup<'a> {
    pub site: &'static Site,
    pub workspace: &'a Workspace,
    /// Highest precedence first.
    pub sources: Vec<Rc<Source>>,
    pub unreadable: Vec<Unreadable>,
    pub plugins: Vec<Plugin>,
    pub wirings: Vec<Wiring>,
}

impl<'a> Setup<'a> {
    pub fn read(site: &'static Site, workspace: &'a Workspace) -> Self {
        let (sources, unreadable, plugins, wirings) = Default::default();
        let mut setup = Self { site, workspace, sources, unreadable, plugins, wirings };
        for (origin, path) in setup.files() {
            setup.load(origin, path, false);
        }
        if site.harness == Harness::Claude {
            setup.plugins = plugins::enabled(&setup);
            for Plugin { is_tenter, root } in setup.plugins.clone() {
                for path in plugins::hook_files(&root) {
                    setup.load(Origin::Plugin(root.clone()), path, is_tenter);
                }
            }
        }
        setup
    }

    /// Takes a file out, as the harness does, with the hooks that it holds.
    pub fn drop_file(&mut self, path: PathBuf, cause: String) {
        self.sources.retain(|source| source.path != path);
        self.wirings.retain(|wiring| wiring.source.path != path);
        self.add_unreadable(path, anyhow!(cause), false);
    }

    pub fn managed_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|source| source.origin == Origin::Managed).map(|source| &**source)
    }

    pub fn user_folder(&self) -> PathBuf {
        self.site.user_folder(&self.workspace.places.home)
    }

    /// The project's files in one checkout, highest precedence first.
    pub fn files_in(&self, root: &Path) -> Vec<PathBuf> {
        let names: &[_] = match self.site.harness {
            Harness::Claude => &["settings.local.json", "settings.json"],
            Harness::Codex => &["config.toml", "hooks.json"],
            Harness::Gemini => &["settings.json"],
            _ => &[],
        };
        let folder = root.join(self.site.folder);
        let is_users = paths::resolve(&folder) == paths::resolve(&self.user_folder());
        names.iter().filter(|_| !is_users).map(|name| folder.join(name)).collect()
    }

    fn files(&self) -> Vec<(Origin, PathBuf)> {
        let project = &self.workspace.project;
        let is_codex = self.site.harness == Harness::Codex;
        // In a worktree Codex reads the main checkout's hooks, provided that the worktree has a folder for it.
        let has_folder = project.root.join(self.site.folder).is_dir();
        let in_project = self.files_in(if is_codex && has_folder { &project.anchor } else { &project.root });
        let user = [self.user_folder().join("config.toml")].into_iter().filter(|_| is_codex);
        let user = user.chain([self.site.settings(Scope::User, self.workspace)]);
        let managed = self.site.harness.managed_files().into_iter().map(|path| (Origin::Managed, path));
        let in_project = in_project.into_iter().map(|path| (Origin::Project, path));
        managed.chain(in_project).chain(user.map(|path| (Origin::User, path))).collect()
    }

    fn load(&mut self, origin: Origin, path: PathBuf, all_are_tenters: bool) {
        let settings = match self.parse(&path) {
            Ok(Some(settings)) => settings,
            Ok(None) => return,
            Err(cause) => return self.add_unreadable(path, cause, all_are_tenters),
        };
        // Claude Code keeps what it can of a managed file, and a plugin's files have a form of their own.
        if matches!(origin, Origin::Project | Origin::User)
            && !is_toml(&path)
            && let Some(cause) = self.site.fatal_flaws(&settings)
        {
            return self.add_unreadable(path, anyhow!(cause), false);
        }
        let source = Rc::new(Source { path, origin, settings });
        for hook in self.site.syntax.hooks(&source.settings) {
            if let Some(command) = hook.fields["command"].as_str().filter(|it| all_are_tenters || calls_tenter(it)) {
                self.wirings.push(Wiring { source: source.clone(), command: command.trim().to_owned(), hook });
            }
        }
        self.sources.push(source);
    }

    fn add_unreadable(&mut self, path: PathBuf, cause: anyhow::Error, is_tenters: bool) {
        let text = document::read(&path).ok().flatten();
        let mentions_tenter = is_tenters || text.is_some_and(|text| text.contains(PROGRAM));
        self.unreadable.push(Unreadable { path, cause, mentions_tenter });
    }

    /// As the harness would read it.
    pub fn parse(&self, path: &Path) -> Result<Option<Value>> {
        let Some(text) = document::read(path)? else { return Ok(None) };
        if is_toml(path) {
            return Syntax::Toml.parse(&text).map(Some);
        }
        self.site.objection(&text).map_or_else(|| self.site.syntax.parse(&text).map(Some), |cause| Err(anyhow!(cause)))
    }

    pub fn wires_tenter(&self, path: &Path) -> bool {
        let hooks = self.site.syntax.hooks(&self.parse(path).ok().flatten().unwrap_or_default());
        hooks.iter().any(|hook| hook.fields["command"].as_str().is_some_and(calls_tenter))
    }

    /// The value that counts at a JSON pointer, and the file that sets it.
    pub fn setting(&self, pointer: &str) -> Option<(&Value, &Source)> {
        self.sources.iter().find_map(|source| Some((source.settings.pointer(pointer)?, &**source)))
    }

    /// A variable as the harness sees it. Claude Code's settings can set any.
    pub fn variable(&self, name: &str) -> Option<String> {
        let set = self.setting(&format!("/env/{name}")).filter(|_| self.site.harness == Harness::Claude);
        set.map(|(value, _)| as_text(value)).or_else(|| std::env::var(name).ok())
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(|value| is_yes(&value))
    }

    /// Whether a stranger may have written the file at this path.
    pub fn is_in_repository(&self, path: &Path) -> bool {
        let Workspace { project, places, .. } = self.workspace;
        let has_own_root = !places.home.starts_with(&project.root);
        let holds = |path: &Path| project.holds(path) || has_own_root && path.starts_with(&project.root);
        holds(&paths::tidy(path)) || holds(&paths::resolve(path))
    }

    pub fn is_repositorys(&self, source: &Source) -> bool {
        source.origin == Origin::Project || self.is_in_repository(&source.path)
    }

    /// The scope with which `install` and `uninstall` change this file.
    pub fn scope_of(&self, path: &Path) -> Option<Scope> {
        self.site.scopes.iter().copied().find(|scope| self.site.settings(*scope, self.workspace) == path)
    }

    /// The command that writes this file's hooks afresh, or else what to do by hand.
    pub fn rewiring(&self, source: &Source) -> String {
        match self.scope_of(&source.path) {
            Some(scope) => format!("Run `tenter install --harness {} --scope {scope}`.", self.site.harness),
            None => format!("Remove it there and run `tenter install --harness {}`.", self.site.harness),
        }
    }
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn is_yes(text: &str) -> bool {
    ["1", "true", "yes", "on"].contains(&text.trim().to_lowercase().as_str())
}

/// Directly, in a nested shell, or through a script that is named after it.
fn calls_tenter(command: &str) -> bool {
    let is_named =
        |word: &str| Path::new(word).file_name().is_some_and(|name| name.to_string_lossy().starts_with(PROGRAM));
    let words = shlex::split(command).unwrap_or_default();
    Invocation::find(command).is_some()
        || command.contains("tenter hook")
        || words.iter().take(2).any(|word| is_named(word) && word != PROGRAM)
}
