//! `[audit] syslog`, on sockets of the tests' own. The CI step `audit` has the real rsyslog.

use std::os::unix::net::UnixDatagram;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::assert_intact;
use crate::support::{Fixture, assert_has, payload};
use tenter_core::places::Folders;
use tenter_runtime::workspace::Workspace;

fn table(socket: &Path) -> String {
    format!("[audit]\nsyslog = true\nsyslog-socket = '{}'\n", socket.display())
}

fn configured(toml: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(toml);
    fixture
}

fn listen(path: &Path) -> UnixDatagram {
    let socket = UnixDatagram::bind(path).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

fn received(socket: &UnixDatagram) -> Vec<String> {
    let mut buffer = vec![0; 1 << 16];
    let next = || socket.recv(&mut buffer).ok().map(|length| String::from_utf8(buffer[..length].to_vec()).unwrap());
    std::iter::from_fn(next).collect()
}

fn json_in(message: &str) -> Value {
    serde_json::from_str(message.split_once("tenter: ").unwrap().1).unwrap()
}

/// What `doctor` reads. The log needs none of the standard guests.
fn workspace(fixture: &Fixture, managed_config: Option<PathBuf>) -> Workspace {
    tenter_core::guest::standard::register(&[]);
    let (config_dir, cache_dir) = (Some(fixture.home.join(".config/tenter")), Some(fixture.home.join("cache")));
    let folders =
        Folders { config_dir, cache_dir, state_dir: Some(fixture.stored("")), managed_config, store_dir: None };
    Workspace::open(None, &fixture.project, &folders).unwrap()
}

fn problems(fixture: &Fixture) -> String {
    workspace(fixture, None).log().problems().join("\n")
}

#[test]
fn each_line_arrives_as_it_is_in_the_file_and_as_plain_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let action = "[actions.note]\nwhen.events = ['stop']\nrun = ['/bin/sh', '-c', ':']";
    let (socket, fixture) = (listen(&path), configured(&(table(&path) + action)));
    fixture.shell("cat .env # é\n#<0>forged \u{1b}[2J\u{9b}\u{7f}\u{202e}");
    fixture.trust();
    fixture.hook(&payload::event("Stop"));
    let (log, messages) = (fixture.text(fixture.log_file()), received(&socket));
    let expected = log.lines().zip([84, 86, 86, 86]).map(|(line, priority)| format!("<{priority}>tenter: {line}"));
    assert_eq!(messages, Vec::from_iter(expected));
    assert_eq!(json_in(&messages[2])["event"], "action");
    assert!(!messages[0].contains(|it: char| it.is_control() || it == '\u{202e}'), "{}", messages[0]);
    assert_eq!(problems(&fixture), "");
}

#[test]
fn a_long_line_arrives_shortened_and_is_still_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let (socket, fixture) = (listen(&path), configured(&table(&path)));
    let wide = Value::from_iter((0..2000).map(|number| (format!("field {number}"), json!([number]))));
    let calls = [payload::shell(&"é\u{1}\u{9b} ".repeat(4000)), payload::tool("mcp__a__b", wide)];
    for call in calls {
        fixture.hook(&call);
        let (message, logged) = (received(&socket).remove(0), fixture.logged(&[]).pop().unwrap());
        let sent = json_in(&message);
        assert!(message.len() < 8096 && sent["shortened"] == true, "{message}");
        for key in ["time", "user", "policy", "decision", "seq", "prev", "hash"] {
            assert_eq!(sent[key], logged[key], "{key}");
        }
    }
}

#[test]
fn a_missing_or_full_socket_stops_no_call_and_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let fixture = configured(&table(&path));
    assert_eq!(fixture.shell("cat .env").is("deny").run.stderr, "");
    assert_has(&problems(&fixture), &["cannot be reached"]);

    std::fs::remove_file(fixture.stored("log/syslog-lost")).unwrap();
    let (_never_read, mut senders) = (listen(&path), Vec::new());
    // A sender has a buffer of its own, so the queue is full only when a new one is refused at once.
    loop {
        let sender = UnixDatagram::unbound().unwrap();
        sender.set_nonblocking(true).unwrap();
        if std::iter::from_fn(|| sender.send_to(b"filler", &path).ok()).count() == 0 {
            break;
        }
        senders.push(sender);
    }
    assert_eq!(fixture.shell("cat .env").is("deny").run.stderr, "");
    assert_has(&problems(&fixture), &["Syslog did not take every line"]);
    assert_intact(&fixture, &["2 lines"]);
}

#[test]
fn the_users_file_can_neither_switch_a_managed_syslog_off_nor_lead_it_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let [managed, own] = ["managed", "own"].map(|name| folder.path().join(name));
    let (sockets, fixture) = ([listen(&managed), listen(&own)], configured(&table(&own).replace("true", "false")));
    let config = fixture.config("../managed.toml", &table(&managed));
    fixture.pipe(&["hook", "--managed-config", config.to_str().unwrap()], payload::shell("ls").to_string()).envelope();
    assert_eq!(sockets.each_ref().map(|socket| received(socket).len()), [1, 0]);
    assert_has(&problems(&fixture), &["does nothing without `syslog = true`"]);

    // Only the configuration is read here, since a line would go to the machine's own syslog.
    let audit = workspace(&fixture, Some(fixture.config("../managed.toml", "[audit]\nsyslog = true"))).config.audit;
    assert_eq!((audit.syslog, audit.syslog_socket), (true, None));
}

#[test]
fn syslog_gets_a_line_that_the_log_cannot_take_and_each_problem_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let (socket, fixture) = (listen(&path), configured(&table(&path)));
    fixture.shell("cat .env");
    std::fs::remove_file(fixture.log_file()).unwrap();
    std::fs::create_dir(fixture.log_file()).unwrap();
    fixture.shell("ls").is("pass");
    assert_eq!(json_in(&received(&socket)[1])["input"]["command"], "ls");
    assert_has(&problems(&fixture), &["cannot be written", "chain is broken"]);
}
