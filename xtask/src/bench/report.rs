//! The figures and the targets, as Markdown tables.

use super::calls::Distribution;
use super::cases::{
    APPROVED, APPROVED_READ, IDLE_ACTIONS, IDLE_RULES, LARGE_WRITE, MANY, MANY_GUESTS, ON_DANGEROUS, ON_HARMLESS,
    ONE_GUEST, SLEEPING_GUESTS, SMALL_WRITE, UNWANTED,
};
use super::repositories::{
    CLEAN_DELETE, CLEAN_RESET, GIT_START, LARGE_DELETE, LARGE_PROJECT, LARGE_RESET, LARGE_STATUS, LOSING_RESET,
    MERGED_BRANCH,
};
use super::rivals::{BASH, NODE, PYTHON, SAFETY_NET, TRUE};
use super::timing::Figures;

enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

pub fn print_calls(samples: &[(&str, &Distribution)]) {
    println!(
        "| Calls | Median, × {TRUE} | 95th percentile | Peak memory, MB | Start no engine |\n|---|--:|--:|--:|--:|"
    );
    for (name, Distribution { median, p95, peak_mb, asleep }) in samples {
        println!("| {name} | {median:.2} | {p95:.2} | {peak_mb:.1} | {asleep:.1}% |");
    }
    println!();
}

pub fn print(all: &[Figures], ordinary: &Distribution) {
    let of = |name: &str| all.iter().find(|figures| figures.name == name).expect("every case with a target is timed");
    let time = |name: &str| of(name).median_ms;
    println!("| Case | Median, ms | p99, ms | Peak memory, MB | × {TRUE} |\n|---|--:|--:|--:|--:|");
    for Figures { name, median_ms, p99_ms, peak_mb } in all {
        println!("| {name} | {median_ms:.2} | {p99_ms:.2} | {peak_mb:.1} | {:.2} |", median_ms / time(TRUE));
    }

    // The rivals are given the dangerous command, which also takes tenter longer.
    let guarded = time(ON_DANGEROUS);
    let further_guest = (time(MANY_GUESTS) - time(ONE_GUEST)) / (MANY - 1) as f64;
    let sleepers = time(SLEEPING_GUESTS) - time(ON_HARMLESS);
    let git_starts = |name| (time(name) - guarded) / time(GIT_START);
    let statuses = |name| (time(name) - guarded) / time(LARGE_STATUS);
    let targets = [
        ("Ordinary calls, median, × `/bin/true`", ordinary.median, Bound::AtMost(1.8)),
        ("Ordinary calls, 95th percentile, × `/bin/true`", ordinary.p95, Bound::AtMost(3.5)),
        ("Ordinary calls, resident memory, MB", ordinary.peak_mb, Bound::AtMost(20.0)),
        ("What 50 guests that are not woken add, × `/bin/true`", sleepers / time(TRUE), Bound::AtMost(1.0)),
        (
            "A call beside 20 actions that do not match, × one beside none",
            time(IDLE_ACTIONS) / time(ON_HARMLESS),
            Bound::AtMost(1.1),
        ),
        (
            "What 500 policy rules that do not match add, × `/bin/true`",
            (time(IDLE_RULES) - time(ON_HARMLESS)) / time(TRUE),
            Bound::AtMost(1.0),
        ),
        (
            "The slower call that `auto-approve` allows, × `/bin/true`",
            time(APPROVED).max(time(APPROVED_READ)) / time(TRUE),
            Bound::AtMost(3.0),
        ),
        ("Default guards, harmless command, × `/bin/true`", time(ON_HARMLESS) / time(TRUE), Bound::AtMost(3.0)),
        ("Default guards, dangerous command, × `/bin/true`", guarded / time(TRUE), Bound::AtMost(3.0)),
        ("Times faster than bash + jq", time(BASH) / guarded, Bound::AtLeast(8.0)),
        ("Times faster than Python", time(PYTHON) / guarded, Bound::AtLeast(8.0)),
        ("Times faster than Node", time(NODE) / guarded, Bound::AtLeast(12.0)),
        ("Times faster than `cc-safety-net`", time(SAFETY_NET) / guarded, Bound::AtLeast(30.0)),
        ("Resident memory, MB", of(ON_DANGEROUS).peak_mb, Bound::AtMost(20.0)),
        ("An event that no guest wants, × `/bin/true`", time(UNWANTED) / time(TRUE), Bound::AtMost(1.3)),
        ("Each further Rust guest, × `/bin/true`", further_guest / time(TRUE), Bound::AtMost(0.25)),
        // Two cases that do the same work differ by a few percent.
        ("200,000 files, × an empty project", time(LARGE_PROJECT) / guarded, Bound::AtMost(1.05)),
        ("What git adds to a reset in a clean tree, starts of git", git_starts(CLEAN_RESET), Bound::AtMost(3.0)),
        ("The same over an edit, with its copy", git_starts(LOSING_RESET), Bound::AtMost(3.0)),
        ("The same for `rm -rf` of committed files", git_starts(CLEAN_DELETE), Bound::AtMost(3.0)),
        ("The same for deleting a merged branch", git_starts(MERGED_BRANCH), Bound::AtMost(3.0)),
        ("What git adds to a reset among 200,000 files, × `git status`", statuses(LARGE_RESET), Bound::AtMost(1.5)),
        ("The same for `rm -rf` of them all", statuses(LARGE_DELETE), Bound::AtMost(1.5)),
        ("A 10 MB write, × a 1 MB write", time(LARGE_WRITE) / time(SMALL_WRITE), Bound::AtMost(10.0)),
    ];
    println!("\n| Target | Bound | Measured | |\n|---|--:|--:|---|");
    for (name, measured, bound) in targets {
        let (bound, is_met) = match bound {
            Bound::AtMost(most) => (format!("≤ {most}"), measured <= most),
            Bound::AtLeast(least) => (format!("≥ {least}"), measured >= least),
        };
        println!("| {name} | {bound} | {measured:.2} | {} |", if is_met { "met" } else { "**missed**" });
    }
}
