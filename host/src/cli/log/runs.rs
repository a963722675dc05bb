//! Showing under an ask that the call then ran.

use std::collections::VecDeque;

use super::Entry;
use tenter_runtime::audit::Record;

/// Adds a remark to the lines that led to this run. False if `run` is no such line, or if none of those is shown.
pub fn attach(run: &Record, shown: &mut VecDeque<Entry>) -> bool {
    let Some(remark) = remark(run) else { return false };
    let is_same_call = |record: &Record| record.call_digest == run.call_digest && record.project == run.project;
    let is_its_start = |record: &Record| {
        let has_other_id = record.call_id.is_some() && run.call_id.is_some() && record.call_id != run.call_id;
        record.session == run.session && !has_other_id
    };
    let mut earlier = shown.iter_mut().rev().filter(|it| is_same_call(&it.record) && it.record.ran_after.is_none());
    let mut attached = Vec::new();
    if run.ran_after.as_deref() == Some("approval") {
        // The call that was refused had another id than its repetition, and may have been in another session.
        for entry in earlier {
            let is_refusal = entry.record.approval.is_some();
            if is_refusal || is_its_start(&entry.record) {
                attached.push(entry);
            }
            if is_refusal {
                break;
            }
        }
    } else {
        attached.extend(earlier.find(|entry| is_its_start(&entry.record)));
    }
    attached.retain(|entry| entry.sequel.is_none());
    attached.iter_mut().for_each(|entry| entry.sequel = Some(remark.clone()));
    !attached.is_empty()
}

pub fn remark(run: &Record) -> Option<String> {
    let outcome = match run.succeeded {
        Some(true) => ", and succeeded",
        Some(false) => ", and failed",
        None => "",
    };
    Some(format!("ran after the {} at {}{outcome}", run.ran_after.as_ref()?, run.time))
}
