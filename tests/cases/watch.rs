//! `tenter test --watch`.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::{authoring, one_case};
use crate::support::{Fixture, assert_has};

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(command: &mut Command) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Self { child, lines }
    }

    /// What the next run prints, on both streams.
    fn next_run(&self) -> String {
        let mut printed = String::new();
        while !printed.ends_with("Ctrl-C ends this.\n\n") {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            printed += &(line.unwrap_or_else(|_| panic!("no run ended after:\n{printed}")) + "\n");
        }
        printed
    }

    fn stays_quiet(&self) {
        assert_eq!(self.lines.recv_timeout(Duration::from_millis(800)).ok(), None);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_cases_run_again_after_each_change_and_a_fault_ends_nothing() {
    let fixture = authoring();
    fixture.write("cases.toml", "[[case");
    let watcher = Watcher::start(&mut fixture.command(&["test", "--watch", "--junit", "data/cases.xml"]));
    assert_has(&watcher.next_run(), &["error: ", "cases.toml:1"]);
    fixture.write("data/a.txt", "one");
    fixture.write("cases.toml", one_case("copy = ['data']\ncommand = 'a'\nexpect = 'pass'"));
    assert_has(&watcher.next_run(), &["1 passed"]);
    fixture.write("unrelated.log", "text");
    watcher.stays_quiet();
    fixture.write("data/a.txt", "another");
    assert_has(&watcher.next_run(), &["1 passed"]);
    fixture.write("project.wasm", "no component");
    assert_has(&watcher.next_run(), &["not a WebAssembly file", "1 failed"]);
    assert_has(&fixture.text("data/cases.xml"), &["failures=\"1\""]);
}

#[test]
fn a_projects_configuration_is_watched() {
    let fixture = Fixture::new();
    fixture.write(".tenter/cases.toml", one_case("command = 'git push -f'\nexpect = 'deny'"));
    let watcher = Watcher::start(&mut fixture.command(&["test", "--watch"]));
    assert_has(&watcher.next_run(), &["1 failed"]);
    fixture.project_config("guests.careful.override.force-push = 'deny'");
    assert_has(&watcher.next_run(), &["1 passed"]);
}

#[cfg(unix)]
#[test]
fn a_guest_is_built_when_its_source_changes_and_only_then() {
    let fixture = Fixture::new();
    fixture.write("mine/Cargo.toml", "");
    // This leaves the copies of the SDK, whose appearance would count as a change.
    crate::support::Run::of(fixture.command(&["build", "mine"]).env("PATH", ""), "").exits(2);
    fixture.install("puppet", "mine/target/built.wasm");
    fixture.script("bin/rustc", "echo /");
    let names_module = r#"echo "{\"filenames\":[\"$PWD/target/built.wasm\"]}""#;
    fixture.script("bin/cargo", &format!("read -r line <src/lib.rs; [ $line = good ] && {names_module}"));
    fixture.write("mine/src/lib.rs", "good\n");
    fixture.write("mine/cases.toml", one_case("command = 'a'\nexpect = 'pass'"));

    let watcher = Watcher::start(fixture.command(&["test", "mine", "--watch"]).env("PATH", fixture.path("bin")));
    assert_has(&watcher.next_run(), &["Built ", "1 passed"]);
    fixture.write("mine/cases.toml", one_case("command = 'a'\nexpect = 'deny'"));
    let run = watcher.next_run();
    assert!(run.contains("1 failed") && !run.contains("Built "), "{run}");
    fixture.write("mine/src/lib.rs", "broken\n");
    let run = watcher.next_run();
    assert!(run.contains("`cargo` failed") && !run.contains("Testing"), "{run}");
    watcher.stays_quiet();
    fixture.write("mine/src/lib.rs", "good\n");
    assert_has(&watcher.next_run(), &["Built ", "1 failed"]);
}
