//! Keeps an agent at work until each phase of a run passes its checks.

mod config;
mod documents;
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
    if settings.checks().any(|check| check.file.is_none()) {
        manifest = manifest.events(["post-tool"]).tool_kinds(["shell"]);
    }
    for check in settings.checks() {
        manifest = manifest.rule(&check.id, check.subject());
    }
    Ok(manifest.rule(stop::RUN, "The run is complete or exhausted, or cannot be judged"))
}

fn validate(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Finding>> {
    if event.name() != "stop" {
        return Ok(Vec::new());
    }
    Gate::open(project, settings)?.map_or(Ok(Vec::new()), |gate| stop::judge(event, gate))
}

fn inject(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Note>> {
    if event.name() == "command" {
        return person::obey(event, project, settings).map(|said| Some(Note::new(said)));
    }
    let Some(mut gate) = Gate::open(project, settings)? else { return Ok(None) };
    match event.name() {
        "post-tool" => evidence::record(event, &gate).map(|()| None),
        "session-start" => turn::brief(&gate).map(Some),
        "prompt" if event.by_person() => turn::begin(&mut gate),
        _ => Ok(None),
    }
}
