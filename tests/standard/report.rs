//! `report`, and the example `review-team`.

mod claims;

use serde_json::{Value, json};

use crate::support::payload::{self, by, with};
use crate::support::{Envelope, Fixture};

fn configured(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config(&format!("[guests.report.settings]\n{settings}"));
    fixture
}

fn example() -> Fixture {
    Fixture::of_example("review-team")
}

fn stop(kind: &str, text: &str) -> Value {
    by(kind, with(payload::event("SubagentStop"), json!({ "last_assistant_message": text })))
}

fn missing(answer: &Envelope) -> Vec<&str> {
    let ids = answer.reason().lines().filter_map(|line| Some(line.strip_prefix("[report.")?.split_once(']')?.0));
    ids.filter(|id| *id != "form").collect()
}

/// Each case in reports.txt starts with `=== TYPE` and the ids of the parts that it lacks.
#[test]
fn natural_reports_pass_and_each_missing_part_is_named() {
    let (fixture, mut wrong) = (configured(""), Vec::new());
    for (index, case) in include_str!("reports.txt").split("=== ").skip(1).enumerate() {
        let (head, text) = case.split_once('\n').unwrap();
        let head = Vec::from_iter(head.split_whitespace());
        for text in [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
            let answer = fixture.hook(&with(stop(head[0], &text), json!({ "agent_id": index.to_string() })));
            if missing(&answer) != head[1..] || (head.len() == 1 && answer.json != json!({})) {
                wrong.push(format!("{case}{}", answer.json));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_form_is_given_at_the_start_and_at_a_block_and_is_itself_no_report() {
    let fixture = configured("");
    for (kind, part) in [("implementer", "## Deviations"), ("reviewer", "- Impact:"), ("fixer", "- Root cause:")] {
        let start = fixture.hook(&by(kind, payload::event("SubagentStart")));
        fixture.hook(&stop(kind, start.tells_model(part).context())).is("block").because(part);
    }
}

#[test]
fn a_change_is_known_from_tool_calls_and_not_from_the_agents_word() {
    let fixture = configured("");
    let after =
        |kind, event, call| fixture.hook(&by(kind, with(call, json!({ "hook_event_name": event })))).is_silent();
    after("reviewer", "PostToolUse", payload::shell("git diff > /tmp/diff"));
    after("reviewer", "PostToolUseFailure", payload::write("a.rs", ""));
    after("code-reviewer", "PostToolUseFailure", payload::shell("touch a.rs; false"));
    fixture.hook(&stop("reviewer", "No findings.")).is_silent();
    for _ in 0..2 {
        fixture.hook(&stop("code-reviewer", "No findings. I changed no file.")).is("block").because("changed `a.rs`");
    }
    fixture.hook(&stop("code-reviewer", "No findings.\nFiles changed: a.rs")).is("pass").tells_user("changed `a.rs`");
}

#[test]
fn a_user_defines_a_form_in_any_language() {
    let fixture = configured("forms.scout = { sections = ['Résumé', '结论 (1)'], matches.link = 'https://' }");
    fixture.hook(&stop("scout", "## RÉSUMÉ\nBien.\n**结论 (1)**: https://example.com")).is_silent();
    assert_eq!(missing(&fixture.hook(&stop("scout", "## Résumé\n## 结论 (1)\n好"))), ["résumé", "link"]);
}

#[test]
fn a_form_is_owed_whatever_the_letter_case_of_its_name() {
    assert_eq!(missing(&configured("forms.QA.sections = 'Result'").hook(&stop("api-qa", "Done."))), ["result"]);
}

#[test]
fn an_agent_matched_by_two_forms_is_reported() {
    let fixture = configured("agents = { reviewer = 'review', fixer = 'fixer$' }");
    fixture.hook(&stop("review-fixer", "No findings.")).is("pass").tells_user("forms reviewer and fixer");
}

#[test]
fn bad_settings_are_named() {
    for (settings, cause) in [
        ("agents.reviwer = 'a'", "there is no form `reviwer`"),
        ("agents.fixer = '('", "not a valid regex"),
        ("forms.a = {}", "asks for nothing"),
    ] {
        let run = configured(settings).hook(&stop("fixer", "")).run;
        assert!(run.stdout.contains(cause), "{run}");
    }
}

#[test]
fn pitfall_a_plugin_prefix_is_dropped_and_quick_implementer_is_not_caught() {
    let fixture = example();
    fixture.hook(&stop("plug:implementer", "Done.")).is("block");
    fixture.hook(&stop("plug:quick-implementer", "Done.")).is_silent();
}

#[test]
fn pitfall_a_stop_with_an_empty_type_owes_no_report() {
    let fixture = configured("agents.fixer = '.*'");
    fixture.hook(&stop("", "Summary.")).is_silent();
    fixture.hook(&with(stop("a", "Summary."), json!({ "agent_type": null }))).is_silent();
}

#[test]
fn pitfall_blocks_end_and_are_counted_per_subagent() {
    let fixture = configured("");
    for decision in ["block", "block", "block", "pass"] {
        for kind in ["reviewer", "fixer"] {
            fixture.hook(&stop(kind, "Hm.")).is(decision);
        }
    }
}

#[test]
fn the_example_holds_each_agent_to_its_role() {
    let fixture = example();
    fixture.hook(&by("implementer", payload::write("wave.py", ""))).is_silent();
    fixture.hook(&by("implementer", payload::write("TASKS.md", ""))).is("deny");
    fixture.hook(&by("reviewer", payload::write("greet.py", ""))).is("deny");
    fixture.hook(&by("reviewer", payload::shell("python3 -m unittest"))).is_silent();
    fixture.hook(&stop("reviewer", "Fine.")).is("block");
    fixture.hook(&stop("reviewer", "No findings.")).is_silent();
    fixture.hook(&by("fixer", payload::shell("git commit -am fix"))).is("deny");
    fixture.shell("echo done >> TASKS.md").is_silent();
    fixture.shell("git commit -am fix").is("deny");
    fixture.hook(&by("general-purpose", payload::shell("git commit -am fix"))).is("deny");
}
