//! What the start of a session removes, and what it never does.

use std::fs::{File, FileTimes};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{Fixture, files_under, guard, no_default_guards, payload, reporter};

fn event(name: &str, session: &str) -> Value {
    payload::with(payload::event(name), json!({ "session_id": session }))
}

fn last_used(file: &Path, days_ago: u64) {
    let time = SystemTime::now() - Duration::from_secs(days_ago * 24 * 3600);
    let times = FileTimes::new().set_modified(time).set_accessed(time);
    File::options().write(true).open(file).unwrap().set_times(times).unwrap();
}

/// As if nothing had happened for so long.
fn wait(fixture: &Fixture, days: u64) {
    files_under(&fixture.home).iter().for_each(|file| last_used(file, days));
}

/// Guests `a` and `b` count the prompts of each session and of the project.
fn counting(sessions: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    let counter = |name| reporter(name, "{ count = 'n' }, { count = 'project:n' }", "when.events = ['prompt']");
    fixture.user_config(&["a", "b"].map(counter).concat());
    for session in sessions {
        fixture.hook(&event("UserPromptSubmit", session));
    }
    fixture
}

/// Without reading a file, which would count as a use.
fn session_files(fixture: &Fixture) -> Vec<PathBuf> {
    let is_a_sessions = |file: &PathBuf| file.file_name().unwrap().to_str().unwrap().starts_with("session-");
    files_under(&fixture.stored("projects")).into_iter().filter(is_a_sessions).collect()
}

#[test]
fn only_sessions_that_were_unused_for_90_days_go() {
    let fixture = counting(&["old", "resumed"]);
    fixture.project_config("");
    fixture.trust();
    fixture.run(&["pause", "1h", "careful"]).exits(0);
    let others = || {
        let sessions = session_files(&fixture);
        let is_other = |file: &PathBuf| !sessions.contains(file) && !file.starts_with(fixture.stored("sessions"));
        Vec::from_iter(files_under(&fixture.stored("")).into_iter().filter(is_other))
    };
    wait(&fixture, 89);
    fixture.hook(&event("SessionStart", "new"));
    let before = others();
    assert_eq!(session_files(&fixture).len(), 4);

    wait(&fixture, 91);
    fixture.hook(&event("SessionStart", "resumed"));
    assert_eq!((session_files(&fixture).len(), others()), (2, before));
    assert!(files_under(&fixture.stored("sessions")).is_empty(), "the records of their work go too");
    assert_eq!(fixture.hook(&event("UserPromptSubmit", "resumed")).context(), "2\n3");
    assert_eq!(fixture.hook(&event("UserPromptSubmit", "old")).context(), "1\n4");
}

#[test]
fn a_session_stays_whole_while_any_of_its_state_is_used() {
    let fixture = counting(&["old"]);
    wait(&fixture, 91);
    last_used(&session_files(&fixture)[0], 1);
    fixture.hook(&event("SessionStart", "new"));
    assert_eq!(session_files(&fixture).len(), 2);
}

#[test]
fn it_happens_only_at_a_sessions_start_and_once_a_day() {
    let fixture = counting(&["old"]);
    fixture.hook(&event("SessionStart", "new"));
    session_files(&fixture).iter().for_each(|file| last_used(file, 91));
    fixture.hook(&event("SessionStart", "new"));
    wait(&fixture, 91);
    fixture.shell("ls");
    fixture.pipe(&["check", "--payload", "-"], event("SessionStart", "new").to_string()).exits(0);
    assert_eq!(session_files(&fixture).len(), 2);
    fixture.hook(&event("SessionStart", "new"));
    assert!(session_files(&fixture).is_empty());
}

#[test]
fn a_large_cache_loses_its_unused_entries_and_nothing_else() {
    let fixture = Fixture::with_own_cache();
    fixture.user_config(&(guard("a", "{}", "") + &no_default_guards()));
    fixture.run(&["list"]).exits(0);
    fixture.user_config(&no_default_guards());
    let cache = fixture.cache.join("tenter");
    let kept = [format!("{}.png", "a".repeat(32)), format!("guests/{}.wasm", "a".repeat(64)), "notes.txt".into()];
    let kept = kept.map(|it| fixture.write(cache.join(it), ""));
    let start_after = |days| {
        wait(&fixture, days);
        fixture.hook(&event("SessionStart", "new"));
        files_under(&cache)
    };
    let all = files_under(&cache);
    assert_eq!(start_after(91), all);
    let code = &fixture.cached("cwasm")[0];
    File::options().write(true).open(code).unwrap().set_len(257 << 20).unwrap();
    assert_eq!(start_after(89), all);
    assert_eq!(start_after(91), kept);
}

#[test]
fn a_state_folder_that_also_holds_a_persons_projects_loses_none_of_their_files() {
    let fixture = Fixture::new();
    let hash = "a".repeat(32);
    let own = [format!("{hash}/src/session-store.json"), format!("shop/logs/session-{hash}.json")];
    let own = own.map(|file| fixture.write(fixture.home.join("projects").join(file), ""));
    wait(&fixture, 91);
    let args = ["hook", "--state-dir", fixture.home.to_str().unwrap()];
    fixture.pipe(&args, event("SessionStart", "new").to_string()).envelope().is_silent();
    assert!(fixture.home.join("pruned").exists() && own.iter().all(|file| file.exists()));
    assert_eq!(files_under(&fixture.home.join("projects/shop")), own[1..]);
}
