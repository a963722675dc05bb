//! The manual page and the JSON Schema. The CI steps `archive` and `schema` put them to mandoc, Taplo and Tombi.

use std::fs;

use crate::support::{Fixture, assert_has, puppet, repository, subcommands};

const SCHEMA: &str = ".tenter/config.schema.json";

#[test]
fn the_man_page_has_every_command_with_its_options() {
    let fixture = Fixture::new();
    let page = fixture.run(&["man"]).exits(0).stdout.replace(r"\-", "-");
    assert_has(&page, &[".SH EXIT STATUS", ".SH ENVIRONMENT", ".SH FILES", env!("CARGO_PKG_VERSION")]);
    assert!(page.is_ascii() && !page.contains("precompile"), "{page}");
    let (common, _) = page.split_once(".SH COMMANDS").unwrap();

    let mut commands = vec!["tenter".to_owned()];
    while let Some(command) = commands.pop() {
        let args = Vec::from_iter(command.split(' ').skip(1).chain(["--help"]));
        let help = fixture.run(&args).exits(0).stdout.clone();
        let section = page.split("\n.SS ").find(|section| section.starts_with(&format!("\"{command}\"\n")));
        assert_eq!(section.is_some(), command != "tenter", "{command}");
        let options = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        for option in options.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--"))) {
            assert_has(&format!("{common}{}", section.unwrap_or_default()), &[&format!(r"{option}\fR")]);
        }
        commands.extend(subcommands(&help).iter().map(|name| format!("{command} {name}")));
    }
    assert_has(&page, &[".SS \"tenter state reset\""]);
}

#[test]
fn the_committed_schema_is_fresh() {
    let committed = fs::read_to_string(repository().join("schema/config.schema.json")).unwrap();
    let is_fresh = Fixture::new().run(&["schema"]).exits(0).stdout == committed;
    assert!(is_fresh, "run `cargo run -- schema > schema/config.schema.json`");
}

#[test]
fn init_points_editors_to_a_schema_that_has_no_bearing_on_trust() {
    let fixture = Fixture::new();
    fixture.run(&["init"]).exits(0);
    assert_eq!(fixture.text(SCHEMA), fixture.run(&["schema"]).stdout);
    fixture.run(&["override", "careful.force-push", "pass"]).exits(0);
    let config = fixture.text(".tenter/config.toml");
    assert!(config.starts_with("#:schema ./config.schema.json\n\n"), "{config}");

    fixture.write(SCHEMA, "not even JSON");
    fixture.shell("git push --force").is_silent();
}

#[test]
fn init_keeps_a_schema_that_is_there() {
    let fixture = Fixture::new();
    let schema = fixture.write(SCHEMA, "{}");
    fixture.run(&["init"]).exits(0);
    assert_eq!(fs::read_to_string(schema).unwrap(), "{}");
}

#[test]
fn guests_that_declare_no_schema_or_cannot_be_loaded_change_nothing_in_it() {
    let fixture = Fixture::new();
    let general = fixture.run(&["schema"]).exits(0).stdout.clone();
    fixture.user_config(&(puppet("plain", "") + "\n[guests.absent]\nsource = 'absent.wasm'"));
    let run = fixture.run(&["schema"]);
    assert!(run.exits(0).stdout == general, "{run}");
    assert_has(&run.stderr, &["the settings of absent are left out", "absent.wasm is missing"]);
}
