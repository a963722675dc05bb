//! `tenter run gates`.

use tenter_sdk::prelude::*;

use crate::agent;
use crate::config::Settings;
use crate::gate::Gate;
use crate::run::{self, Run};

const IDLE: &str = "No run is under way. Start one with `tenter run gates start NAME`.";

pub fn obey(event: &Event, project: &Project, settings: &Settings) -> Result<String> {
    let args = event.args();
    match (&Vec::from_iter(args.iter().map(String::as_str))[..], Run::current(settings.always)?) {
        ([] | ["status"], _) | (["reset"], None) => {}
        (["start", name, agent::FLAG], _) => return agent::answer(name, event, project, settings),
        (["start", _], Some(Run { name, started: Some(_), complete, .. }))
            if complete.len() < settings.phases.len() =>
        {
            return Err(format!("the run `{name}` is not complete; `reset` starts it again, and `stop` ends it").into());
        }
        (["start", name], _) => {
            run::validate_name(name)?;
            Run::forget()?;
            Run::new(name, Some(event.time())).save()?;
        }
        (["reset"], Some(run)) => {
            Run::forget()?;
            Run::new(&run.name, run.started.map(|_| event.time())).save()?;
        }
        (["stop"], Some(Run { started: None, .. })) => {
            return Err("no named run is under way; the gates are on because of the setting `always`".into());
        }
        (["stop"], _) => Run::forget()?,
        _ => return Err("gates takes `start NAME`, `status`, `reset` or `stop`".into()),
    }
    Ok(Gate::open(project, settings)?.map_or_else(|| IDLE.into(), |gate| gate.status()))
}
