//! A run that the agent starts. Its command may run in a sandbox where state cannot be written, so the command only
//! answers, and the hook after it starts the run.

use tenter_sdk::prelude::*;

use crate::config::Settings;
use crate::gate::Gate;
use crate::run::{self, Run};
use crate::{invocation, turn};

pub const FLAG: &str = "--as-agent";

pub fn invite(settings: &Settings) -> Option<Note> {
    let phases = Vec::from_iter(settings.phases.iter().map(|phase| &*phase.name)).join(", ");
    settings.agent_may_start.then(|| {
        Note::new(format!(
            "To take a task through this project's phases ({phases}), run `tenter run gates start NAME {FLAG}`. Only \
             the user can end that run."
        ))
    })
}

pub fn answer(name: &str, event: &Event, project: &Project, settings: &Settings) -> Result<String> {
    let status = Gate::new(project, settings, new_run(name, event, settings)?).status();
    Ok(format!("The run starts when the agent's call ends. In your own terminal, leave out `{FLAG}`.\n{status}"))
}

pub fn start_if_asked(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Note>> {
    let commands = event.commands().unwrap_or_default();
    // Beside other commands, the failure may be theirs.
    if event.outcome() == Outcome::Failed && commands.len() == 1 {
        return Ok(None);
    }
    for command in
        commands.iter().filter(|it| it.program().eq_ignore_ascii_case("tenter") && invocation::is_in(project, it))
    {
        // The command itself has told the agent of a refusal.
        if let [_, "run", "gates", "start", name, FLAG] = Vec::from_iter(command.argv.iter().map(|it| &*it.text))[..]
            && let Ok(run) = new_run(name, event, settings)
        {
            Run::forget()?;
            run.save()?;
            return turn::brief(&Gate::new(project, settings, run)).map(Some);
        }
    }
    Ok(None)
}

fn new_run(name: &str, event: &Event, settings: &Settings) -> Result<Run> {
    if !settings.agent_may_start {
        return Err("only the user may start a run, since the setting `agent-may-start` is off".into());
    }
    if let Some(run) = Run::current(settings.always)? {
        return Err(format!("the run `{}` is on, and only the user may end it", run.name).into());
    }
    run::validate_name(name).map(|()| Run::new(name, Some(event.time())))
}
