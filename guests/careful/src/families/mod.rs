//! One module for each family of commands.

mod cloud;
mod containers;
mod databases;
mod deletes;
mod disks;
mod downloads;
mod git;
mod inline;
mod permissions;
mod sql;

use tenter_sdk::Touch;

use crate::call::Call;
use crate::findings::Findings;
use crate::forms;
use crate::places::Places;

pub fn check(calls: &[Call], touches: &[Touch], places: &Places) -> Findings {
    let mut findings = Findings::default();
    let found = &mut findings;
    deletes::check_touches(calls, touches, places, found);
    disks::check_touches(touches, found);
    downloads::check(calls, found);
    for call in calls.iter().filter(|call| !call.only_rehearses) {
        deletes::check(call, places, found);
        git::check(call, places, found);
        databases::check(call, calls, places, found);
        disks::check(call, found);
        permissions::check(call, places, found);
        forms::check(containers::FORMS, call, found);
        cloud::check(call, places, found);
    }
    findings
}
