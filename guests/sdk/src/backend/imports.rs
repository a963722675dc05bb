//! The host's functions, with its records turned into the SDK's own.

use super::bindings::base::tenter::hook::{catalogue, debug, events, scaffold, state, view};
use crate::{
    Access, ActionRun, Change, Command, Doubt, GitVersion, GivenOption, Invocation, Loss, Lost, Metadata, Operand,
    Outcome, Outlook, Output, Subagent, Target, Touch, ViewErrorKind, Word,
};

pub use catalogue::global_options;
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

pub fn output(event: &Event) -> Option<Output> {
    event.output().map(|events::ToolOutput { text, exit_code }| Output { text, exit_code })
}

pub fn action(event: &Event, name: &str) -> Result<Option<ActionRun>, String> {
    Ok(event.action(name)?.map(|events::ActionRun { succeeded, output }| ActionRun { succeeded, output }))
}

pub fn change(event: &Event, touch: u32) -> Option<Change> {
    let events::FileChange { before, creates, after, moved_from } = event.change(touch)?;
    Some(Change { before, creates, after, moved_from })
}

pub fn loss(event: &Event) -> Result<Loss, String> {
    let events::CallLoss { parts, outlooks } = event.loss()?;
    let part = |(events::Lost { kind, name, path, count, older, overwritten, command }, index)| Lost {
        kind,
        name,
        path,
        count,
        older,
        overwritten,
        command: command.map(|command| command as usize),
        index,
    };
    let outlook = |events::Outlook { command, doubt }| Outlook { command: command.map(|it| it as usize), doubt };
    Ok(Loss {
        parts: parts.into_iter().zip(0..).map(part).collect(),
        outlooks: outlooks.into_iter().map(outlook).collect(),
    })
}

pub fn targets(event: &Event, kind: &str) -> Result<Vec<Target>, String> {
    let target = |events::Target { name, literal, detail, command }| Target {
        name,
        literal,
        detail,
        command: command.map(|index| index as usize),
    };
    Ok(event.targets(kind)?.into_iter().map(target).collect())
}

pub fn doubts(event: &Event) -> Vec<Doubt> {
    event.doubts().into_iter().map(|events::Doubt { reason, words }| Doubt { reason, words }).collect()
}

pub fn git_read(project: &Project, version: GitVersion, path: &str) -> Result<Vec<u8>, view::ViewError> {
    project.git_read(if version == GitVersion::Head { view::GitVersion::Head } else { view::GitVersion::Index }, path)
}

fn word(events::Word { text, literal }: events::Word) -> Word {
    Word { text, literal }
}

pub fn invocations(event: &Event) -> Result<Vec<Invocation>, String> {
    let option = |events::GivenOption { name, spellings, value, global }| GivenOption {
        name,
        spellings,
        value: value.map(word),
        global,
    };
    let operand =
        |raw: events::Operand| Operand { word: word(raw.word), follows: raw.follows.map(|index| index as usize) };
    let invocation = |raw: events::Invocation| Invocation {
        command: raw.command as usize,
        program: raw.program,
        subcommand: raw.subcommand,
        as_written: raw.as_written,
        options: raw.options.into_iter().map(option).collect(),
        operands: raw.operands.into_iter().map(operand).collect(),
        separator: raw.separator.map(|count| count as usize),
        dry_run: raw.dry_run,
        effects: raw.effects,
        code_from: raw.code_from.into_iter().map(|index| index as usize).collect(),
        remote: raw.remote,
    };
    Ok(event.invocations()?.into_iter().map(invocation).collect())
}

pub fn commands(event: &Event) -> Result<Vec<Command>, String> {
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
    Ok(event.touches()?.into_iter().zip(0..).map(|(raw, index)| touch(raw, index)).collect())
}

/// Their index is that of no touch, so they have no new text.
pub fn remote_touches(event: &Event) -> Result<Vec<Touch>, String> {
    Ok(event.remote_touches()?.into_iter().map(|raw| touch(raw, u32::MAX)).collect())
}

fn touch(raw: events::Touch, index: u32) -> Touch {
    Touch {
        access: match raw.access {
            events::Access::Read => Access::Read,
            events::Access::Write => Access::Write,
            events::Access::Delete => Access::Delete,
        },
        path: raw.path,
        as_named: raw.as_named,
        ignores_case: false,
        relative: raw.relative,
        literal: raw.literal,
        glob: raw.glob,
        recursive: raw.recursive,
        command: raw.command.map(|index| index as usize),
        index,
    }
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
