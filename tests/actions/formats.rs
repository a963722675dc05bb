//! What actions and `import` have stored must open in every later release. `tests/formats/actions-1` never changes.

use std::fs;
use std::time::UNIX_EPOCH;

use super::{action, hook, runs, stop};
use crate::support::{Fixture, assert_has, payload, repository, sha256};

#[test]
fn the_files_of_format_1_still_mean_the_same() {
    let fixture = Fixture::new();
    let key = |path: std::path::PathBuf| sha256(path.to_str().unwrap())[..32].to_owned();
    let created = fixture.project.metadata().unwrap().created();
    let created =
        created.map_or("null".into(), |time| time.duration_since(UNIX_EPOCH).unwrap().as_millis().to_string());
    let settings = fixture.path(".claude/settings.json");
    for (name, place) in [
        ("config.toml", fixture.path(".tenter/config.toml")),
        ("settings.json", settings.clone()),
        ("trust.json", fixture.stored(format!("trust/{}.json", key(fixture.project.clone())))),
        ("import.json", fixture.stored(format!("imports/{}.json", key(settings.clone())))),
        ("audit.jsonl", fixture.log_file()),
    ] {
        let text = fs::read_to_string(repository().join("tests/formats/actions-1").join(name)).unwrap();
        fixture.write(place, fixture.moved_here(&text).replace("1700000000000", &created));
    }
    assert_eq!(runs(&fixture)[0]["exit-code"], 2);
    assert_eq!(fixture.run(&["replay", "--json"]).json()["apart"]["action"], 1);
    hook(&fixture, &payload::shell("ls")).is("deny").because("No.");
    fixture.user_config(&action("events = ['stop']", "false", "on-failure = 'block'"));
    stop(&fixture).is("block");
    fixture.run(&["uninstall", "--harness", "claude"]).exits(0);
    assert_has(&fixture.text(settings), &["echo No."]);
}
