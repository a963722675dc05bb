//! Who may change what: read-only agents, files with one writer, and agents that do not commit.

mod read_only;

use std::collections::BTreeMap;

use common::git;
use tenter_sdk::prelude::*;
use tenter_sdk::{Agents, Regex, Subagent};

export!(guard = check, manifest = manifest);

/// `code-reviewer` and `SecurityAuditor`, but not `review-fixer` or `preview`.
const REVIEWERS: &str =
    "(?:^|[^A-Za-z])(?:review|audit)(?:[-_ ]agent)?$|(?:(?<![Pp])[Rr]eviewer|[Aa]uditor)s?(?![a-z])";

#[settings]
#[derive(Default)]
#[serde(default)]
struct Settings {
    read_only: Option<Agents>,
    sole_writer: BTreeMap<String, Agents>,
    no_commit: Agents,
    allow_tests: bool,
    allow_commands: Strings,
    allow_tools: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for pattern in settings.sole_writer.keys() {
        let in_project = !(pattern.trim().is_empty() || pattern.starts_with(['~', '!']) || path::is_absolute(pattern));
        if !in_project {
            return Err(format!("setting `sole-writer`: `{pattern}` is not a path from the project's root").into());
        }
        glob::validate(pattern).map_err(|error| error.context("setting `sole-writer`"))?;
    }
    for pattern in &settings.allow_tools {
        Regex::new(pattern).map_err(|error| error.context("setting `allow-tools`"))?;
    }
    if settings.allow_commands.iter().any(|command| command.trim().is_empty()) {
        return Err("setting `allow-commands`: a command is empty".into());
    }
    let named = settings.read_only.iter().chain(settings.sole_writer.values()).chain([&settings.no_commit]);
    Ok(Manifest::new()
        .tool_kinds(["shell", "write", "delegate", "mcp", "other"])
        .agents(named.flat_map(Agents::types))
        .rule("read-only", "A read-only agent changes a file or the repository")
        .rule("may-write", "A read-only agent runs something that may change files")
        .rule("sole-writer", "An agent changes a file that belongs to another")
        .rule("no-commit", "An agent that may not commit stages or commits"))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let agent = event.agent();
    let mut verdicts = Vec::new();
    // The default pattern is not worth compiling for an agent that it cannot name.
    let read_only = match &settings.read_only {
        Some(agents) => agents,
        None if agent.as_ref().is_some_and(may_review) => &Agents::new([REVIEWERS])?,
        None => &Agents::default(),
    };
    if read_only.include(agent.as_ref()) {
        verdicts.extend(read_only::check(event, project, settings, read_only)?);
    }
    for (pattern, writers) in settings.sole_writer.iter().filter(|(_, writers)| !writers.include(agent.as_ref())) {
        verdicts.extend(foreign_write(event, pattern, writers)?);
    }
    if settings.no_commit.include(agent.as_ref())
        && let Some(call) = event.invocations()?.iter().find(|call| git::commits(call))
    {
        let command = &event.commands()?[call.command];
        let message = format!(
            "You may not stage or commit, and `{command}` does. Leave your changes in the working tree and say which \
             files you changed."
        );
        verdicts.push(Verdict::deny("no-commit", message));
    }
    Ok(verdicts)
}

/// True for every agent that `REVIEWERS` names.
fn may_review(agent: &Subagent) -> bool {
    agent
        .kind
        .as_ref()
        .is_some_and(|kind| ["review", "Review", "audit", "Audit"].iter().any(|word| kind.contains(word)))
}

fn foreign_write(event: &Event, pattern: &str, writers: &Agents) -> Result<Option<Verdict>> {
    let owned = path::join("", pattern);
    let changes_it = |touch: &Touch| {
        let mut touch = touch.clone();
        // A formatter that is run on a folder changes only some files there; git and `rm` take them all.
        let takes_all =
            touch.access == Access::Delete || event.command_of(&touch).is_some_and(|it| it.program() == "git");
        touch.recursive &= takes_all && !owned.starts_with('*');
        touch.changes() && touch.reaches(&owned)
    };
    Ok(event.touches()?.iter().find(|touch| changes_it(touch)).map(|touch| {
        let writer =
            |it| if it == "main" { "the main conversation".into() } else { format!("an agent of type `{it}`") };
        let writers = Vec::from_iter(writers.patterns().map(writer)).join(" or ");
        let writers = if writers.is_empty() { "the user" } else { &writers };
        let message = format!(
            "This would change `{}`, but only {writers} may change `{pattern}`. Say what should change there instead.",
            touch.shown()
        );
        Verdict::deny("sole-writer", message)
    }))
}
