//! Each finding has its id, status and root cause. Files and test results may be given once for all.

use tenter_sdk::prelude::*;

use crate::findings::{self, ID};
use crate::form::lacking;
use crate::outline::{Label, Outline, regex};

pub const TEMPLATE: &str = "\
### <id of the finding>
- Status: <fixed, partly fixed, not fixed or not a bug>
- Root cause: <why it happened>
- Files changed: <paths, or none>
- Test results: <the command and what it printed, or why you ran none>

Repeat that for each finding.";

const STATUS: &str = "status|outcome|resolution";
const CAUSE: &str = "root[ -]causes?|cause";
const FILES: &str =
    "files?[ _-](?:changed|modified|touched|edited)|(?:changed|modified) files?|files(?=:)|changes(?=:)";
const TESTS: &str = "test[ _-](?:results?|output|run)|tests?(?=:| run| [—–-])|testing|verification";

pub fn missing(outline: &Outline, is_untested: bool) -> Vec<Finding> {
    let (status, cause) = (Label::new(STATUS), Label::new(CAUSE));
    let any = any_label();
    let state =
        regex(r"(?i)(?:^|[^\w\s] ?|\d )(?:not |partly |partially )?(?:fixed|resolved|won't fix|deferred|not a bug)\b");
    let check = |subject: &str, part: &Outline| {
        let has_status = part.has(&status, &any) || part.prose().next().is_some_and(|title| state.is_match(title));
        lacking(subject, [("status", has_status, "a status"), ("root-cause", part.has(&cause, &any), "a root cause")])
    };
    let mut entries = findings::entries(outline, &status);
    entries.retain(|entry| entry.id.is_some() && (!entry.is_numbered || entry.outline.has(&cause, &any)));
    let id = regex(&format!(r"\b{ID}|\b[Ff]inding(?: ID)?:?\s#?[\w-]*\d"));
    let has_id = !entries.is_empty() || id.is_match(&Vec::from_iter(outline.prose()).join("\n"));

    let mut missing = lacking("The report", [("finding-id", has_id, "the id of the finding")]);
    match &entries[..] {
        [] | [_] => missing.extend(check("The report", outline)),
        _ => missing.extend(entries.iter().flat_map(|entry| check(&entry.subject(), &entry.outline))),
    }
    let files = ("files-changed", outline.has(&Label::new(FILES), &any), "the files changed");
    let tests = ("test-results", is_untested || outline.has(&Label::new(TESTS), &any), "the test results");
    missing.extend(lacking("The report", [files, tests]));
    missing
}

pub fn test_results(outline: &Outline) -> Option<String> {
    outline.value(&Label::new(TESTS), &any_label())
}

fn any_label() -> Label {
    Label::new(&format!("{STATUS}|{CAUSE}|{FILES}|{TESTS}"))
}
