//! Keeps an agent at work until each phase of a run passes its checks.

mod actions;
mod agent;
mod config;
mod documents;
mod edits;
mod evidence;
mod gate;
mod invocation;
mod person;
mod run;
mod stop;
mod turn;

use tenter_sdk::prelude::*;

use crate::config::Settings;
use crate::gate::Gate;

export!(validator = validate, injector = inject, manifest = manifest);

fn manifest(settings: &Settings) -> Result<Manifest> {
    settings.validate()?;
    // Any file's change tells work from an answer. Only the files that checks name are opened.
    let mut manifest = Manifest::new().events(["session-start", "prompt", "stop", "command"]).reads(["**"]);
    let in_run = |interest: Interest| if settings.always { interest } else { interest.state([run::KEY]) };
    let after_shell = Interest::new().event(["post-tool"]).kind(["shell"]);
    let has_commands = settings.checks().any(|check| check.commands().next().is_some());
    if has_commands || settings.agent_may_start {
        manifest = manifest.events(["post-tool"]).tool_kinds(["shell"]);
    }
    if has_commands {
        manifest = manifest.interests([in_run(after_shell.clone())]);
    }
    if settings.agent_may_start {
        manifest = manifest.interests([after_shell.text([agent::FLAG])]);
    }
    if settings.limits_edits() {
        manifest = manifest
            .events(["pre-tool"])
            .tool_kinds(["shell", "write", "mcp", "other"])
            .interests([in_run(Interest::new().event(["pre-tool"]).access(["write", "delete"]))])
            .rule(edits::RULE, "A write or delete that the current phase does not allow");
    }
    for check in settings.checks() {
        manifest = manifest.rule(&check.id, check.subject()).actions(&check.action);
    }
    Ok(manifest.rule(stop::RUN, "The run is complete or exhausted, or cannot be judged"))
}

fn validate(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Finding>> {
    let judge = match event.name() {
        "stop" => stop::judge,
        "pre-tool" => edits::judge,
        _ => return Ok(Vec::new()),
    };
    Gate::open(project, settings)?.map_or(Ok(Vec::new()), |gate| judge(event, gate))
}

fn inject(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Note>> {
    if event.name() == "command" {
        return person::obey(event, project, settings).map(|said| Some(Note::new(said)));
    }
    let Some(mut gate) = Gate::open(project, settings)? else {
        return match event.name() {
            "session-start" => Ok(agent::invite(settings)),
            "post-tool" => agent::start_if_asked(event, project, settings),
            _ => Ok(None),
        };
    };
    match event.name() {
        "post-tool" => evidence::record(event, &gate).map(|()| None),
        "session-start" => turn::brief(&gate).map(Some),
        "prompt" if event.by_person() => turn::begin(&mut gate),
        _ => Ok(None),
    }
}
