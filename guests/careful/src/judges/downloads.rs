//! Code that comes from a download.

use super::Case;
use crate::findings::quote;

pub fn download(case: &Case<'_>) -> Vec<String> {
    let (call, commands) = (case.call(), case.event.commands().unwrap_or_default());
    let mut seen = std::collections::BTreeSet::new();
    let mut pending = call.code_from.clone();
    while let Some(index) = pending.pop() {
        if case.event.invocation(index).is_some_and(|source| source.has_effect("download")) {
            return vec![format!("Feeding {} a download", quote(&call.as_written[0]))];
        }
        pending.extend(commands[index].fed_by.iter().filter(|feeder| seen.insert(**feeder)));
    }
    Vec::new()
}
