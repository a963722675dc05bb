//! `check --json`. Programs read this: keys may be added, and never changed or removed.

use serde_json::{Value, json};

use super::{Summary, reports};
use tenter_core::decision::{Decision, Report};
use tenter_core::event::EventName;
use tenter_facts::{Command, Invocation, Touch};
use tenter_loss::Loss;
use tenter_runtime::actions::Due;
use tenter_runtime::event_context::EventContext;
use tenter_runtime::pipeline::Round;
use tenter_runtime::targets::TargetKind;
use tenter_runtime::view::Change;

pub fn document(decision: &Decision, round: Option<&Round>, actions: &[Due]) -> Value {
    let guests = round.into_iter().flat_map(|round| reports(round).map(|it| guest(round.event_context.event.name, it)));
    json!({
        "decision": decision.ruling,
        "reason": decision.reason,
        "context": decision.context,
        "rewrite": decision.rewrite,
        "filtered": decision.redacted.as_ref().map(|redacted| redacted.texts.text()),
        "notices": decision.notices,
        "guests": guests.collect::<Vec<_>>(),
        "actions": round.iter().flat_map(|round| actions.iter().map(|due| action(due, round))).collect::<Vec<_>>(),
        "paused": round.map(|round| &round.paused),
        "event": round.map(|round| round.event_context.event.name),
        "loss": round.map(|round| loss(super::loss(round))),
        "facts": round.map(|round| facts(&round.event_context)),
    })
}

fn guest(event: EventName, report: &Report) -> Value {
    let Summary { verdict, rules, reason } = Summary::of(event, report);
    json!({
        "name": report.guest,
        "verdict": verdict,
        "rules": rules,
        "reason": reason,
        "error": report.result.as_ref().err().map(|failure| &failure.cause),
        "layer": report.layer,
        "sha256": report.trace.digest,
        "observed": report.observes,
        "interested": !report.trace.uninterested,
        "woken": !report.trace.slept,
        "excepted": report.trace.excepted,
        "ms": report.trace.millis(),
        "read": report.trace.trail.read,
        "refused": report.trace.trail.refused,
        "output": report.trace.output,
    })
}

fn action(due: &Due, round: &Round) -> Value {
    let action = due.action(&round.event_context.workspace.config.actions);
    json!({
        "name": action.name,
        "layer": action.layer,
        "event": due.event,
        "run": action.table.run,
        "files": due.files.iter().map(|file| tenter_core::paths::text(file)).collect::<Vec<_>>(),
        "trusted": !due.waits_for_trust,
    })
}

fn facts(event_context: &EventContext) -> Value {
    let facts = event_context.facts();
    let known = facts.as_ref().ok();
    let (output, doubts) = (event_context.event.output.as_ref(), event_context.doubts().iter());
    let touches = known.into_iter().flat_map(|facts| &facts.touches).enumerate().map(|(index, it)| {
        let mut shown = touch(it);
        shown["credentials"] = event_context.credentials(index).into();
        shown["change"] = Change::of(event_context, index).as_ref().map(change).into();
        shown
    });
    json!({
        "commands": known.into_iter().flat_map(|facts| &facts.commands).map(command).collect::<Vec<_>>(),
        "touches": touches.collect::<Vec<_>>(),
        "invocations": known.into_iter().flat_map(|facts| &facts.invocations).map(invocation).collect::<Vec<_>>(),
        "remote-touches": known.into_iter().flat_map(|facts| &facts.remote_touches).map(touch).collect::<Vec<_>>(),
        "output": output.map(|output| json!({ "text": output.texts.text(), "exit-code": output.exit_code.get() })),
        "targets": Value::from_iter(TargetKind::ALL.iter().map(|kind| (kind.name(), targets(*kind, event_context)))),
        "doubts": Value::from_iter(doubts.map(|doubt| json!({ "reason": doubt.reason, "words": doubt.words }))),
        "complete": known.is_some_and(|facts| facts.complete),
        "error": facts.as_ref().err(),
    })
}

fn targets(kind: TargetKind, event_context: &EventContext) -> Value {
    let all = event_context.targets(kind).iter();
    all.map(|it| json!({ "name": it.name, "literal": it.literal, "detail": it.detail, "command": it.command }))
        .collect()
}

fn loss(loss: &Loss) -> Value {
    let parts = loss.parts.iter().map(|part| {
        json!({
            "kind": part.kind,
            "name": part.name,
            "path": part.path.as_deref().map(tenter_core::paths::text),
            "count": part.count,
            "older": part.older,
            "overwritten": part.overwritten,
            "command": part.command,
        })
    });
    let outlooks = loss.outlooks.iter().map(|outlook| json!({ "command": outlook.command, "doubt": outlook.doubt }));
    json!({ "parts": parts.collect::<Vec<_>>(), "outlooks": outlooks.collect::<Vec<_>>() })
}

fn command(command: &Command) -> Value {
    json!({
        "argv": command.argv.iter().map(|word| &word.text).collect::<Vec<_>>(),
        "literal": command.argv.iter().all(|word| word.literal),
        "wrappers": command.wrappers,
        "cwd": command.cwd,
        "decides-outcome": command.decides_outcome,
        "fed-by": command.fed_by,
    })
}

fn invocation(call: &Invocation) -> Value {
    let options = call.parsed.options.iter();
    let options = options.map(|it| json!({ "name": it.name, "value": call.value_of(it).map(|value| value.text) }));
    json!({
        "command": call.command,
        "program": call.program,
        "subcommand": call.subcommands().collect::<Vec<_>>(),
        "options": options.collect::<Vec<_>>(),
        "operands": call.operands.iter().map(|word| &word.text).collect::<Vec<_>>(),
        "dry-run": call.is_dry_run(),
        "effects": call.effects.names().collect::<Vec<_>>(),
        "code-from": call.code_from,
        "remote": call.remote,
        "known": call.parsed.is_known(),
    })
}

fn touch(touch: &Touch) -> Value {
    json!({
        "access": touch.access.name(),
        "path": touch.path,
        "as-named": touch.as_named,
        "relative": touch.relative,
        "literal": touch.literal,
        "glob": touch.glob,
        "recursive": touch.recursive,
        "command": touch.command,
    })
}

/// With sizes in place of the texts, since an agent may run `check` on a secret file.
fn change(Change { before, creates, after, moved_from }: &Change) -> Value {
    let [before, after] = [before, after].map(|text| text.as_ref().map(String::len));
    json!({ "bytes-before": before, "creates": creates, "bytes-after": after, "moved-from": moved_from })
}
