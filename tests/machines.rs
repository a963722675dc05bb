//! Accounts and machines that are set up in an unusual way. Those that only root can set up are in `.ci/run machines`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Fixture, Run, assert_has, files_under, guard, no_default_guards, payload};

fn under_limit(fixture: &Fixture, limit: &str, args: &str) -> Command {
    let (plain, mut shell) = (fixture.command(&[]), Command::new("/bin/sh"));
    shell.args(["-c", &format!(r#"ulimit -c 0 && ulimit {limit} && exec "$0" {args}"#)]).arg(plain.get_program());
    shell.current_dir(&fixture.project).env_clear();
    shell.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}

#[test]
fn a_limit_on_address_space_denies_nothing() {
    let fixture = Fixture::new();
    for (command, decision) in [("ls", "pass"), ("cat .env", "deny")] {
        let mut limited = under_limit(&fixture, "-v 1000000", "hook");
        let envelope = Run::of(&mut limited, payload::shell(command).to_string()).envelope();
        assert!(!envelope.is(decision).reason().contains("failed"), "{}", envelope.run);
    }
}

#[test]
fn a_guest_that_waits_for_the_processor_is_not_out_of_time() {
    let fixture = Fixture::new();
    let busy = guard("a", "{ kind = 'warn' }", "settings.guard.do = [{ allocate = 60 }]\nlimits.time-ms = 1000");
    fixture.user_config(&(busy + &no_default_guards()));
    fixture.shell("ls").is("pass");
    let mut hook = fixture.command(&["hook", "pre-tool"]);
    let input = fs::File::open(fixture.write("../call.json", payload::shell("ls").to_string())).unwrap();
    let hook = hook.stdin(input).stdout(std::process::Stdio::piped()).spawn().unwrap();
    // Stopping it once its guest holds memory stands for a machine that gives it no time.
    let status = format!("/proc/{}/statm", hook.id());
    let resident_pages = || fs::read_to_string(&status).unwrap().split(' ').nth(1).unwrap().parse::<u64>().unwrap();
    let (pid, mut has_started) = (nix::unistd::Pid::from_raw(hook.id() as i32), false);
    loop {
        let pages = resident_pages();
        if pages > 10_000 || (has_started && pages == 0) {
            break;
        }
        has_started |= pages > 0;
    }
    nix::sys::signal::kill(pid, nix::sys::signal::SIGSTOP).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(1500));
    nix::sys::signal::kill(pid, nix::sys::signal::SIGCONT).unwrap();
    let envelope: Value = serde_json::from_slice(&hook.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(envelope["hookSpecificOutput"]["permissionDecision"], Value::Null, "{envelope}");
    assert_has(&envelope.to_string(), &["[a.puppet]"]);
}

#[test]
fn what_another_account_could_have_written_in_the_cache_is_not_used() {
    let fixture = Fixture::with_own_cache();
    fixture.user_config(&(guard("a", "{ kind = 'ask' }", "") + &no_default_guards()));
    let modified = || fixture.cached("cwasm")[0].metadata().unwrap().modified().unwrap();
    let open_up = |path| fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
    fixture.shell("ls").is("ask");
    let first = modified();

    open_up(fixture.cache.join("tenter"));
    fixture.shell("ls").is("ask");
    assert_eq!(modified(), first, "this account's own code was not used");
    files_under(&fixture.cache).into_iter().for_each(open_up);
    fixture.shell("ls").is("ask");
    assert_ne!(modified(), first, "code that anyone could have written was used");
}

#[test]
fn a_variable_that_is_not_obeyed_is_named() {
    let fixture = Fixture::new();
    let planted = |args| Run::of(fixture.command(args).env("XDG_CONFIG_HOME", fixture.path("planted")), "");
    planted(&["hook", "session-start"]).envelope().tells_user("XDG_CONFIG_HOME points into the project");
    assert_has(&planted(&["doctor"]).stdout, &["XDG_CONFIG_HOME points into the project"]);
}

#[test]
fn a_pause_that_was_set_under_a_fast_clock_ends_once_the_clock_is_right() {
    let fixture = Fixture::new();
    fixture.run(&["pause"]).exits(0);
    fixture.shell("cat .env").is("pass");
    let mut stored: Value = serde_json::from_str(&fixture.text(fixture.stored("pause.json"))).unwrap();
    for key in ["since", "until"] {
        stored["pauses"][0][key] = json!(stored["pauses"][0][key].as_u64().unwrap() + 400 * 86_400_000);
    }
    fixture.write(fixture.stored("pause.json"), stored.to_string());
    fixture.shell("cat .env").is("deny");
    assert_eq!(fixture.run(&["list", "--json"]).json()["pauses"], json!([]));
}

#[test]
fn a_process_that_dies_while_it_writes_leaves_no_file_behind() {
    let fixture = Fixture::new();
    fixture.project_config(&"# A long file.\n".repeat(1000));
    fixture.run(&["override", "careful.force-push", "deny"]).exits(0);
    let before = (files_under(&fixture.project), fixture.text(".tenter/config.toml"));
    // The system ends a process at the write that takes a file past this limit.
    let mut limited = under_limit(&fixture, "-f 16", "override careful.force-push warn");
    assert_eq!(Run::of(&mut limited, "").code, None);
    assert_eq!((files_under(&fixture.project), fixture.text(".tenter/config.toml")), before);
}
