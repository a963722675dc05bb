//! The generated side of `wit/hook.wit`, and its conversion to tenter's own types.

use crate::view::ViewError;
use tenter_core::decision::{Finding, Note, Verdict, VerdictKind};
use tenter_core::guest::{Details, Interests, Manifest, Rule};
use tenter_facts::targets::Target;
use tenter_facts::{Access, Command, Invocation, Touch, Word};
use tenter_loss::Loss;

wasmtime::component::bindgen!({
    path: "embedded/wit",
    inline: "
        package tenter:host;
        world every-role {
            include tenter:hook/guard-guest@0.1.1;
            export tenter:hook/interests@0.1.1;
            export tenter:hook/details@0.1.1;
            export tenter:hook/filter@0.1.1;
            export tenter:hook/validator@0.1.1;
            export tenter:hook/context-injector@0.1.1;
        }
    ",
    world: "tenter:host/every-role",
    imports: { default: trappable },
});

pub use self::exports::tenter::hook::{about, context_injector, details, filter, guard, interests, validator};
pub use self::tenter::hook::{catalogue, debug, events, scaffold, state, view};

impl From<&Word> for events::Word {
    fn from(word: &Word) -> Self {
        Self { text: word.text.clone(), literal: word.literal }
    }
}

impl From<&Command> for events::Command {
    fn from(command: &Command) -> Self {
        Self {
            argv: command.argv.iter().map(Into::into).collect(),
            wrappers: command.wrappers.clone(),
            env: command.env.iter().map(|(name, value)| (name.clone(), value.into())).collect(),
            decides_outcome: command.decides_outcome,
            cwd: command.cwd.clone(),
            stdin: command.stdin.clone(),
            fed_by: command.fed_by.clone(),
        }
    }
}

impl From<&Invocation> for events::Invocation {
    fn from(call: &Invocation) -> Self {
        let options = call.parsed.options.iter().map(|option| events::GivenOption {
            name: option.name.to_string(),
            spellings: option.spellings().into_iter().map(str::to_owned).collect(),
            value: call.value_of(option).as_ref().map(Into::into),
            global: option.global,
        });
        let operands = call.parsed.operands.iter().map(|operand| events::Operand {
            word: (&call.words[operand.word]).into(),
            follows: operand.follows.map(|index| index as u32),
        });
        Self {
            command: call.command,
            program: call.program.clone(),
            subcommand: call.subcommands().map(str::to_owned).collect(),
            as_written: call.as_written().map(str::to_owned).collect(),
            options: options.collect(),
            operands: operands.collect(),
            separator: call.parsed.separator.map(|count| count as u32),
            dry_run: call.is_dry_run(),
            effects: call.effects.names().map(str::to_owned).collect(),
            code_from: call.code_from.clone(),
            remote: call.remote,
        }
    }
}

pub fn interests_from(declared: Vec<Vec<interests::Condition>>) -> Interests {
    let mut interests = Interests::default();
    for conditions in declared {
        interests.add(conditions.into_iter().map(|condition| (condition.kind, condition.any_of)));
    }
    interests
}

impl From<&Touch> for events::Touch {
    fn from(touch: &Touch) -> Self {
        Self {
            access: match touch.access {
                Access::Read => events::Access::Read,
                Access::Write => events::Access::Write,
                Access::Delete => events::Access::Delete,
            },
            path: touch.path.clone(),
            as_named: touch.as_named.clone(),
            relative: touch.relative.clone(),
            literal: touch.literal,
            glob: touch.glob,
            recursive: touch.recursive,
            command: touch.command,
        }
    }
}

impl From<&Loss> for events::CallLoss {
    fn from(loss: &Loss) -> Self {
        let parts = loss.parts.iter().map(|part| events::Lost {
            kind: part.kind.to_string(),
            name: part.name.clone(),
            path: part.path.as_deref().map(tenter_core::paths::text),
            count: part.count,
            older: part.older,
            overwritten: part.overwritten,
            command: part.command,
        });
        let outlooks = loss.outlooks.iter().map(|it| events::Outlook { command: it.command, doubt: it.doubt.clone() });
        Self { parts: parts.collect(), outlooks: outlooks.collect() }
    }
}

impl From<ViewError> for view::ViewError {
    fn from(error: ViewError) -> Self {
        match error {
            ViewError::NotFound => Self::NotFound,
            ViewError::NotGranted => Self::NotGranted,
            ViewError::TooLarge => Self::TooLarge,
            ViewError::Unreadable => Self::Unreadable,
        }
    }
}

impl From<state::Scope> for crate::state::Scope {
    fn from(scope: state::Scope) -> Self {
        match scope {
            state::Scope::Session => Self::Session,
            state::Scope::Project => Self::Project,
        }
    }
}

impl From<about::Manifest> for Manifest {
    fn from(manifest: about::Manifest) -> Self {
        let about::Manifest { summary, events, tool_kinds, reads, creates, wants, rules, agents } = manifest;
        let rules = rules.into_iter().map(|rule| Rule { name: rule.name, summary: rule.summary }).collect();
        Self {
            summary,
            events,
            tool_kinds,
            reads,
            creates,
            wants,
            rules,
            agents,
            interests: None,
            details: Details::default(),
        }
    }
}

impl From<details::Declared> for Details {
    fn from(declared: details::Declared) -> Self {
        let details::Declared { version, source, time_ms, memory_mb, settings_schema, flaws } = declared;
        Self { version, source, time_ms, memory_mb, settings_schema, flaws }
    }
}

impl From<&Target> for events::Target {
    fn from(target: &Target) -> Self {
        let Target { name, literal, detail, command } = target.clone();
        Self { name, literal, detail, command }
    }
}

impl From<guard::Verdict> for Verdict {
    fn from(verdict: guard::Verdict) -> Self {
        let (kind, guard::Reason { rule, message }) = match verdict {
            guard::Verdict::Allow(reason) => (VerdictKind::Allow, reason),
            guard::Verdict::Warn(reason) => (VerdictKind::Warn, reason),
            guard::Verdict::Ask(reason) => (VerdictKind::Ask, reason),
            guard::Verdict::Deny(reason) => (VerdictKind::Deny, reason),
            guard::Verdict::Rewrite(guard::Replacement { rule, message, command }) => {
                (VerdictKind::Rewrite(command), guard::Reason { rule, message })
            }
        };
        Self { kind, rule, message }
    }
}

impl From<validator::Finding> for Finding {
    fn from(finding: validator::Finding) -> Self {
        let validator::Finding { id, severity, message, path, line } = finding;
        Self { id, is_error: severity == validator::Severity::Error, message, path, line }
    }
}

impl From<context_injector::Note> for Note {
    fn from(note: context_injector::Note) -> Self {
        Self { text: note.text, priority: note.priority }
    }
}
