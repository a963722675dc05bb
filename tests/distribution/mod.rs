//! Remote guests: `add`, `fetch` and `push`. `.ci/steps/70-registry.sh` does the same with a real registry.

mod login;
mod looking;
mod policies;
mod proxies;
mod registry;
mod server;
mod signatures;
mod signer;
mod web;

use std::fs;
use std::path::PathBuf;

use crate::support::{Fixture, Run, assert_has, repository, sha256};

const DENIES: &str = "guard.say=[{message='from afar'}]";

/// A guard that no other test has stored in the shared cache: a custom section makes its digest unique.
fn unique_guard() -> Vec<u8> {
    let guard = fs::read(repository().join("tests/guests/built/guard-puppet.wasm")).unwrap();
    [&guard[..], &[0, 18, 1, b'x'], &fastrand::u128(..).to_le_bytes()].concat()
}

fn stored(fixture: &Fixture, guest: &[u8]) -> PathBuf {
    fixture.cache.join(format!("tenter/guests/{}.wasm", sha256(guest)))
}

fn config(fixture: &Fixture) -> String {
    fixture.text(".tenter/config.toml")
}

/// The command fails with this cause, shows no password and writes no configuration.
#[track_caller]
fn refused(fixture: &Fixture, args: &[&str], cause: &str) {
    was_refused(fixture, &fixture.run(args), cause);
}

#[track_caller]
fn was_refused(fixture: &Fixture, run: &Run, cause: &str) {
    assert_has(&run.exits(2).stderr, &[cause]);
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!(!said.contains("hunter") && !said.contains("YW5u"), "{run}");
    assert!(!fixture.path(".tenter").exists(), "{run}");
}
