//! A syntax error is the model's to mend, and not the person's to approve.

use tenter_core::decision::{Decision, Ruling, UNPARSED, VerdictKind};
use tenter_core::digest::Digest;

use super::host_state::HostState;
use super::round::Round;
use crate::state::Scope;

const KEY: &str = "sent-back";
const REMEMBERED: usize = 16;

/// Turns the ask about a command that does not parse into a deny. If the same command comes again, it may be right for
/// another shell, so then the person is asked.
pub fn send_back(host_state: &mut HostState, round: &Round, decision: &mut Decision) {
    if decision.ruling != Ruling::Ask {
        return;
    }
    let (Err(cause), Some(command)) = (round.event_context.facts(), round.event_context.event.shell()) else { return };
    let answers = round.reports.iter().filter(|report| !report.observes);
    let mut answers = answers.filter_map(|report| Some((&report.guest, report.result.as_ref().ok()?)));
    let asks = |verdicts: &[tenter_core::decision::Verdict]| {
        verdicts.iter().any(|verdict| verdict.kind == VerdictKind::Ask && verdict.rule == UNPARSED)
    };
    let Some((guest, _)) = answers.find(|(_, answer)| asks(&answer.verdicts)) else { return };
    let (mut earlier, digest): (Vec<String>, _) =
        (host_state.get_json(Scope::Session, KEY).unwrap_or_default(), Digest::of(command).short());
    if !tenter_facts::is_syntax_error(cause) || earlier.contains(&digest) {
        return;
    }
    earlier.truncate(REMEMBERED);
    earlier.insert(0, digest);
    host_state.set_json(Scope::Session, KEY, &earlier);
    let message = format!(
        "This command was not run, because it does not parse ({cause}). Correct it and send it again. If it is right as \
         it stands, repeat it exactly, and the user will be asked."
    );
    decision.deny(&format!("{guest}.{UNPARSED}"), &message);
}
