//! Guests that take long to compile or to read.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::growth::frozen;
use crate::support::{Fixture, assert_has, guard, no_default_guards, payload};

const PADDING: usize = 1 << 21;
const LARGE: &str =
    "[guests.large]\nsource = 'large.wasm'\nroles = ['guard']\nsettings.guard.say = [{ kind = 'warn' }]\n";

/// The frozen guard and a custom section named `x`, whose size is `PADDING` in LEB128.
fn padded() -> Vec<u8> {
    [frozen("guard"), vec![0, 0x80, 0x80, 0x80, 0x01, 1, b'x'], vec![0; PADDING - 2]].concat()
}

fn with_large_guest(further: &str) -> (Fixture, PathBuf) {
    let fixture = Fixture::with_own_cache();
    let config = fixture.user_config(&format!("{LARGE}{further}\n{}", no_default_guards()));
    let file = fixture.write(config.with_file_name("large.wasm"), padded());
    (fixture, file)
}

#[track_caller]
fn wait_until(happened: impl Fn() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(5));
    assert!((0..60_000).inspect(|_| pause()).any(|_| happened()), "it never happened");
}

#[test]
fn while_a_guest_is_compiled_it_gets_its_on_error_and_the_others_are_heard() {
    let small = guard("small", "{ kind = 'ask' }", "");
    let (fixture, file) = with_large_guest(&small);
    fixture.run(&["inspect", file.to_str().unwrap()]).exits(0);
    let code = fixture.cached("cwasm").remove(0);
    fixture.run(&["list"]).exits(0);
    fs::remove_file(&code).unwrap();

    // The hook ends while the lock is still held, so it did not wait for the compiler.
    let lock = File::create(code.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    fixture.shell("ls").is("deny").because("still being compiled").because("[small.puppet]");
    fixture.user_config(&format!("{LARGE}on-error = 'pass'\n{small}{}", no_default_guards()));
    fixture.shell("ls").is("ask").because("[small.puppet]").tells_user("still being compiled");

    drop(lock);
    assert!((0..60).any(|_| fixture.shell("ls").is("ask").context().contains("[large.puppet]")));
}

#[test]
fn compiling_goes_on_when_the_hook_is_gone() {
    let (fixture, _) = with_large_guest("");
    let mut command = fixture.command(&["hook", "session-start"]);
    let mut hook = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    // The hook only tries the lock; the compiler keeps it.
    let is_held = || fixture.cached("lock").iter().any(|lock| File::open(lock).unwrap().try_lock_shared().is_err());
    let is_compiled = || !fixture.cached("seal").is_empty();
    wait_until(|| {
        is_compiled() || (0..5).inspect(|_| std::thread::sleep(Duration::from_millis(10))).all(|_| is_held())
    });
    hook.kill().unwrap();
    hook.wait().unwrap();
    wait_until(is_compiled);
    fixture.shell("ls").is("pass").tells_model("[large.puppet]");
}

#[test]
fn add_compiles_ahead_and_shows_progress_once() {
    let fixture = Fixture::with_own_cache();
    fixture.write("large.wasm", padded());
    assert_has(&fixture.run(&["add", "large.wasm"]).exits(0).stderr, &["Compiling large.wasm (2.", " MB)"]);
    assert_eq!(fixture.run(&["inspect", "large"]).exits(0).stderr, "");
}

#[test]
fn a_change_is_noticed_even_with_the_same_size_and_time() {
    let (fixture, file) = with_large_guest("");
    fixture.run(&["list"]).exits(0);
    fixture.shell("ls").is("pass").tells_model("[large.puppet]");
    let modified = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, vec![0; padded().len()]).unwrap();
    if cfg!(unix) {
        File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    }
    fixture.shell("ls").is("deny").because("not a WebAssembly file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_warm_event_does_not_read_the_file() {
    let (fixture, file) = with_large_guest("");
    fixture.run(&["list"]).exits(0);
    // Linux adds what a child has read to its parent's count.
    let bytes_read = || {
        let (hook, mut shell) = (fixture.command(&[]), std::process::Command::new("sh"));
        shell.args(["-c", "\"$0\" hook; cat /proc/$$/io"]).arg(hook.get_program()).current_dir(&fixture.project);
        shell.envs(hook.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let run = crate::support::Run::of(&mut shell, crate::support::payload::shell("ls").to_string());
        assert_has(&run.stdout, &["[large.puppet]"]);
        run.stdout.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse::<usize>().unwrap()
    };
    assert!(bytes_read() < PADDING / 4);
    fs::write(&file, padded()).unwrap();
    assert!(bytes_read() > PADDING, "the count misses a read of the file");
    assert!(bytes_read() < PADDING / 4);
}

#[test]
fn the_start_of_a_session_has_a_sleeping_guest_compiled_whose_code_is_gone() {
    let (fixture, _) = with_large_guest("when.tools = 'Bash'");
    fixture.run(&["list"]).exits(0);
    // So it is after an upgrade of wasmtime: the guest has described itself, and its code is of no use.
    [fixture.cached("cwasm"), fixture.cached("seal")].concat().iter().for_each(|file| fs::remove_file(file).unwrap());
    fixture.hook(&payload::event("SessionStart"));
    wait_until(|| !fixture.cached("seal").is_empty());
    fixture.shell("ls").is("pass").tells_model("[large.puppet]");
}
