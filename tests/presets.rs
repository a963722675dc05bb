//! `tenter init --preset`.

use std::fs;

use crate::support::{Fixture, assert_has, repository};

const PRESETS: [&str; 5] = ["safety", "memory", "review-team", "verified-tasks", "gated-phases"];

/// The name of each guest that runs, having checked that it loads and is trusted.
fn running(fixture: &Fixture) -> Vec<String> {
    let listed = fixture.run(&["list", "--json"]).exits(0).json();
    let guests = listed["guests"].as_array().unwrap();
    assert!(guests.iter().all(|guest| guest["trusted"] == true), "{listed:#}");
    guests.iter().map(|guest| guest["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_preset_is_its_example_and_works_at_once() {
    for preset in PRESETS {
        let fixture = Fixture::new();
        fixture.run(&["init", "--preset", preset]).exits(0);
        let example = repository().join("examples").join(preset).join(".tenter/config.toml");
        assert_eq!(
            fixture.text(".tenter/config.toml"),
            format!("#:schema ./config.schema.json\n\n{}", fs::read_to_string(example).unwrap())
        );
        assert!(running(&fixture).len() > 4, "{preset} adds no guest");
        fixture.shell("ls").is("pass");
    }
}

#[test]
fn presets_add_up_and_overwrite_nothing() {
    let fixture = Fixture::new();
    fixture.project_config("# Mine.\n[guests.freeze]\nsettings.boundary = ['src']\n");
    fixture.trust();
    let agent = fixture.write(".claude/agents/completion-verifier.md", "mine");
    for preset in PRESETS {
        fixture.run(&["init", "--preset", preset]).exits(0);
    }
    assert_has(&running(&fixture).join(" "), &["policy", "memory", "report", "tasks", "gates"]);
    assert_eq!(fs::read_to_string(agent).unwrap(), "mine");
    assert!(fixture.text(".tenter/config.toml").starts_with("# Mine.\n[guests.freeze]"));
    fixture.shell("touch outside").is("deny");
}

#[test]
fn an_unknown_preset_names_the_known_ones() {
    let fixture = Fixture::new();
    assert_has(&fixture.run(&["init", "--preset", "nope"]).exits(2).stderr, &PRESETS);
    assert!(!fixture.path(".tenter").exists());
}
