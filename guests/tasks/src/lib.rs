//! Lets no task complete until a read-only verifier agent has passed it, on the files as they now are.

mod board;
mod briefing;
mod guard;
mod name;
mod person;
mod progress;
mod standing;
mod stop;
mod terms;
mod verification;

use tenter_sdk::Regex;
use tenter_sdk::prelude::*;

use crate::board::Board;

export!(guard = guard::check, validator = validate, injector = inject, manifest = manifest);

const DEFAULT_DIR: &str = ".tenter/tasks";
const DEFAULT_VERIFIER: &str = "completion-verifier";

#[settings]
struct Settings {
    dir: Option<String>,
    verifier: Option<Regex>,
}

impl Settings {
    fn dir(&self) -> String {
        path::join("", &self.dir.as_deref().unwrap_or(DEFAULT_DIR).replace('\\', "/"))
    }

    /// The id of the verifier that the event comes from, if it comes from one.
    fn verifier_id(&self, event: &Event) -> Option<String> {
        let agent = event.agent()?;
        let kind = agent.kind?;
        self.verifier.as_ref().map_or(kind == DEFAULT_VERIFIER, |pattern| pattern.is_match(&kind)).then_some(agent.id)
    }

    fn verifier_in_words(&self) -> String {
        match &self.verifier {
            Some(pattern) => format!("the verifier agent (its type matches `{}`)", pattern.as_str()),
            None => format!("the `{DEFAULT_VERIFIER}` agent"),
        }
    }
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let dir = settings.dir();
    if dir.is_empty() || !path::stays_in_project(&dir) || glob::is_pattern(&dir) {
        return Err(format!("setting `dir`: name one folder below the project's root, such as `{DEFAULT_DIR}`").into());
    }
    Ok(Manifest::new()
        .events(["task-created", "task-completed", "subagent-start", "subagent-stop"])
        .events(["pre-tool", "post-tool", "session-start", "prompt", "stop", "command"])
        .tool_kinds(["shell", "write", "delegate", "mcp", "other"])
        // A task can own any file, and a fingerprint covers only what may be read.
        .reads(["**"])
        .creates([format!("{dir}/**")])
        .agents([settings.verifier.as_ref().map_or(format!("^{DEFAULT_VERIFIER}$"), |it| it.as_str().into())])
        .rule(guard::NOT_OWNED, "A change outside the paths that the open tasks own")
        .rule(guard::READ_ONLY, "The verifier changes something")
        .rule(standing::BAD_FILE, "A task is completed while its files cannot be read")
        .rule(standing::NO_ACCEPTANCE, "A task is completed with no acceptance criteria")
        .rule(standing::UNVERIFIED, "A task is completed with no verdict")
        .rule(standing::FAILED, "A task is completed though the verifier failed it")
        .rule(standing::STALE, "A task is completed on a verdict that a change has voided")
        .rule(standing::DROPPED, "A task is completed though the person dropped it")
        .rule(stop::OPEN_TASKS, "The agent stops with tasks open")
        .rule(verification::NO_VERDICT, "The verifier stops without a verdict that can be read"))
}

fn validate(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Finding>> {
    let board = || Board::of(event, project, settings);
    match (event.name(), settings.verifier_id(event)) {
        ("task-completed", _) => progress::complete(event, &board()),
        ("stop", None) => stop::judge(&board()),
        ("subagent-stop", Some(verifier)) => {
            verification::finish(&verifier, &event.text().unwrap_or_default(), &board())
        }
        _ => Ok(None),
    }
}

fn inject(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Note>> {
    if event.name() == "pre-tool" {
        return Ok(Vec::new());
    }
    let board = Board::of(event, project, settings);
    let is_update = event.name() == "post-tool" && event.tool().as_deref() == Some("TaskUpdate");
    let mut notes = match (event.name(), settings.verifier_id(event)) {
        ("task-created", _) => Vec::from_iter(progress::create(event, &board)?),
        _ if is_update => progress::update(event, &board).map(|()| Vec::new())?,
        ("subagent-start", Some(verifier)) => {
            verification::begin(&verifier, &board)?;
            briefing::for_verifier(&board)?
        }
        ("session-start" | "subagent-start", _) => briefing::for_worker(&board)?,
        ("command", _) => person::obey(&event.args(), &board)?,
        _ => Vec::new(),
    };
    let has_worked = match event.name() {
        "task-completed" => true,
        "subagent-stop" => settings.verifier_id(event).is_some(),
        "post-tool" => is_update || guard::changes(event, project).is_ok_and(|mut all| all.next().is_some()),
        _ => false,
    };
    if has_worked {
        stop::note_work(&board)?;
    }
    if matches!(event.name(), "session-start" | "prompt" | "post-tool") && event.agent().is_none() {
        notes.extend(person::news(&board)?);
    }
    Ok(notes)
}
