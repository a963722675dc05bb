//! The host's functions, with its records turned into the SDK's own.

use super::bindings::base::tenter::hook::{debug, events, scaffold, state, view};
use crate::{Access, Command, Metadata, Outcome, Subagent, Touch, ViewErrorKind, Word};

pub use debug::print;
pub use events::Event;
pub use scaffold::propose;
pub use state::{Scope, get, keys, set};
pub use view::Project;

pub fn agent(event: &Event) -> Option<Subagent> {
    event.agent().map(|events::Subagent { id, kind }| Subagent { id, kind })
}

pub fn outcome(event: &Event) -> Outcome {
    match event.outcome() {
        events::Outcome::Succeeded => Outcome::Succeeded,
        events::Outcome::Failed => Outcome::Failed,
        events::Outcome::Unknown => Outcome::Unknown,
    }
}

pub fn commands(event: &Event) -> Result<Vec<Command>, String> {
    let word = |events::Word { text, literal }| Word { text, literal };
    let command = |raw: events::Command| Command {
        argv: raw.argv.into_iter().map(word).collect(),
        wrappers: raw.wrappers,
        env: raw.env.into_iter().map(|(name, value)| (name, word(value))).collect(),
        decides_outcome: raw.decides_outcome,
        cwd: raw.cwd,
        stdin: raw.stdin,
        fed_by: raw.fed_by.into_iter().map(|index| index as usize).collect(),
    };
    Ok(event.commands()?.into_iter().map(command).collect())
}

pub fn touches(event: &Event) -> Result<Vec<Touch>, String> {
    let touch = |(raw, index): (events::Touch, u32)| Touch {
        access: match raw.access {
            events::Access::Read => Access::Read,
            events::Access::Write => Access::Write,
            events::Access::Delete => Access::Delete,
        },
        path: raw.path,
        as_named: raw.as_named,
        relative: raw.relative,
        literal: raw.literal,
        glob: raw.glob,
        recursive: raw.recursive,
        command: raw.command.map(|index| index as usize),
        index,
    };
    Ok(event.touches()?.into_iter().zip(0..).map(touch).collect())
}

pub fn stat(project: &Project, path: &str) -> Result<Metadata, view::ViewError> {
    project.stat(path).map(|view::Metadata { is_directory, size, modified }| Metadata { is_directory, size, modified })
}

#[doc(hidden)]
impl From<view::ViewError> for ViewErrorKind {
    fn from(error: view::ViewError) -> Self {
        match error {
            view::ViewError::NotFound => Self::NotFound,
            view::ViewError::NotGranted => Self::NotGranted,
            view::ViewError::TooLarge => Self::TooLarge,
            view::ViewError::Unreadable => Self::Unreadable,
        }
    }
}
