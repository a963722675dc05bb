//! What a release stores or prints, every later one must open or still print. The files in each `format-N` folder are
//! never changed; a new format gets a new folder. Their paths are in Unix's form.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::growth::frozen;
use crate::support::{Fixture, Team, assert_has, payload, repository, sha256};

const SETTINGS: &str = ".claude/settings.json";

/// A released file, moved from `/home/dev` to this fixture.
fn released(fixture: &Fixture, name: &str) -> String {
    fixture.moved_here(&fs::read_to_string(repository().join("tests/formats/format-1").join(name)).unwrap())
}

/// Where each stored file belongs. The names are part of the format.
fn place(fixture: &Fixture, name: &str) -> PathBuf {
    let key = |text: &str| sha256(text)[..32].to_owned();
    let project = key(fixture.project.to_str().unwrap());
    fixture.stored(match name {
        "trust.json" => format!("trust/{project}.json"),
        "project.json" => format!("projects/{project}/project.old/project.json"),
        "session.json" => format!("projects/{project}/project.old/session-{}.json", key("session-1")),
        "host.json" => format!("projects/{project}/host/project.json"),
        "receipt.json" => format!("installs/{}.json", key(fixture.path(SETTINGS).to_str().unwrap())),
        "audit.jsonl" => "log/audit.jsonl".to_owned(),
        _ => name.to_owned(),
    })
}

/// A machine on which the first release has been at work.
fn used_before() -> Fixture {
    let fixture = Fixture::new();
    for name in ["config.toml", "config.local.toml", "cases.toml"] {
        fixture.write(format!(".tenter/{name}"), released(&fixture, name));
    }
    fixture.write(".tenter/old.wasm", frozen("guard"));
    fixture.write(SETTINGS, released(&fixture, "settings.json"));
    for name in ["trust.json", "project.json", "session.json", "host.json", "receipt.json", "pause.json", "audit.jsonl"]
    {
        fixture.write(place(&fixture, name), released(&fixture, name));
    }
    fixture
}

#[test]
fn the_released_files_still_mean_the_same() {
    let fixture = used_before();
    let logged = fixture.run(&["log"]);
    assert_has(
        &logged.stdout,
        &["ask    claude pre-tool  Bash: git push --force", "careful.force-push", "person pause"],
    );
    assert_eq!(logged.stderr, "");
    assert_eq!(fixture.run(&["replay", "--json"]).json()["changes"][0]["new"], "deny");
    // Only a trusted file can allow, and the counts go on from 6 and 41.
    fixture.shell("count").is("allow").because("7\n42");
    // `secrets` is paused, and the one trusted table of the local file switches `tamper` off.
    fixture.shell("cat .env && tenter pause").is("pass");
    assert_has(&fixture.run(&["approve"]).stdout, &["0123456789abcdef", "git reset --hard"]);
    assert_has(&fixture.run(&["test"]).exits(0).stdout, &["2 passed"]);
    fixture.run(&["uninstall", "--harness", "claude"]).exits(0);
    assert_eq!(fixture.text(SETTINGS), "{ \"hooks\": {} }\n");
}

#[test]
fn a_field_that_is_added_later_is_ignored() {
    let fixture = used_before();
    for name in ["trust.json", "project.json", "session.json", "pause.json", "audit.jsonl"] {
        fixture.write(place(&fixture, name), released(&fixture, name).replace("\"format\"", "\"new\": {}, \"format\""));
    }
    assert_eq!(fixture.logged(&[]).len(), 2);
    fixture.shell("cat .env count").is("allow").because("7\n42");
}

#[test]
fn a_later_format_is_named_and_left_as_it_is() {
    let later = "{\"format\": 2, \"values\": 1, \"files\": 1, \"pauses\": 1, \"guests\": 1}\n";
    let cases: [(_, &[&str]); 8] = [
        ("trust.json", &["trust", "--yes"]),
        ("project.json", &["hook"]),
        ("session.json", &["state"]),
        ("pause.json", &["pause"]),
        ("pause.json", &["resume"]),
        ("receipt.json", &["uninstall", "--harness", "claude"]),
        ("audit.jsonl", &["log"]),
        ("audit.jsonl", &["replay"]),
    ];
    for (name, args) in cases {
        let fixture = used_before();
        let file = fixture.write(place(&fixture, name), later);
        let run = fixture.pipe(args, payload::shell("count").to_string());
        assert_has(&(run.stdout + &run.stderr), &["a later version of tenter"]);
        assert_eq!(fixture.text(file), later, "{args:?}");
    }
    let fixture = used_before();
    fixture.write(".tenter/cases.toml", "new-key = 1\nformat = 2");
    assert_has(&fixture.run(&["test"]).exits(2).stderr, &["cases.toml:2: format 2 needs a later version"]);
}

/// Every key of `old` is in `new`, with a value of the same type. A list is held to its first item, and a null says
/// only that the key is there.
#[track_caller]
fn assert_has_shape(new: Option<&Value>, old: &Value, path: &str) {
    let new = new.unwrap_or_else(|| panic!("{path} is gone"));
    assert!(old.is_null() || std::mem::discriminant(old) == std::mem::discriminant(new), "{path} is now {new}");
    for (key, old) in old.as_object().into_iter().flatten() {
        assert_has_shape(new.get(key), old, &format!("{path}.{key}"));
    }
    if let Some(first) = old.get(0) {
        assert_has_shape(new.get(0), first, &format!("{path}[0]"));
    }
}

#[test]
fn json_output_has_only_grown() {
    let fixture = used_before();
    fixture.user_config("broken");
    let mut outputs = json!({ "list": fixture.run(&["list", "--json"]).json() });
    fixture.user_config("");
    for args in [&["check", "rm count"][..], &["doctor"], &["inspect", "careful"], &["replay"], &["state"]] {
        outputs[args[0]] = fixture.run(&[args, &["--json"]].concat()).json();
    }
    outputs["log-summary"] = fixture.run(&["log", "--summary", "--json"]).json();
    fixture.shell("git push --force");
    outputs["log"] = fixture.logged(&[]).pop().unwrap();
    assert_has_shape(Some(&outputs), &serde_json::from_str(&released(&fixture, "outputs.json")).unwrap(), "");
}

#[test]
fn a_released_log_goes_on_as_a_chain() {
    let fixture = used_before();
    assert_has(&fixture.run(&["log", "--verify"]).exits(0).stdout, &["no chained line yet", "2 lines came from"]);
    assert_eq!(fixture.run(&["log", "--format", "otlp"]).exits(0).stdout.lines().count(), 2);
    fixture.shell("count");
    assert_has(&fixture.run(&["log", "--verify"]).exits(0).stdout, &["intact: 1 line", "2 lines came from"]);
    fixture.write(fixture.log_file(), fixture.text(fixture.log_file()).replacen("--force", "--quiet", 1));
    fixture.run(&["log", "--verify"]).exits(1);
}

#[test]
fn a_chained_log_of_format_1_is_still_verified_and_continued() {
    let (fixture, kept) = (Fixture::new(), repository().join("tests/formats/chain-1"));
    for name in ["audit.1.jsonl", "audit.jsonl", "lock"] {
        fixture.write(fixture.stored("log").join(name), fs::read(kept.join(name)).unwrap());
    }
    let (found, released) =
        (fixture.run(&["log", "--verify", "--json"]).exits(0).json(), fixture.text(kept.join("verify.json")));
    let released: Value = serde_json::from_str(&released).unwrap();
    assert_has_shape(Some(&found), &released, "");
    assert_eq!(found["latest"], released["latest"]);
    assert_has(&fixture.run(&["log"]).stdout, &["ran after the ask"]);
    fixture.shell("git push --force");
    fixture.run(&["log", "--verify"]).exits(0);
}

#[test]
fn a_copy_of_format_1_is_brought_back() {
    let (fixture, kept) = (Fixture::with_git(), repository().join("tests/formats/copy-1/cff86c750a"));
    let manifest = fixture.moved_here(&fs::read_to_string(kept.with_extension("json")).unwrap());
    fixture.write(fixture.stored("tenter-copies/cff86c750a.json"), manifest);
    fixture.write(fixture.stored("tenter-copies/cff86c750a.data"), fs::read(kept.with_extension("data")).unwrap());
    fixture.run(&["undo", "--last"]).exits(0);
    assert_eq!([fixture.text("a.txt"), fixture.text("notes/link")], ["edited\n", "idea\n"]);
    fixture.bash("[[ $(git show :a.txt) == staged && $(git show topic:t.txt) == topic ]]");
}

/// The real cosign made the signature.
#[test]
fn a_last_good_policy_and_a_kept_signature_still_hold() {
    let (team, guest) = (Team::of(Fixture::with_own_cache(), "broken"), frozen("guard"));
    let fixture = &team.fixture;
    let kept = |name: &str| fs::read_to_string(repository().join("tests/formats/managed-1").join(name)).unwrap();
    let record = fixture.stored(format!("managed/{}/last-good.json", &sha256(&team.managed)[..32]));
    fixture.write(record, fixture.moved_here(&kept("last-good.json")));
    fixture.write(team.beside("cosign.pub"), kept("cosign.pub"));
    let pin = sha256(&guest);
    fixture.write(fixture.cache.join(format!("tenter/guests/{pin}.wasm")), &guest);
    fixture.write(fixture.cache.join(format!("tenter/signatures/{pin}.json")), kept("signatures.json"));
    fixture.project_config(&format!("[guests.old]\nsource = 'oci://localhost/old'\nsha256 = '{pin}'"));

    let listed = team.run(&["list", "--json"]).json();
    let named = |name: &str| listed["guests"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(named("careful")["override"], json!({ "force-push": "deny" }));
    assert_eq!(listed["ceiling"]["signers"], json!([[team.beside("cosign.pub")]]));
    assert_eq!(named("old")["sha256"], pin);
}
