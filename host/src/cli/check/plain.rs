//! `check` for a person: the facts, each guest, then the decision.

use super::{Summary, reports};
use crate::cli::output::{indented, one_line, say};
use tenter_core::decision::{Decision, Report, Trace, Trail};
use tenter_core::event::EventName;
use tenter_core::text;
use tenter_facts::{Facts, Invocation, Touch};
use tenter_loss::Loss;
use tenter_runtime::actions::Due;
use tenter_runtime::event_context::EventContext;
use tenter_runtime::pipeline::Round;
use tenter_runtime::targets::TargetKind;
use tenter_runtime::view::Change;

const OUTPUT_SHOWN: usize = 8 << 10;
/// Room for a line on each of a thousand rules.
const PRINTS_SHOWN: usize = 64 << 10;
const PARTS_SHOWN: usize = 20;
const NAME_WIDTH: usize = 12;

pub fn print(decision: &Decision, round: Option<&Round>, actions: &[Due]) {
    if let Some(round) = round {
        let event = &round.event_context.event;
        say!(
            "event     {}{}",
            event.name,
            event.tool.as_ref().map(|tool| format!(" {}", tool.name)).unwrap_or_default()
        );
        match round.event_context.facts() {
            Ok(facts) => print_facts(facts, &round.event_context),
            Err(cause) => say!("unparsed  {cause}"),
        }
        if let Some(output) = &event.output {
            let code = output.exit_code.get().map(|code| format!(", exit code {code}")).unwrap_or_default();
            say!("output    {} bytes{code}", output.texts.text().len());
        }
        print_loss(super::loss(round));
        say!("");
        print_guests(round);
        for path in round.pending.iter().filter_map(|pending| pending.scaffold.as_ref()).flat_map(|it| it.paths()) {
            say!("would create {path}");
        }
        actions.iter().for_each(|due| print_action(due, round));
        say!("");
    }
    say!("decision  {}", decision.ruling);
    let rewrite = decision.rewrite.clone().unwrap_or_default();
    let filtered = decision.redacted.as_ref().map(|it| text::clip(&it.texts.text(), OUTPUT_SHOWN)).unwrap_or_default();
    let notices = decision.notices.join("\n");
    for (label, text) in [
        ("reason", &decision.reason),
        ("rewrite", &rewrite),
        ("filtered", &filtered),
        ("context", &decision.context),
        ("notice", &notices),
    ] {
        if !text.is_empty() {
            say!("{label:10}{}", indented(text, 10).trim_start());
        }
    }
}

fn print_facts(facts: &Facts, event_context: &EventContext) {
    let mut invocations = facts.invocations.iter().peekable();
    for (command, index) in facts.commands.iter().zip(0..) {
        let words = command.argv.iter().map(tenter_facts::quoted);
        let under = (!command.wrappers.is_empty()).then(|| format!("  (under {})", command.wrappers.join(", ")));
        say!("runs      {}{}", one_line(&text::clip(&text::joined(words, " "), 300)), under.unwrap_or_default());
        while let Some(call) = invocations.next_if(|call| call.command == index) {
            print_invocation(call);
        }
    }
    for (index, touch) in facts.touches.iter().enumerate() {
        print_touch(touch, "");
        for kind in event_context.credentials(index) {
            say!("  holds   {kind}");
        }
        Change::of(event_context, index).iter().for_each(print_change);
    }
    for touch in &facts.remote_touches {
        print_touch(touch, "  (remote)");
    }
    for kind in TargetKind::ALL {
        for target in event_context.targets(*kind) {
            let doubt = if target.literal { "" } else { "  (not known for sure)" };
            say!("names     {kind} {}{doubt}", one_line(&text::clip(&target.name, 300)));
        }
    }
    if !facts.complete {
        say!("          …and may do more than tenter can tell");
    }
}

fn print_loss(loss: &Loss) {
    for part in loss.parts.iter().take(PARTS_SHOWN) {
        let age = if part.older { "" } else { ", made in this session" };
        say!("loses     {}  ({}{age})", one_line(&part.name), part.kind);
    }
    if loss.parts.len() > PARTS_SHOWN {
        say!("          …and {} more", loss.parts.len() - PARTS_SHOWN);
    }
    for doubt in text::distinct(loss.outlooks.iter().filter_map(|outlook| outlook.doubt.as_ref())) {
        say!("          what it would lose cannot be told, since {doubt}");
    }
}

/// In the catalogue's names, which are what a rule is compared with.
fn print_invocation(call: &Invocation) {
    let mut words = vec![call.program.clone()];
    words.extend(call.subcommands().map(str::to_owned));
    words.extend(call.parsed.options.iter().map(|option| option.name.to_string()));
    let mut notes = Vec::from_iter(call.effects.names());
    notes.extend(call.is_dry_run().then_some("dry run"));
    let notes = if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
    say!("  as      {}{notes}", one_line(&text::clip(&words.join(" "), 300)));
}

fn print_touch(touch: &Touch, suffix: &str) {
    let path = touch.relative.as_deref().map_or(touch.path.as_str(), |path| if path.is_empty() { "." } else { path });
    let reach = if touch.recursive { "  (recursively)" } else { "" };
    say!("{:10}{path}{reach}{suffix}", format!("{}s", touch.access.name()));
}

fn print_change(Change { before, after, moved_from, .. }: &Change) {
    if let Some(source) = moved_from {
        say!("  from    {source}");
    }
    if let Some(after) = after {
        let before = before.as_ref().map(|before| format!(", in place of {}", before.len())).unwrap_or_default();
        say!("  leaves  {} bytes{before}", after.len());
    }
}

fn print_guests(round: &Round) {
    let config = &round.event_context.workspace.config;
    let rows: Vec<_> = reports(round).map(|report| (config.label(&report.guest, report.layer), report)).collect();
    let width = rows.iter().map(|(label, _)| label.len()).fold(NAME_WIDTH, usize::max);
    for (label, report) in rows {
        print_guest(&format!("{label:width$}"), round.event_context.event.name, report);
    }
    text::distinct(&round.paused).iter().for_each(|guest| say!("{guest:width$} paused"));
}

fn print_action(due: &Due, round: &Round) {
    let action = due.action(&round.event_context.workspace.config.actions);
    let condition = if due.waits_for_trust { " after `tenter trust`" } else { "" };
    say!("would run {} at {}{condition}: {}", action.label(), due.event, one_line(&action.table.run.to_string()));
    if !due.files.is_empty() {
        say!("    for {}", one_line(&text::clip(&text::joined(due.files.iter().map(|it| it.display()), ", "), 1000)));
    }
}

fn print_guest(label: &str, event: EventName, report: &Report) {
    let Summary { verdict, rules, .. } = Summary::of(event, report);
    let (trace, observed) = (&report.trace, if report.observes { " (observed only)" } else { "" });
    if trace.slept {
        return say!("{label} {verdict:7} not woken{observed}");
    }
    let millis = trace.millis();
    say!("{}", format!("{label} {verdict:7} {millis:6.1} ms  {}{observed}", rules.join(", ")).trim_end());
    trace.excepted.iter().for_each(|rule| say!("    an exception lifts {rule}"));
    if trace.uninterested {
        say!("    none of its interests holds, so a hook would not call it");
    }
    if let Err(failure) = &report.result {
        say!("{}", indented(&failure.cause, 4));
    }
    print_trace(trace);
}

/// The files that a guest read, its prints and its backtrace.
pub fn print_trace(trace: &Trace) {
    if !trace.trail.read.is_empty() {
        say!("    read {}", text::joined(&trace.trail.read, ", "));
    }
    let Trail { refused, secret, .. } = &trace.trail;
    for (files, grant) in [(&(refused - secret), "grant.read"), (secret, "grant.secrets")] {
        if !files.is_empty() {
            say!("    was refused {}; see `{grant}`", text::joined(files, ", "));
        }
    }
    for line in text::clip(&trace.output, PRINTS_SHOWN).lines() {
        say!("    | {line}");
    }
}
