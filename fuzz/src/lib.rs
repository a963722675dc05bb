//! The host's parsers, and what must hold of them for any input.
//!
//! The modules are taken by path, because depending on the whole host would have the fuzzer instrument wasmtime.

#![allow(dead_code, unused_imports, reason = "the rest of the host, which uses them, is left out")]

#[path = "../../host/src/cache.rs"]
mod cache;
#[path = "../../host/src/config/mod.rs"]
mod config;
#[path = "../../host/src/decision/mod.rs"]
mod decision;
#[path = "../../host/src/digest.rs"]
mod digest;
#[path = "../../host/src/disk.rs"]
mod disk;
#[path = "../../host/src/event.rs"]
mod event;
#[path = "../../host/src/facts/mod.rs"]
mod facts;
#[path = "../../host/src/git.rs"]
mod git;
#[path = "../../host/src/guest/mod.rs"]
mod guest;
#[path = "../../host/src/harness/mod.rs"]
mod harness;
#[path = "../../host/src/json_text.rs"]
mod json_text;
#[path = "../../host/src/names.rs"]
mod names;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[path = "../../host/src/nss.rs"]
mod nss;
#[path = "../../host/src/paths.rs"]
mod paths;
#[path = "../../host/src/places.rs"]
mod places;
#[path = "../../host/src/project/mod.rs"]
mod project;
#[path = "../../host/src/stored.rs"]
mod stored;
#[path = "../../host/src/text.rs"]
mod text;
#[path = "../../host/src/toml_text.rs"]
mod toml_text;
#[path = "../../host/src/view/mod.rs"]
mod view;
#[path = "../../host/src/watchdog.rs"]
mod watchdog;

use std::path::{Path, PathBuf};

use config::{Config, ConfigFile, Draft, Layer};
use decision::Decision;
use facts::{Action, Scene};
use harness::{Decoded, Hints};

/// Whatever comes in can be answered, and a tool call that cannot be read is refused.
pub fn payload(bytes: &[u8]) {
    match harness::decode(bytes, Hints::default()) {
        Decoded::Ignored => {}
        Decoded::Event(address, event) => {
            assert!(address.encode(&Decision::pass()).is_object());
            assert!(event.cwd.is_absolute());
            event.tool.iter().for_each(|tool| check_facts(&tool.action));
        }
        Decoded::Unreadable(address, cause) => {
            let envelope = address.encode(&Decision::host_fault(address.event, &cause));
            assert!(address.event != event::EventName::PreTool || envelope.to_string().contains("cannot be read"));
        }
    }
}

pub fn shell(bytes: &[u8]) {
    check_facts(&Action::Shell(String::from_utf8_lossy(bytes).into_owned()));
}

pub fn patch(bytes: &[u8]) {
    check_facts(&Action::Patch(String::from_utf8_lossy(bytes).into_owned()));
}

/// An untrusted file never takes a default guard away, an error has a line in the file, and an edit keeps it valid.
pub fn config(bytes: &[u8]) {
    let parse = |text: &str| ConfigFile::parse(Layer::Project, Path::new("/project/.tenter/config.toml"), text.into());
    let text = String::from_utf8_lossy(bytes);
    let file = match parse(&text) {
        Ok(file) => file,
        Err(fault) => return assert!(fault.location.line.is_none_or(|line| line <= text.lines().count() + 1)),
    };
    let config = Config::combine(vec![file], Vec::new());
    assert_eq!(config.guests.iter().filter(|guest| guest.layer == Layer::Default).count(), 4);

    let mut draft = Draft::new(&text).expect("both parsers accept the same files");
    draft.set("careful", &["override", "force-push"], "deny").expect("a valid file can be edited");
    let edited = parse(&draft.text()).expect("an edit keeps a file valid");
    assert!(edited.entry("careful").is_some_and(|entry| entry.table.overrides.contains_key("force-push")));
}

/// What the WIT promises of the facts.
fn check_facts(action: &Action) {
    let (home, roots) = (Path::new("/absent"), [PathBuf::from("/absent/project")]);
    let scene = Scene { cwd: &roots[0], home, temp: Path::new("/tmp"), roots: &roots, wrappers: &[] };
    let Ok(facts) = facts::of(action, scene) else { return };
    let is_a_command = |index: &u32| (*index as usize) < facts.commands.len();
    assert!(facts.commands.iter().all(|command| !command.argv.is_empty() && command.fed_by.iter().all(is_a_command)));
    for touch in &facts.touches {
        assert!(touch.command.as_ref().is_none_or(is_a_command), "{touch:?}");
        assert!(!touch.literal || touch.path.starts_with('/'), "{touch:?}");
        assert!(touch.relative.is_none() || touch.path.starts_with("/absent/project"), "{touch:?}");
    }
}
