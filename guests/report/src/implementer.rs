//! Tests seen failing and then passing, with their output; deviations; a completion line.

use tenter_sdk::prelude::*;

use crate::form::lacking;
use crate::outline::{Label, Line, Outline, regex};

pub const TEMPLATE: &str = "\
## Tests failing, before the change
```
<the command and its output>
```
## Tests passing, after the change
```
<the command and its output>
```
## Deviations
<how the work differs from what was asked, or None>

Status: <complete, or blocked and why>";

// Counts are a runner's output wherever they stand. Its other words count only if they are quoted as code.
const FAILED_COUNT: &str =
    r"(?i)\b[1-9]\d* (?:failed|failing|failures?)\b|\b(?:fail|failed|failures|errors)[:=] *[1-9]|test result: FAILED";
const PASSED_COUNT: &str =
    r"(?i)\b[1-9]\d* (?:passed|passing)\b|\b0 failures\b|\bpassed[:=] *[1-9]|\bfailures: 0|test result: ok";
const FAILED: &str = r"\bFAIL(?:ED|URE)?\b|\b[1-9]\d* (?:tests? failed|errors?\b)|\w(?:Error|Exception)\b(?::|$)|^error(?:\[|:)|panicked at|^not ok|\bfail [1-9]|[✗✕✖]";
const PASSED: &str = r"\bPASS(?:ED)?\b|^(?:ok|OK)\b|\.\.\. ok$|BUILD SUCCESS|\btests? passed|\bpass [1-9]|[✓✔]";
const DONE: &str = r"(?i)^\W{0,4}(?:(?:\w+ )?(?:status|completion|result):\W{0,6})?(?:(?:the |all )?(?:implementation|task|work)(?: [\w#-]*\d)?(?: is|:)?[ _])?(?:completed?|done|finished)(?:\W*$|[.!,;_]| [—–(-]|: \S| with\b)";
const STUCK: &str = r"(?i)^\W{0,4}(?:(?:\w+ )?status:\W{0,6}(?:blocked|incomplete)\b|blocked(?::| [—–-]) (?!no))";

pub fn missing(outline: &Outline) -> Vec<Finding> {
    let says = |pattern| {
        let (pattern, placeholder) = (regex(pattern), regex("^Status: <"));
        outline.prose().any(|line| pattern.is_match(line) && !placeholder.is_match(line))
    };
    // An agent that says it could not do the work must not be pushed to invent a passing run.
    let is_stuck = says(STUCK) || says_below_status(outline, "blocked");
    let runs = runs(outline);
    let has_deviations = outline.has(&Label::new("deviations?"), &Label::new("status|completion"))
        || says(r"(?i)\b(?:no|without) deviations\b");
    lacking(
        "The report",
        [
            ("tests-failing", is_stuck || runs.contains(&false), "the output of the tests failing before the change"),
            (
                "tests-passing",
                is_stuck || runs.last() == Some(&true),
                "the output of the tests passing, as the last run",
            ),
            ("deviations", has_deviations, "a section \"Deviations\"; write None if there are none"),
            ("completion", is_stuck || says(DONE), "a completion line, such as \"Status: complete\""),
        ],
    )
}

fn says_below_status(outline: &Outline, word: &str) -> bool {
    let status = Label::new("status");
    outline.value(&status, &status).is_some_and(|value| value.to_lowercase().starts_with(word))
}

/// For each piece of test output, in order, whether it shows a pass.
fn runs(outline: &Outline) -> Vec<bool> {
    let [failed_count, passed_count, failed, passed] = [FAILED_COUNT, PASSED_COUNT, FAILED, PASSED].map(regex);
    let outcome = |text: &str, is_code: bool| {
        let fails = failed_count.is_match(text) || (is_code && failed.is_match(text));
        (fails || passed_count.is_match(text) || (is_code && passed.is_match(text))).then_some(!fails)
    };
    let clause = regex(r"(?i)\. | \| |→|->|\b(?:then|after|now|green)\b");
    let (red, green) = (regex(r"(?i)\b(?:fail\w*|red)\b"), regex(r"(?i)\b(?:pass\w*|green)\b"));
    let (mut all, mut fenced, mut caption) = (Vec::new(), Vec::new(), "");
    for block in outline.lines.chunk_by(|one, next| one.is_code && next.is_code) {
        if let [Line { text, is_code: false, .. }] = block {
            caption = text;
            for (index, span) in text.split('`').enumerate() {
                all.extend(clause.replace_all(span, "\n").lines().filter_map(|it| outcome(it, index % 2 == 1)));
            }
            continue;
        }
        let mut shown = Vec::from_iter(block.iter().filter_map(|line| outcome(&line.text, true)));
        // The output of an unknown runner is what its caption says.
        if shown.is_empty() && block.len() > 1 && red.is_match(caption) != green.is_match(caption) {
            shown.push(green.is_match(caption));
        }
        all.extend(&shown);
        fenced.extend(shown);
    }
    // Beside full output, a failure that the prose goes on to discuss is not another run.
    if fenced.contains(&true) && fenced.contains(&false) { fenced } else { all }
}
