//! Each finding has an id, a severity, a place, evidence and impact; or there are none.

use tenter_sdk::prelude::*;

use crate::findings::{self, Entry};
use crate::form::lacking;
use crate::outline::{Label, Outline, regex};

pub const TEMPLATE: &str = "\
### F1: <title>
- Severity: <critical, high, medium or low>
- Location: <file:line>
- Evidence: <what the code does, or what you ran and saw>
- Impact: <what goes wrong, and for whom>

Repeat that for each finding. If there are none, write \"No findings.\"";

const SEVERITIES: &str =
    r"critical|blocker|blocking|high|major|important|medium|moderate|warning|minor|low|nit|info|suggestion|P[0-4]";
const EVIDENCE: &str = "evidence|proof|reproduction|repro";
const IMPACT: &str = "impact|consequences?|why it matters|why this matters";
const LOCATION: &str =
    r"(?:\.[A-Za-z]\w*|/[\w-]+|[A-Z][a-z]+file)(?:`?:L?\d|#L\d|\W{1,6}(?:at |on )?[Ll]ines?\W{1,3}\d)";
const NONE: &str = r"(?i)(?:\b(?:no|zero|0|(?:not|\w+n['’]t) (?:find|identify|see) any) (?:actionable |new |review )?(?:findings|issues|problems|defects|bugs)\b|\b(?:findings|issues)(?: found)?:\s*(?:none|0)\b|\bnothing to (?:report|flag)\b|\bfound nothing\b)(?![^.\n]{0,80}\b(?:but|except|other than|apart from)\b)";

pub fn missing(outline: &Outline) -> Vec<Finding> {
    let (rated, evidence, impact) = (Label::new("severity|sev|priority"), Label::new(EVIDENCE), Label::new(IMPACT));
    let any = Label::new(&format!("{EVIDENCE}|{IMPACT}|severity|priority|location|fix|recommendation"));
    let (location, grade) = (regex(LOCATION), regex(&format!(r"(?i)\b(?:{SEVERITIES})s?\b")));
    // Set off from the words around it, unlike in "under high load".
    let tag = regex(&format!(
        r"(?i)(?:^|[^\w\s] ?|\d )(?:{SEVERITIES})\b(?!-[a-z]|[/.]\w) ?(?:$|[^\w\s]|severity|priority|\S{{1,200}}:\d)"
    ));
    let is_rated = |entry: &Entry| {
        let before_details = |line| any.find(line).map_or(&*line.text, |it| &line.text[..it.start]);
        entry.outline.has(&rated, &any)
            || grade.is_match(&entry.group)
            || entry.outline.lines.iter().take(2).any(|line| !line.is_code && tag.is_match(before_details(line)))
    };
    let (mut missing, mut has_findings) = (Vec::new(), false);
    for entry in findings::entries(outline, &impact) {
        let text = Vec::from_iter(entry.outline.lines.iter().map(|line| &*line.text)).join("\n");
        let parts = [
            ("finding-id", entry.id.is_some(), "an id, such as F1"),
            ("severity", is_rated(&entry), "a severity"),
            ("location", location.is_match(&text), "a location as `file:line`"),
            ("evidence", entry.outline.has(&evidence, &any), "evidence, after \"Evidence:\""),
            ("impact", entry.outline.has(&impact, &any), "its impact, after \"Impact:\""),
        ];
        let signs = parts[1..].iter().filter(|(_, is_there, _)| *is_there).count();
        if signs >= 2 || (entry.id.is_some() && !entry.is_numbered) {
            has_findings = true;
            missing.extend(lacking(&entry.subject(), parts));
        }
    }
    let is_answer = has_findings || regex(NONE).is_match(&Vec::from_iter(outline.prose()).join("\n"));
    missing
        .extend(lacking("The report", [("findings", is_answer, "findings in the form, or the words \"No findings\"")]));
    missing
}
