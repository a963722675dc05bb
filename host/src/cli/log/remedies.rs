//! The narrowest way to permit what a line of the log refused.

use tenter_core::event::EventName;
use tenter_core::text;
use tenter_runtime::audit::{GuestRecord, Record};
use tenter_runtime::pipeline::approvals::{self, Remedies};

pub fn of(record: &Record) -> Vec<String> {
    let mut lines = Vec::new();
    for guest in record.guests.iter().filter(|guest| guest.objects() && !guest.action) {
        if guest.observed {
            let rules = text::joined(guest.deciding_rules(), ", ");
            lines.push(format!("{} only observes, and would {}: {rules}", guest.name, guest.verdict));
        } else if guest.is_managed() {
            lines.push(format!("{} is managed: only the managed configuration can permit this", guest.name));
        } else if record.approval.is_none() && record.ruling().is_some_and(|ruling| ruling.name() != "pass") {
            lines.extend(by_hand(record, guest));
        }
    }
    if let Some(id) = record.approval.map(approvals::id_of) {
        let is_whole = !record.truncated && !record.is_redacted();
        let can_except = is_whole && Remedies::of(&record.guests).can_except;
        lines.push(format!("to permit: tenter approve {id} {}", if can_except { "--always" } else { "--session" }));
    }
    lines
}

/// For a line that has no id: one of an earlier release, or of another event than a tool call.
fn by_hand<'a>(record: &'a Record, guest: &'a GuestRecord) -> impl Iterator<Item = String> + 'a {
    let only = match record.input.as_ref().filter(|_| record.event == EventName::PreTool.name()) {
        Some(input) if input["command"].is_string() => " --command COMMAND",
        Some(_) => " --path PATH",
        None => "",
    };
    let lead = if only.is_empty() { "to switch the whole rule off" } else { "to permit" };
    guest
        .deciding_rules()
        .map(move |rule| format!("{lead}: tenter override {} pass{only}", shlex::try_quote(&rule).unwrap_or_default()))
}
