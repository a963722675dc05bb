//! A missing program, a timeout and a flood: each gets a clear message, and leaves no process behind.

use std::io::Write;
use std::process::Stdio;

use super::{action, command, eventually, project, runs, stop};
use crate::support::{Fixture, assert_has, payload};

const BLOCK: &str = "on-failure = 'block'";
/// Starts a child that ignores a polite request, and with job control one in a group of its own.
const FAMILY: &str =
    "(trap '' TERM; sleep 600) & echo $! >> pids; echo $$ >> pids; bash -mc 'sleep 600 & echo $! >> pids'; ";

fn survivors(fixture: &Fixture) -> Vec<String> {
    let pids = fixture.text("pids");
    assert_eq!(pids.lines().count(), 3);
    // Only Linux lets tenter find a process that has left the group.
    let watched = pids.lines().take(if cfg!(target_os = "linux") { 3 } else { 2 });
    watched.filter(|pid| fixture.try_bash(&format!("kill -0 {pid}")).code == Some(0)).map(str::to_owned).collect()
}

#[test]
fn a_missing_program_is_named_to_the_user_and_by_doctor() {
    let fixture = project(&format!("[actions.a]\nwhen.events = ['stop']\nrun = ['no-such-program']\n{BLOCK}"));
    stop(&fixture).is("block").because("there is no program `no-such-program`").tells_user("config.toml:1");
    assert_eq!(runs(&fixture)[0]["result"], "not-started");
    assert_has(&fixture.run(&["doctor"]).stdout, &["cannot start: there is no program `no-such-program` on the PATH"]);
}

#[test]
fn the_projects_own_tools_come_first() {
    let fixture = project(&format!("[actions.a]\nwhen.events = ['stop']\nrun = ['ls']\n{BLOCK}"));
    fixture.write("node_modules/.bin/ls", "#!/bin/sh\necho pinned; exit 1\n");
    fixture.bash("chmod +x node_modules/.bin/ls");
    stop(&fixture).is("block").because("pinned");
}

#[test]
fn a_timeout_ends_all_that_it_started() {
    let fixture = project(&action(
        "events = ['stop']",
        &format!("{FAMILY}echo $((6*7)); sleep 600"),
        &format!("timeout = '3s'\n{BLOCK}"),
    ));
    stop(&fixture).is("block").because("ran out of time").because("Its timeout is 3s").because("\n42");
    assert_eq!(survivors(&fixture), [""; 0]);
    assert_eq!(runs(&fixture)[0]["result"], "timed-out");
}

#[test]
fn so_does_a_flood() {
    let fixture = project(&action("events = ['stop']", &format!("{FAMILY}yes {}", "y".repeat(99)), BLOCK));
    let answer = stop(&fixture);
    assert!(answer.is("block").because("printed more than 16 MB").reason().len() < 4500);
    assert_eq!(survivors(&fixture), [""; 0]);
}

#[test]
fn so_does_the_end_of_the_hook() {
    let fixture = project(&action("events = ['stop']", &format!("{FAMILY}touch started; sleep 600"), ""));
    let mut hook = command(&fixture, &["hook"]).stdin(Stdio::piped()).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(payload::event("Stop").to_string().as_bytes()).unwrap();
    eventually("the action has started", || fixture.path("started").exists());
    hook.kill().and_then(|()| hook.wait()).unwrap();
    eventually("the run is logged", || runs(&fixture).len() == 1);
    assert_eq!((survivors(&fixture), &runs(&fixture)[0]["result"]), (Vec::new(), &"abandoned".into()));
}

#[test]
fn what_a_finished_action_leaves_running_is_neither_awaited_nor_ended() {
    let fixture =
        project(&action("events = ['stop']", "(until test -e go; do sleep 0.05; done; touch alive) &", BLOCK));
    stop(&fixture).is_silent();
    fixture.write("go", "");
    eventually("it lives on", || fixture.path("alive").exists());
}
