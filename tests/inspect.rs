//! `tenter inspect`.

use serde_json::json;

use crate::growth::frozen;
use crate::support::{Fixture, assert_has, puppet, sha256};

/// The frozen guard with names replaced by others of the same length, which leaves it a valid component.
fn renamed(names: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = frozen("guard");
    for (old, new) in names {
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, old).collect();
        assert!(!places.is_empty(), "{old}");
        places.into_iter().for_each(|at| bytes[at..at + old.len()].copy_from_slice(new.as_bytes()));
    }
    bytes
}

#[test]
fn a_file_or_its_folder_shows_what_the_component_is() {
    let (fixture, bytes) = (Fixture::new(), frozen("validator"));
    fixture.write("mine/mine.wasm", &bytes);
    let digest = sha256(&bytes);
    let parts = ["roles    validator\n", "session-start", "tenter:hook/view@0.1.0", &bytes.len().to_string(), &digest];
    for typed in ["mine/mine.wasm", "mine"] {
        assert_has(&fixture.run(&["inspect", typed]).exits(0).stdout, &parts);
    }
    let shown = fixture.run(&["inspect", "--json", "mine"]).exits(0).json();
    assert_eq!([&shown["details"]["version"], &shown["details"]["flaws"]], [&json!(null), &json!([])]);
    assert_eq!([&shown["size"], &shown["sha256"]], [&json!(bytes.len()), &json!(digest)]);
}

#[test]
fn a_configured_guest_describes_itself_with_its_settings() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", "settings = { events = ['stop'], reads = ['*.md'], wants = ['approve'] }"));
    let shown = fixture.run(&["inspect", "a", "--json"]).exits(0).json();
    assert_eq!([&shown["roles"], &shown["events"]], [&json!(["guard", "validator", "injector"]), &json!(["stop"])]);
    assert_eq!([&shown["grant"]["read"], &shown["grant"]["approve"]], [&json!(["*.md"]), &json!(true)]);
    assert_has(&fixture.run(&["inspect", "a"]).stdout, &["reads *.md", "APPROVE"]);
    assert_has(&fixture.run(&["inspect", "std:careful"]).exits(0).stdout, &["force-push: ", "pre-tool"]);
    assert_has(&fixture.run(&["inspect", "b"]).exits(2).stderr, &["no guest named `b`"]);
}

#[test]
fn a_guest_that_rejects_its_settings_still_shows_the_rest() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", "settings.describe = [{ fail = 'give me a list' }]"));
    assert_has(&fixture.run(&["inspect", "a"]).exits(0).stdout, &["roles    guard", "give me a list", "sha256"]);
}

#[test]
fn what_cannot_run_gets_a_message_that_says_what_to_do() {
    let cases: [(Vec<u8>, &[&str]); 7] = [
        (b"print('hello')".into(), &["not a WebAssembly file"]),
        (b"\0asm\x01\0\0\0".into(), &["a core module", "`tenter build`"]),
        (b"\0asm\x0d\0\x01\0".into(), &["not a tenter guest", "`tenter new`"]),
        (frozen("guard")[..5000].into(), &["not a valid component"]),
        (renamed(&[("@0.1.0", "@0.2.0")]), &["built for tenter:hook@0.2.0", "upgrade tenter"]),
        (
            renamed(&[("@0.1.0", "@0.1.9"), ("by-person", "by-moving")]),
            &["built for tenter:hook@0.1.9", "event.by-moving", "upgrade tenter"],
        ),
        (
            renamed(&[("tenter:hook/debug", "vendor:http/fetch")]),
            &["imports vendor:http/fetch@0.1.0, which this tenter does not offer", "remove the import"],
        ),
    ];
    let fixture = Fixture::new();
    for (bytes, parts) in cases {
        fixture.write("odd.wasm", bytes);
        assert_has(&fixture.run(&["inspect", "odd.wasm"]).exits(2).stderr, parts);
    }
}

#[test]
fn a_later_patch_version_is_accepted_if_it_uses_nothing_new() {
    let fixture = Fixture::new();
    fixture.write("later.wasm", renamed(&[("@0.1.0", "@0.1.9")]));
    assert_has(&fixture.run(&["inspect", "later.wasm"]).exits(0).stdout, &["events@0.1.9", "pre-tool"]);
}
