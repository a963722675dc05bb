//! The host, for native tests. The `testing` module fills it in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::testing::HOME;
use crate::{
    ActionRun, Change, Command, Doubt, GitVersion, Loss, Metadata, Outcome, Output, Subagent, Target, Touch,
    ViewErrorKind, glob, path,
};

#[derive(Clone, Debug, Default)]
pub struct Event {
    pub name: String,
    pub harness: String,
    pub session: Option<String>,
    pub task: Option<String>,
    pub time: u64,
    pub cwd: String,
    pub args: Vec<String>,
    pub agent: Option<Subagent>,
    pub by_person: bool,
    pub tool: Option<String>,
    pub tool_kind: Option<String>,
    pub input: Option<String>,
    pub outcome: Outcome,
    pub output: Option<Output>,
    pub text: Option<String>,
    pub shell: Option<String>,
    pub details: BTreeMap<String, String>,
    pub commands: Vec<Command>,
    pub touches: Vec<Touch>,
    pub remote_touches: Vec<Touch>,
    pub new_texts: Vec<Option<String>>,
    pub credentials: Vec<Vec<String>>,
    pub changes: Vec<Option<Change>>,
    pub loss: Loss,
    pub targets: BTreeMap<String, Vec<Target>>,
    pub only_reads: bool,
    pub overrides: BTreeMap<String, String>,
    pub actions: BTreeMap<String, Result<ActionRun, String>>,
    pub unparsed: Option<String>,
    pub complete: bool,
    pub payload: String,
}

macro_rules! getters {
    ($($field:ident: $type:ty),+) => {$(
        pub fn $field(&self) -> $type {
            self.$field.to_owned()
        }
    )+};
}

impl Event {
    getters!(name: String, harness: String, cwd: String, payload: String, time: u64, args: Vec<String>);
    getters!(session: Option<String>, task: Option<String>, tool: Option<String>, tool_kind: Option<String>);
    getters!(input: Option<String>, text: Option<String>, shell: Option<String>, by_person: bool, complete: bool);

    pub fn keep(&self, parts: &[u32]) {
        KEPT.with_borrow_mut(|kept| kept.extend(parts.iter().map(|part| self.loss.parts[*part as usize].name.clone())));
    }

    pub fn override_of(&self, rule: &str) -> Option<String> {
        self.overrides.get(rule).cloned()
    }

    pub fn detail(&self, name: &str) -> Option<String> {
        self.details.get(name).cloned()
    }

    pub fn credentials(&self, touch: u32) -> Vec<String> {
        self.credentials.get(touch as usize).cloned().unwrap_or_default()
    }

    pub fn new_text(&self, touch: u32) -> Option<String> {
        self.new_texts.get(touch as usize)?.clone()
    }
}

pub fn agent(event: &Event) -> Option<Subagent> {
    event.agent.clone()
}

pub fn outcome(event: &Event) -> Outcome {
    event.outcome
}

pub fn output(event: &Event) -> Option<Output> {
    event.output.clone()
}

pub fn action(event: &Event, name: &str) -> Result<Option<ActionRun>, String> {
    event.actions.get(name).cloned().transpose()
}

pub fn change(event: &Event, touch: u32) -> Option<Change> {
    event.changes.get(touch as usize)?.clone().filter(|_| event.name == "pre-tool")
}

pub fn loss(event: &Event) -> Result<Loss, String> {
    event.unparsed.clone().map_or_else(|| Ok(event.loss.clone()), Err)
}

pub fn targets(event: &Event, kind: &str) -> Result<Vec<Target>, String> {
    event.unparsed.clone().map_or_else(|| Ok(event.targets.get(kind).cloned().unwrap_or_default()), Err)
}

pub fn doubts(event: &Event) -> Vec<Doubt> {
    let doubt = |words| Doubt { reason: "the test does not say that it only reads".into(), words };
    match &event.commands[..] {
        _ if event.only_reads => Vec::new(),
        [] => vec![doubt(Vec::new())],
        commands => commands.iter().map(|it| doubt(it.argv.iter().map(|word| word.text.clone()).collect())).collect(),
    }
}

pub fn commands(event: &Event) -> Result<Vec<Command>, String> {
    event.unparsed.clone().map_or_else(|| Ok(event.commands.clone()), Err)
}

pub fn touches(event: &Event) -> Result<Vec<Touch>, String> {
    event.unparsed.clone().map_or_else(|| Ok(event.touches.clone()), Err)
}

pub fn remote_touches(event: &Event) -> Result<Vec<Touch>, String> {
    event.unparsed.clone().map_or_else(|| Ok(event.remote_touches.clone()), Err)
}

#[derive(Clone, Debug, Default)]
pub struct Project {
    pub root: String,
    pub branch: Option<String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub modified: BTreeMap<String, u64>,
    pub links: Vec<(String, String)>,
    pub places: BTreeMap<String, Vec<String>>,
    pub grant: Vec<String>,
    pub in_git: BTreeMap<(GitVersion, String), Vec<u8>>,
    pub ignored: Vec<String>,
    pub session_changes: Vec<String>,
    pub unique_commits: BTreeMap<String, u32>,
    pub upstream: Option<String>,
}

impl Project {
    getters!(root: String, branch: Option<String>, upstream: Option<String>);

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ViewErrorKind> {
        self.files.get(&self.granted(path)?).cloned().ok_or(ViewErrorKind::NotFound)
    }

    pub fn find(&self, pattern: &str) -> Result<Vec<String>, ViewErrorKind> {
        Ok(self.visible().map(|(path, _)| path.clone()).filter(|path| glob::matches(pattern, path)).collect())
    }

    pub fn fingerprint(&self, patterns: &[String]) -> Result<String, ViewErrorKind> {
        let mut hasher = DefaultHasher::new();
        self.visible().filter(|(path, _)| glob::matches_any(patterns, path)).for_each(|file| file.hash(&mut hasher));
        Ok(format!("{:016x}", hasher.finish()))
    }

    pub fn resolve(&self, named: &str) -> Result<String, ViewErrorKind> {
        let named = absolute(&self.root, named);
        let follow = |(link, target): &(String, String)| Some(path::join(target, path::relative_to(&named, link)?));
        Ok(self.links.iter().find_map(follow).unwrap_or(named))
    }

    pub fn place(&self, name: &str) -> Vec<String> {
        self.places.get(name).cloned().unwrap_or_default()
    }

    pub fn git_status(&self, named: &str) -> Result<String, String> {
        let whole = absolute(&self.root, named);
        let path = path::relative_to(&whole, &self.root).ok_or_else(|| format!("`{named}` is outside the project"))?;
        let [head, index] = [GitVersion::Head, GitVersion::Index].map(|it| self.in_git.get(&(it, path.to_owned())));
        let status = match (index, self.files.get(path)) {
            (None, None) => "absent",
            (Some(_), None) => "deleted",
            (None, Some(_)) if glob::matches_any(&self.ignored, path) => "ignored",
            (None, Some(_)) => "untracked",
            (index, file) if index != file => "modified",
            _ if head != index => "staged",
            _ => "clean",
        };
        Ok(status.into())
    }

    pub fn session_changes(&self) -> Result<Vec<String>, String> {
        Ok(self.session_changes.iter().filter(|path| glob::matches_any(&self.grant, path)).cloned().collect())
    }

    pub fn unique_commits(&self, name: &str) -> Result<u32, String> {
        self.unique_commits.get(name).copied().ok_or_else(|| format!("`{name}` names no branch or tag"))
    }

    fn visible(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.iter().filter(|(path, _)| glob::matches_any(&self.grant, path))
    }

    fn granted(&self, named: &str) -> Result<String, ViewErrorKind> {
        let resolved = self.resolve(named)?;
        let inside = path::relative_to(&resolved, &self.root).filter(|path| glob::matches_any(&self.grant, path));
        inside.map(String::from).ok_or(ViewErrorKind::NotGranted)
    }
}

pub fn git_read(project: &Project, version: GitVersion, named: &str) -> Result<Vec<u8>, ViewErrorKind> {
    project.in_git.get(&(version, project.granted(named)?)).cloned().ok_or(ViewErrorKind::NotFound)
}

pub fn stat(project: &Project, named: &str) -> Result<Metadata, ViewErrorKind> {
    let path = project.granted(named)?;
    let modified = project.modified.get(&path).copied().unwrap_or_default();
    match project.files.get(&path) {
        Some(bytes) => Ok(Metadata { is_directory: false, size: bytes.len() as u64, modified }),
        None if project.files.keys().any(|file| path::is_inside(file, &path)) => {
            Ok(Metadata { is_directory: true, size: 0, modified })
        }
        None => Err(ViewErrorKind::NotFound),
    }
}

pub fn absolute(folder: &str, named: &str) -> String {
    path::relative_to(named, "~").map_or_else(|| path::join(folder, named), |rest| path::join(HOME, rest))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Session,
    Project,
}

// Each test runs on a thread of its own, so tests do not share these.
thread_local! {
    pub static STATE: RefCell<BTreeMap<(Scope, String), String>> = RefCell::default();
    pub static KEPT: RefCell<Vec<String>> = RefCell::default();
    pub static PROPOSED: RefCell<Vec<(String, String)>> = RefCell::default();
}

pub fn get(scope: Scope, key: &str) -> Option<String> {
    STATE.with_borrow(|state| state.get(&(scope, key.into())).cloned())
}

pub fn set(scope: Scope, key: &str, value: Option<&str>) -> Result<(), String> {
    STATE.with_borrow_mut(|state| match value {
        Some(value) => state.insert((scope, key.into()), value.into()),
        None => state.remove(&(scope, key.into())),
    });
    Ok(())
}

pub fn keys(scope: Scope, prefix: &str) -> Vec<String> {
    STATE.with_borrow(|state| {
        state.keys().filter(|(of, key)| *of == scope && key.starts_with(prefix)).map(|(_, key)| key.clone()).collect()
    })
}

pub fn propose(path: &str, content: &str) -> Result<(), String> {
    PROPOSED.with_borrow_mut(|files| files.push((path.into(), content.into())));
    Ok(())
}

/// Goes to standard error, which a test shows when it fails.
pub fn print(text: &str) {
    eprintln!("{text}");
}
