//! The merge's invariants, over seeded random reports.

use fastrand::Rng;

use super::*;
use crate::config::{Layer, OnError};

fn random_report(rng: &mut Rng, index: usize) -> Report {
    let kinds = [
        VerdictKind::Allow,
        VerdictKind::Warn,
        VerdictKind::Ask,
        VerdictKind::Deny,
        VerdictKind::Rewrite("a".into()),
        VerdictKind::Rewrite("b".into()),
    ];
    let mut answer = Answer::default();
    for _ in 0..rng.usize(0..3) {
        let (kind, message) = (kinds[rng.usize(..kinds.len())].clone(), "é\u{1b}".repeat(rng.usize(0..900)));
        answer.verdicts.push(Verdict { kind, rule: format!("r{}", rng.u8(..)), message });
        answer.notes.push(Note { text: "ü".repeat(rng.usize(0..7000)), priority: rng.u8(..) });
    }
    let failure = Failure { cause: "trapped".into(), consequence: OnError::ALL[rng.usize(..3)] };
    Report {
        is_action: false,
        guest: format!("g{index}"),
        layer: Layer::ALL[rng.usize(..Layer::ALL.len())],
        observes: rng.u8(..8) == 0,
        max_blocks: 3,
        result: if rng.u8(..6) == 0 { Err(failure) } else { Ok(answer) },
        trace: Trace::default(),
    }
}

fn for_random_reports(check: impl Fn(&mut Rng, EventName, Vec<Report>)) {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let event = if rng.bool() { EventName::PreTool } else { EventName::ALL[rng.usize(..EventName::ALL.len())] };
        let reports = (0..rng.usize(0..6)).map(|index| random_report(&mut rng, index)).collect();
        check(&mut rng, event, reports);
    }
}

#[test]
fn the_ruling_does_not_depend_on_the_order_of_guests() {
    for_random_reports(|rng, event, mut reports| {
        let before = merge(event, &reports, TEXT_BUDGET);
        rng.shuffle(&mut reports);
        let after = merge(event, &reports, TEXT_BUDGET);
        assert_eq!((before.ruling, before.rewrite), (after.ruling, after.rewrite), "{reports:?}");
    });
}

#[test]
fn a_further_guest_never_lifts_an_objection() {
    for_random_reports(|rng, event, mut reports| {
        let before = merge(event, &reports, TEXT_BUDGET).ruling;
        reports.push(random_report(rng, 9));
        assert!(before < Ruling::Ask || merge(event, &reports, TEXT_BUDGET).ruling >= before, "{reports:?}");
    });
}

#[test]
fn an_allow_never_outranks_a_failure_and_an_observer_changes_nothing() {
    for_random_reports(|_, event, mut reports| {
        let decision = merge(event, &reports, TEXT_BUDGET);
        reports.retain(|report| !report.observes);
        assert_eq!(decision, merge(event, &reports, TEXT_BUDGET));
        assert!(decision.ruling != Ruling::Allow || reports.iter().all(|report| report.result.is_ok()));
    });
}

#[test]
fn text_fits_its_budget_holds_no_escape_and_explains_every_ruling() {
    for_random_reports(|_, event, reports| {
        let decision = merge(event, &reports, TEXT_BUDGET);
        for text in [&decision.context, &decision.reason, &decision.notices.join("\n")] {
            assert!(text.len() <= TEXT_BUDGET || event == EventName::Command, "{text}");
            assert!(!text.contains('\u{1b}'), "{text}");
        }
        assert_eq!(decision.reason.is_empty(), decision.ruling == Ruling::Pass);
    });
}

#[test]
fn many_asks_never_crowd_out_the_denial() {
    let verdict = |kind, rule: String| Verdict { kind, rule, message: "x".repeat(100) };
    let mut verdicts = Vec::from_iter((0..200).map(|index| verdict(VerdictKind::Ask, format!("ask-{index}"))));
    verdicts.push(verdict(VerdictKind::Deny, "last".into()));
    let result = Ok(Answer { verdicts, ..Answer::default() });
    let report = Report { result, observes: false, ..random_report(&mut Rng::with_seed(0), 0) };
    assert!(merge(EventName::PreTool, &[report], TEXT_BUDGET).reason.starts_with("[g0.last]"));
}
