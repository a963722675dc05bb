//! What a test runner prints, in a report or in a call's output.

use crate::outline::{Line, Outline, regex};

// Counts are a runner's output wherever they stand. Its other words count only if they are quoted as code.
pub const FAILED_COUNT: &str =
    r"(?i)\b[1-9]\d* (?:failed|failing|failures?)\b|\b(?:fail|failed|failures|errors)[:=] *[1-9]|test result: FAILED";
pub const PASSED_COUNT: &str =
    r"(?i)\b[1-9]\d* (?:passed|passing)\b|\b0 failures\b|\bpassed[:=] *[1-9]|\bfailures: 0|test result: ok";
const FAILED: &str = r"\bFAIL(?:ED|URE)?\b|\b[1-9]\d* (?:tests? failed|errors?\b)|\w(?:Error|Exception)\b(?::|$)|^error(?:\[|:)|panicked at|^not ok|\bfail [1-9]|[✗✕✖]";
const PASSED: &str = r"\bPASS(?:ED)?\b|^(?:ok|OK)\b|\.\.\. ok$|BUILD SUCCESS|\btests? passed|\bpass [1-9]|[✓✔]";

/// For each piece of test output, in order, whether it shows a pass.
pub fn runs(outline: &Outline) -> Vec<bool> {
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

pub fn looks_like_tests(output: &str) -> bool {
    let any = regex(&format!("(?m){FAILED}|{PASSED}"));
    [FAILED_COUNT, PASSED_COUNT].into_iter().any(|count| regex(count).is_match(output)) || any.is_match(output)
}
