//! What a guest or a repository says cannot drive a terminal.

use crate::support::{Fixture, payload, puppet};

/// In TOML: an escape, a bell, a one-byte CSI, a carriage return and a right-to-left override.
const NASTY: &str = r#""\u001b[2J\u0007\u009b2J\r\u202eMARK""#;

#[test]
fn every_command_shows_escapes_as_text() {
    let fixture = Fixture::new();
    let lines = [
        "settings.summary = @",
        "settings.rules = [@]",
        "settings.reads = [@]",
        "grant.read = [@]",
        "settings.guard = { when = 'refused', do = [{ print = @ }], say = [{ rule = @, message = @ }] }",
        "settings.injector = { do = [{ set = [@, @] }], say = [{ message = @ }] }",
    ];
    let failing = puppet("b", "settings.guard = { when = 'refused', do = [{ fail = @ }] }");
    fixture.project_config(&(puppet("a", &lines.join("\n")) + &failing).replace('@', NASTY));
    let assert_inert = |text: String, command: &str| {
        let drives = |letter: char| letter.is_control() && !"\n\t".contains(letter) || letter == '\u{202e}';
        assert!(text.contains("MARK") && !text.contains(drives), "{command}: {text:?}");
    };
    for command in ["ls", "refused"] {
        let envelope = fixture.shell(command);
        assert_inert([envelope.reason(), envelope.context(), envelope.message()].concat(), command);
    }
    assert_inert(fixture.hook(&payload::prompt("go")).context().to_owned(), "prompt");
    let commands = [
        "check refused",
        "check --json refused",
        "run a",
        "list",
        "list --json",
        "inspect a",
        "inspect a --json",
        "state",
        "state --json",
        "log",
        "log --json",
        "trust --yes",
        "override a.unknown pass",
    ];
    for command in commands {
        let run = fixture.run(&command.split(' ').collect::<Vec<_>>());
        assert_inert(run.stdout + &run.stderr, command);
    }
}
