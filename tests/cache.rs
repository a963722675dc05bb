//! Compiled code. Whatever happens to the cache, the answer is the same.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::{Fixture, Run, at_once, files_under, guard, no_default_guards, payload};

/// One guest, since each test compiles it several times.
fn cold() -> Fixture {
    let fixture = Fixture::with_own_cache();
    fixture.user_config(&(guard("a", "{ kind = 'ask' }", "limits.time-ms = 10000") + &no_default_guards()));
    fixture
}

#[track_caller]
fn assert_answers(fixture: &Fixture) {
    fixture.shell("ls").is("ask").because("[a.puppet]");
}

fn compiled(fixture: &Fixture) -> Vec<(PathBuf, SystemTime)> {
    fixture
        .cached("cwasm")
        .into_iter()
        .map(|file| (file.clone(), file.metadata().unwrap().modified().unwrap()))
        .collect()
}

#[track_caller]
fn assert_is_warm(fixture: &Fixture) {
    let before = compiled(fixture);
    assert_eq!(before.len(), 1);
    assert_answers(fixture);
    assert_eq!(compiled(fixture), before, "it was compiled again");
}

fn assert_recovers_from(damage: fn(&mut Vec<u8>)) {
    let fixture = cold();
    assert_answers(&fixture);
    let code = vec![compiled(&fixture).remove(0).0];
    // The code alone first, so that the records which vouch for it are still whole.
    for files in [code, files_under(&fixture.cache)] {
        for file in files {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(&file, bytes).unwrap();
        }
        let damaged = compiled(&fixture);
        assert_answers(&fixture);
        assert_ne!(compiled(&fixture), damaged, "damaged code was run");
        assert_is_warm(&fixture);
    }
}

#[test]
fn many_hooks_can_start_at_once_on_an_empty_cache() {
    let fixture = cold();
    at_once(0..8, |_| assert_answers(&fixture));
    assert_is_warm(&fixture);
}

#[test]
fn a_hook_that_is_killed_while_it_compiles_does_no_harm() {
    let fixture = cold();
    let mut hook =
        fixture.command(&["hook", "session-start"]).stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    while fixture.cached("lock").is_empty() {
        assert_eq!(hook.try_wait().unwrap(), None, "the hook ended without taking a lock");
        std::thread::sleep(Duration::from_millis(2));
    }
    hook.kill().unwrap();
    hook.wait().unwrap();
    assert_answers(&fixture);
    assert_is_warm(&fixture);
}

#[test]
fn truncated_files_are_replaced() {
    assert_recovers_from(|bytes| bytes.truncate(bytes.len() / 2));
}

#[test]
fn files_with_one_flipped_bit_are_replaced() {
    assert_recovers_from(|bytes| {
        let middle = bytes.len() / 2;
        bytes.get_mut(middle).into_iter().for_each(|byte| *byte ^= 1);
    });
}

#[test]
fn a_later_event_finds_every_guests_records_in_one_file_and_leaves_it_alone() {
    let fixture = cold();
    assert_answers(&fixture);
    let single_records = || [fixture.cached("about"), fixture.cached("digest")].concat();
    let bundles =
        || Vec::from_iter(fixture.cached("bundle").iter().map(|it| it.metadata().unwrap().modified().unwrap()));
    let before = bundles();
    assert_eq!((single_records().len(), before.len()), (2, 1));
    single_records().iter().for_each(|file| fs::remove_file(file).unwrap());
    assert_answers(&fixture);
    assert_eq!((single_records().len(), bundles()), (0, before));
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_time() {
    let fixture = cold();
    // Permissions would not stop root.
    fixture.write(&fixture.cache, "a file in the folder's place");
    assert_answers(&fixture);
    fixture.shell("ls").is("ask").tells_user("The cache cannot be written");
}

#[test]
fn no_variable_puts_compiled_code_in_the_repository() {
    let fixture = cold();
    let planted = fixture.folder("planted");
    Run::of(fixture.command(&["hook"]).env("XDG_CACHE_HOME", &planted), payload::shell("ls").to_string())
        .envelope()
        .is("ask");
    assert_eq!(files_under(&planted), Vec::<PathBuf>::new());
    assert_is_warm(&fixture);
}

#[test]
fn a_recalled_configuration_is_the_one_that_was_parsed() {
    let settings = "when = 2026-01-02T03:04:05Z\nsmall = 0.1\nwhole = 1.0\nlist = [1, 'é', { a = true }]";
    for more in ["", "endless = inf"] {
        let fixture = Fixture::with_own_cache();
        let off = crate::support::no_default_guards();
        let action = "[actions.z]\nwhen = { events = 'stop', paths = '*.py' }\nrun = 'a {files}'\ntimeout = '2m'";
        let padding = format!("# {}\r\n", "x".repeat(2000));
        fixture.user_config(&format!("\u{feff}{padding}max-blocks = 2\n{off}{action}\n[guests.b]\nsource = 'gone.wasm'\n[guests.b.settings]\n{settings}\n{more}"));
        let parsed = fixture.run(&["list", "--json"]).stdout;
        assert_eq!(fixture.cached("outline").len(), 1);
        assert_eq!(fixture.run(&["list", "--json"]).stdout, parsed);
        assert!(parsed.contains("2026-01-02T03:04:05Z") && parsed.contains("a {files}"), "{parsed}");
    }
}
