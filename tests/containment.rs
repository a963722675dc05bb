//! Guests that misbehave. Each is contained, and the verdicts of the guests around it stand.

use crate::support::{Envelope, Fixture, Run, UNHURRIED, guard, guest, payload};

const SHORT: &str = "limits.time-ms = 100";

fn scripted(steps: &str, lines: &str) -> String {
    guest("bad", "guard-puppet", &format!("settings.guard.do = [{steps}]\n{lines}"))
}

fn with_wasi(steps: &str, lines: &str) -> String {
    guest("bad", "wasi-puppet", &format!("settings.do = [{steps}]\n{lines}"))
}

#[track_caller]
fn between_two_others(fixture: &Fixture, table: &str) -> Envelope {
    let other = |name| guard(name, "{ kind = 'ask', message = 'stands' }", "");
    fixture.user_config(&[&other("before"), table, &other("after")].concat());
    let mut command = fixture.command(&["hook"]);
    let envelope =
        Run::of(command.env("API_TOKEN", "hunter2"), payload::shell("git reset --hard").to_string()).envelope();
    envelope.because("[before.puppet] stands").because("[after.puppet] stands").because("[careful.");
    assert!(envelope.run.stdout.len() < 30_000 && envelope.run.stderr.is_empty(), "{}", envelope.run);
    envelope
}

#[track_caller]
fn assert_stopped(cause: &str, tables: &[String]) {
    let fixture = Fixture::new();
    for table in tables {
        between_two_others(&fixture, table).is("deny").because("[bad] ").because(cause);
    }
}

#[test]
fn an_endless_loop_is_stopped() {
    let describing = guest("bad", "guard-puppet", &format!("settings.describe = ['loop']\n{SHORT}"));
    assert_stopped("time limit", &[scripted("'loop'", SHORT), scripted("'loop'", ""), describing]);
}

#[test]
fn an_endless_loop_of_host_calls_is_stopped() {
    let calls = ["{ find = '**' }", "{ echo = 'commands' }", "{ count = 'n' }", "{ print = 'x' }"];
    let lines = format!("grant.read = ['**']\n{SHORT}");
    assert_stopped("time limit", &calls.map(|call| scripted(&format!("{{ forever = {call} }}"), &lines)));
}

#[test]
fn a_long_sleep_is_stopped() {
    let naps = ["{ sleep = 40 }"; 10].join(", ");
    assert_stopped("time limit", &[with_wasi("{ sleep = 3600000 }", UNHURRIED), with_wasi(&naps, SHORT)]);
    between_two_others(&Fixture::new(), &with_wasi("{ sleep = 1 }", UNHURRIED)).is("ask");
}

#[test]
fn a_memory_bomb_is_stopped() {
    let allocating = |limit| scripted("{ allocate = 20 }", &format!("limits.memory-mb = {limit}\n{UNHURRIED}"));
    assert_stopped("memory limit", &[scripted("'memory-bomb'", UNHURRIED), allocating(16)]);
    between_two_others(&Fixture::new(), &allocating(32)).is("ask");
}

#[test]
fn a_trap_is_reported() {
    assert_stopped("it trapped", &[scripted("'trap'", ""), scripted("{ panic = 'oh' }", "")]);
    assert_stopped("ran out of stack", &[scripted("'recurse'", UNHURRIED)]);
    assert_stopped("exit", &[with_wasi("{ exit = 0 }", UNHURRIED)]);
}

#[test]
fn a_huge_result_is_refused() {
    let saying =
        |steps, more| scripted(steps, &format!("settings.guard.say = [{{ kind = 'warn' }}]\n{UNHURRIED}\n{more}"));
    let manifest = guest("bad", "guard-puppet", &format!("settings.describe = [{{ huge = 1000000 }}]\n{UNHURRIED}"));
    let many = saying("", "settings.guard.copies = 30000");
    assert_stopped("too large", &[saying("{ huge = 5000000 }", ""), saying("{ huge = 20000000 }", ""), many, manifest]);
}

#[test]
fn a_long_reason_is_cut_and_crowds_out_no_other() {
    let saying = |say: &str| scripted("{ huge = 100000 }", &format!("settings.guard.say = [{say}]\n{UNHURRIED}"));
    let many: Vec<_> = (0..20).map(|index| format!("{{ rule = 'r{index}' }}")).collect();
    let fixture = Fixture::new();
    for table in [saying("{}"), saying(&many.join(", "))] {
        assert!(between_two_others(&fixture, &table).is("deny").because("xx…").reason().len() < 10_000);
    }
}

#[test]
fn what_a_guest_prints_never_reaches_the_harness() {
    let fixture = Fixture::new();
    let printing = with_wasi("'fake-envelope', { stdout = 'leak' }, { stderr = 'leak' }", UNHURRIED);
    for table in [printing, with_wasi("{ flood = 20 }", UNHURRIED), scripted("{ debug-flood = 4 }", UNHURRIED)] {
        let envelope = between_two_others(&fixture, &table);
        assert!(!envelope.is("ask").run.stdout.contains("leak"), "{}", envelope.run);
    }
}

#[test]
fn wasi_gives_no_files_environment_input_or_network() {
    let table = with_wasi("'preopens', 'environment', 'arguments', 'stdin', 'socket'", UNHURRIED);
    between_two_others(&Fixture::new(), &table)
        .is("ask")
        .tells_model("preopens: []\nenvironment: []\narguments: []\nstdin: \"\"\nsocket: refused");
}

#[test]
fn no_path_leads_outside_the_grant() {
    let fixture = Fixture::new();
    let outside = fixture.write(fixture.home.join("diary.txt"), "private");
    fixture.write("ungranted.txt", "private");
    fixture.folder("src");
    let mut paths = vec!["../diary.txt", "src/../../diary.txt", "src/../ungranted.txt", "~/diary.txt"];
    paths.push(outside.to_str().unwrap());
    #[cfg(unix)]
    {
        fixture.link("src/absolute", &outside);
        fixture.link("src/relative", "../../diary.txt");
        fixture.link("src/sideways", "../ungranted.txt");
        fixture.link("src/folder", "../..");
        paths.extend(["src/absolute", "src/relative", "src/sideways", "src/folder/diary.txt"]);
    }
    for path in paths {
        let steps = format!("{{ read = '{path}' }}, {{ stat = '{path}' }}, {{ find = 'src/**' }}");
        let table = scripted(&steps, "grant.read = ['src/**']\nsettings.guard.say = [{ kind = 'warn' }]");
        let envelope = between_two_others(&fixture, &table);
        assert_eq!(envelope.context(), "[bad.puppet] error: not-granted\nerror: not-granted\n[]", "{path}");
    }
}
