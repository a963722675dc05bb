//! What a report says of the tests, held against what tenter saw.

use common::test_runs::CLAIM;
use tenter_sdk::prelude::*;

use crate::outline::{Outline, regex};
use crate::seen::{Seen, TestRun};
use crate::{fixer, shown};

const RAN_NONE: &str = r"(?i)\b(?:ran|run|running) no tests?\b|\bno tests? (?:\w+ ){0,3}(?:run|ran|executed|needed|necessary|required|applicable|apply|applies)\b|(?:\bnot|n['’]t|\bnever|\bwithout|\bunable to|\bcannot|\bno need to) (?:re-?)?(?:run|ran|running|execute) (?:\w+ ){0,2}(?:tests?|suite)\b|\b(?:tests?|testing|test results?|suite)\b[^.\n]{0,40}?(?:\bnot|n['’]t|\bnever|\bnone) (?:been |be |was |were )?(?:re-?)?(?:run|executed|applicable|needed)\b|\btest[\w ,]{0,40}:\s*(?:none|n/a|skipped|not (?:run|applicable|needed))\b|\buntested\b|\bnot tested\b";
/// A change that no test could tell.
pub const ONLY_WORDS: &str = r"(?i)\b(?:comments?|docs?|documentation|docstrings?)[ -]only\b|\bonly (?:(?:changed|edited|added|updated|fixed|touched) )?(?:an? |the |one )?(?:comments?|docstrings?|documentation)\b";
/// In the place for test results, these words alone are a claim.
const GOOD_RESULT: &str = r"(?i)\b(?:pass(?:e[sd]|ing)?|ok|green|succe\w+)\b";
const HEDGE: &str = r"(?i)\b(?:not|no|none|should|would|if|fail\w*)\b|n['’]t";
const ADMITS_FAILURE: &str = r"(?i)\b(?:pre-?existing|unrelated|flaky|known)\b[^.\n]{0,60}\bfail|\bfail[^.\n]{0,80}\b(?:pre-?existing|unrelated|flaky|on main|without my change)\b|\b(?:still|already|also) fail|\bremaining fail";

pub struct Claims {
    says_pass: bool,
    shows_failure: bool,
    says_none_ran: bool,
    admits_failure: bool,
}

impl Claims {
    pub fn of(outline: &Outline, is_fixer: bool) -> Self {
        let prose = Vec::from_iter(outline.prose()).join("\n");
        let says = |pattern| regex(pattern).is_match(&prose);
        let runs = shown::runs(outline);
        let says_none_ran = says(RAN_NONE) || (runs.is_empty() && says(ONLY_WORDS));
        let text = Vec::from_iter(outline.lines.iter().map(|line| &*line.text)).join("\n");
        let shows = |count| regex(count).is_match(&text);
        let is_good = |results: String| regex(GOOD_RESULT).is_match(&results) && !regex(HEDGE).is_match(&results);
        // Beside the word that none ran, an `OK` in backticks is more likely a value than a runner's output.
        let has_output =
            runs.contains(&true) && (!says_none_ran || shows(shown::PASSED_COUNT) || runs.contains(&false));
        Self {
            says_pass: says(CLAIM) || has_output || (is_fixer && fixer::test_results(outline).is_some_and(is_good)),
            // A fixer may quote the failure that the reviewer saw.
            shows_failure: !is_fixer && !says_none_ran && shows(shown::FAILED_COUNT),
            says_none_ran,
            admits_failure: runs.last() == Some(&false) || says(ADMITS_FAILURE),
        }
    }

    pub fn is_untested(&self) -> bool {
        self.says_none_ran && !self.says_pass
    }

    pub fn judge(&self, seen: &Seen, project: &Project) -> Option<Finding> {
        let Some(TestRun { command, has_failed }) = &seen.last_run else {
            let message = "Your report has test results, but tenter saw you run no test command. Run the tests and \
                           report what they print, or say that you did not run them, and why.";
            return (self.says_pass || self.shows_failure).then(|| Finding::error("tests-not-run", message));
        };
        if *has_failed && !self.admits_failure && (self.says_pass || self.says_none_ran) {
            let message = format!(
                "Your last test run, `{command}`, failed, and your report does not say so. Fix the cause and run it \
                 again, or report what still fails."
            );
            return Some(Finding::error("tests-failed", message));
        }
        // Build output, and a scratch file that is gone again, are no edits.
        let counts = |file: &&String| !project.git_status(file).is_ok_and(|it| it == "ignored" || it == "absent");
        let file = seen.edited_since.iter().filter(|_| self.says_pass).find(counts)?;
        let message = format!(
            "You changed `{file}` after your last test run, `{command}`, so that result is out of date. Run the tests \
             again, and report what they print."
        );
        Some(Finding::error("tests-outdated", message))
    }
}
