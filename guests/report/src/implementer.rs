//! Tests seen failing and then passing, with their output; deviations; a completion line.

use tenter_sdk::prelude::*;

use crate::claims::ONLY_WORDS;
use crate::form::lacking;
use crate::outline::{Label, Outline, regex};
use crate::shown;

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

Status: <complete, or blocked and why>

Show only output that you saw. If you have none, say so in its place, and why.";

const DONE: &str = r"(?i)^\W{0,4}(?:(?:\w+ )?(?:status|completion|result):\W{0,6})?(?:(?:the |all )?(?:implementation|task|work)(?: [\w#-]*\d)?(?: is|:)?[ _])?(?:completed?|done|finished)(?:\W*$|[.!,;_]| [—–(-]|: \S| with\b)";
const KEEPS_BEHAVIOUR: &str = r"(?i)\bno behaviou?r(?:al)? change|\bno change (?:in|of|to) behaviou?r|\bpure refactor";
const STUCK: &str = r"(?i)^\W{0,4}(?:(?:\w+ )?status:\W{0,6}(?:blocked|incomplete)\b|blocked(?::| [—–-]) (?!no))";

pub fn missing(outline: &Outline, is_untested: bool) -> Vec<Finding> {
    let says = |pattern| {
        let (pattern, placeholder) = (regex(pattern), regex("^Status: <"));
        outline.prose().any(|line| pattern.is_match(line) && !placeholder.is_match(line))
    };
    // An agent that says it could not do the work must not be pushed to invent a passing run.
    let is_stuck = says(STUCK) || says_below_status(outline, "blocked");
    let runs = shown::runs(outline);
    // Nor must one whose change no test could fail for.
    let needs_green = !is_stuck && !is_untested;
    let needs_red = needs_green && !says(KEEPS_BEHAVIOUR) && !says(ONLY_WORDS);
    let has_deviations = outline.has(&Label::new("deviations?"), &Label::new("status|completion"))
        || says(r"(?i)\b(?:no|without) deviations\b");
    lacking(
        "The report",
        [
            ("tests-failing", !needs_red || runs.contains(&false), "the output of the tests failing before the change"),
            (
                "tests-passing",
                !needs_green || runs.last() == Some(&true),
                "the output of the tests passing, as the last run, or the words \"No tests were run\" and why",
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
