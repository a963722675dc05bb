//! The manual is followed as a reader would follow it. `README.md` in this folder says how to write a block.
#![cfg(unix)]

mod page;
mod reader;
mod usage;

use std::fs;

use serde_json::json;

use crate::support::{Fixture, assert_has, files_under, payload, repository, subcommands};
use page::{Page, manual};
use reader::Reader;

/// Under `cargo test` it runs the unmarked blocks, and under a CI step's `follow_manual` those marked for that step.
#[test]
fn blocks_do_as_shown() {
    let step = std::env::var("MANUAL_STEP").ok();
    let mut followed = 0;
    for page in manual() {
        let mut reader = None;
        for block in page.blocks.iter().filter(|block| block.step == step) {
            println!("{}", block.place);
            reader.get_or_insert_with(|| Reader::of(&page, step.is_some())).follow(block);
            followed += 1;
        }
    }
    assert_ne!(followed, 0, "no block is marked for the step {step:?}");
}

#[test]
fn a_marked_block_is_run_by_its_step() {
    let steps = files_under(&repository().join(".ci/steps"));
    for block in manual().iter().flat_map(|page| &page.blocks) {
        let Some(step) = &block.step else { continue };
        println!("{}", block.place);
        let file = steps.iter().find(|file| file.file_stem().unwrap().to_str().unwrap()[3..] == *step);
        let script = fs::read_to_string(file.expect("there is no such step")).unwrap();
        if !script.lines().any(|line| line == format!("follow_manual {step}")) {
            assert_eq!(block.kind, "sh", "the step must call `follow_manual {step}`");
            let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
            assert_has(&lines.collect::<Vec<_>>().join("\n"), &block.commands());
        }
    }
}

#[test]
fn every_command_line_is_one_that_tenter_takes() {
    let fixture = Fixture::new();
    let help = fixture.run(&["--help"]).stdout;
    for page in manual() {
        println!("{}", page.name);
        for line in page.blocks.iter().flat_map(|block| block.commands()) {
            usage::check(&fixture, line);
        }
        for span in &page.spans {
            let is_bare = subcommands(&help).iter().any(|name| span.starts_with(&format!("{name} --")));
            usage::check(&fixture, &if is_bare { format!("tenter {span}") } else { span.clone() });
        }
    }
}

#[test]
fn every_subcommand_and_option_can_be_looked_up() {
    let fixture = Fixture::new();
    let page = Page::read(&repository().join("docs/commands.md"));
    let help = fixture.run(&["--help"]).stdout;
    let everywhere = usage::options(&help);
    for name in subcommands(&help) {
        let forms = page.spans.iter().filter(|span| span.split(' ').take(2).eq(["tenter", name]));
        let forms = forms.cloned().collect::<Vec<_>>().join(" ");
        assert!(!forms.is_empty(), "docs/commands.md lacks `tenter {name}`");
        for option in usage::options(&fixture.run(&[name, "--help"]).stdout).difference(&everywhere) {
            let is_filter = forms.contains("FILTER") && page.spans.iter().any(|span| span.starts_with(option));
            assert!(is_filter || usage::options(&forms).contains(option), "docs/commands.md lacks `{name} {option}`");
        }
    }
}

#[test]
fn links_lead_somewhere() {
    for page in manual().into_iter().chain([Page::read(&repository().join("ARCHITECTURE.md"))]) {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let here = repository().join(&page.name);
            let target = if path.is_empty() { here } else { here.with_file_name(path) };
            let resolves = target.exists() && (anchor.is_empty() || Page::read(&target).anchors.contains(anchor));
            assert!(resolves, "{}: {link} leads nowhere", page.name);
        }
    }
}

#[test]
fn it_owns_up_to_the_reads_that_secrets_does_not_see() {
    let fixture = Fixture::new();
    fixture.write(".env", "TOKEN=1");
    fixture.hook(&payload::tool("Grep", json!({ "pattern": "TOKEN", "path": "." }))).is_silent();
    fixture.hook(&payload::prompt("look at @.env")).is_silent();
    let manual = fs::read_to_string(repository().join("docs/guests/secrets.md")).unwrap();
    assert_has(&manual, &["search of a folder", "@"]);
}
