//! The settings, and what makes them wrong.

use common::test_runs;
use tenter_sdk::Regex;
use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::{Map, Value};

use crate::invocation::Wanted;
use crate::stop;

/// Stands for the run's name.
pub const RUN_NAME: &str = "{run}";

#[settings]
#[serde(default)]
pub struct Settings {
    pub phases: Vec<Phase>,
    pub always: bool,
    pub agent_may_start: bool,
    pub max_tries: u32,
    pub ignore: Strings,
}

#[settings]
pub struct Phase {
    #[serde(alias = "id")]
    pub name: String,
    pub instructions: Option<String>,
    pub max_tries: Option<u32>,
    /// None for no limit.
    pub edits: Option<Strings>,
    pub checks: Vec<Check>,
}

#[settings]
#[derive(Default)]
#[serde(default)]
pub struct Check {
    pub id: String,
    pub message: Option<String>,
    #[serde(alias = "exists")]
    pub file: Option<String>,
    pub sections: Strings,
    pub matches: Strings,
    pub not_matches: Strings,
    pub json: Map<String, Value>,
    pub no_placeholders: bool,
    pub command: Strings,
    pub any_tests: bool,
    pub action: Option<String>,
    pub exact: bool,
    pub paths: Strings,
}

impl Default for Settings {
    /// As many tries as the host blocks stops by default, so that both give up at the same stop.
    fn default() -> Self {
        let checks = vec![Check { id: "tests".into(), any_tests: true, ..Check::default() }];
        let phase = Phase { name: "test".into(), instructions: None, max_tries: None, edits: None, checks };
        Self { phases: vec![phase], always: false, agent_may_start: false, max_tries: 3, ignore: Strings::default() }
    }
}

impl Settings {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.phases.iter().flat_map(|phase| &phase.checks)
    }

    pub fn limits_edits(&self) -> bool {
        self.phases.iter().any(|phase| phase.edits.is_some())
    }

    pub fn validate(&self) -> Result<()> {
        require(!self.phases.is_empty(), "setting `phases`: name at least one, or leave the setting out")?;
        require(self.max_tries > 0, "setting `max-tries`: it must be at least 1")?;
        require(
            !(self.always && self.agent_may_start),
            "setting `agent-may-start`: with `always`, a run is on already",
        )?;
        self.ignore.iter().try_for_each(|it| from_root(it).and(glob::validate(it))).map_err(at("ignore"))?;
        for (index, phase) in self.phases.iter().enumerate() {
            let key = format!("phases[{index}]");
            let is_new = self.phases[..index].iter().all(|earlier| earlier.name != phase.name);
            require(is_new && !phase.name.is_empty(), "each phase needs a `name` of its own").map_err(at(&key))?;
            require(phase.max_tries != Some(0), "`max-tries` must be at least 1").map_err(at(&key))?;
            require(!phase.checks.is_empty(), "`checks` is empty").map_err(at(&key))?;
            validate_globs("edits", phase.edits.as_deref().unwrap_or_default()).map_err(at(&key))?;
            for (index, check) in phase.checks.iter().enumerate() {
                let is_new = phase.checks[..index].iter().all(|earlier| earlier.id != check.id);
                let named = require(is_new && !check.id.is_empty(), "each check needs an `id` of its own");
                named.and(check.validate()).map_err(at(&format!("{key}.checks[{index}]")))?;
            }
        }
        Ok(())
    }
}

impl Check {
    /// Any one of these satisfies it. None for a check of a file or an action.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.command
            .iter()
            .map(String::as_str)
            .chain(test_runs::known().map(|it| -> &str { it }).filter(|_| self.any_tests))
    }

    pub fn subject(&self) -> String {
        let named = self.file.iter().chain(&self.command).map(|it| format!("`{it}`"));
        let named = named.chain(self.action.iter().map(|name| format!("The action `{name}`")));
        Vec::from_iter(named.chain(self.any_tests.then(|| "the project's test command".into()))).join(" or ")
    }

    fn validate(&self) -> Result<()> {
        require(self.id != stop::RUN, "the `id` `run` is taken by the guest's own messages")?;
        let has_command = self.commands().next().is_some();
        let kinds = [self.file.is_some(), has_command, self.action.is_some()].into_iter().filter(|it| *it).count();
        require(kinds == 1, "a check needs either `file` or `command` or `action`")?;
        require(self.action.as_deref() != Some(""), "`action` is the name of an `[actions.NAME]`")?;
        require(self.action.is_none() || !self.exact, "`exact` goes with `command`")?;
        let Some(file) = &self.file else { return self.validate_command() };
        require(!self.exact && self.paths.is_empty(), "`exact` and `paths` go with `command`")?;
        let is_plain = !file.replace(RUN_NAME, "").contains(['*', '?', '{', '}']);
        require(is_plain, "`file` is one path, not a glob, and its only variable is `{run}`")?;
        from_root(file)?;
        self.matches.iter().chain(&self.not_matches).try_for_each(|text| Regex::new(text).map(drop))
    }

    fn validate_command(&self) -> Result<()> {
        let lists = [&self.sections, &self.matches, &self.not_matches];
        let is_bare = lists.iter().all(|list| list.is_empty()) && self.json.is_empty() && !self.no_placeholders;
        require(is_bare, "`sections`, `matches`, `not-matches`, `json` and `no-placeholders` go with `file`")?;
        // `["cargo", "test"]` would accept any `cargo`.
        let is_argument = |text: &String| text.starts_with('-') || ["test", "run", "check", "build"].contains(&&**text);
        require(!self.command.iter().any(is_argument), "a `command` is one string; a list gives alternatives")?;
        self.command.iter().try_for_each(|text| Wanted::parse(text).map(drop))?;
        validate_globs("paths", &self.paths)
    }
}

fn validate_globs(key: &str, globs: &[String]) -> Result<()> {
    let includes = globs.is_empty() || globs.iter().any(|it| !it.starts_with('!'));
    require(includes, &format!("`{key}` only leaves files out; add \"**\""))?;
    globs.iter().try_for_each(|it| from_root(it.trim_start_matches('!')).and(glob::validate(it)))
}

fn from_root(named: &str) -> Result<()> {
    let leaves = path::is_absolute(named) || named.split(['/', '\\']).any(|name| name == ".." || name == "~");
    require(!leaves && !named.is_empty(), &format!("`{named}` is not a path inside the project, from its root"))
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn at(key: &str) -> impl Fn(Error) -> Error {
    move |error| error.context(format!("setting `{key}`"))
}
