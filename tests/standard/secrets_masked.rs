//! `tenter inspect --masked`, which the refusals of `secrets` offer.

use super::secrets::token;
use crate::support::{Fixture, assert_has};

/// Each line of a file, and how it is shown.
const LINES: &[(&str, &str)] = &[
    ("PORT=8080", "PORT=***"),
    ("export MAIL_TOKEN = hunter2 # was hunter1", "MAIL_TOKEN=***"),
    ("EMPTY=", "EMPTY="),
    ("", ""),
    ("# OLD_TOKEN=hunter0", "# OLD_TOKEN=***"),
    ("# the password was hunter=3", "# ***"),
    ("#HUNTER4=", "# ***"),
    ("QUOTED=\"one \\\" two", "QUOTED=***"),
    ("INNER_NAME=three", "***"),
    ("four\"", "***"),
    ("SINGLE='one", "SINGLE=***"),
    ("two=three'", "***"),
    ("BARE=-----BEGIN KEY-----", "BARE=***"),
    ("ABCD=", "***"),
    ("-----END KEY-----", "***"),
    ("LONG=one\\", "LONG=***"),
    ("two=three", "***"),
    ("aHVudGVyMg==", "***"),
    ("aHVudGVyMjI=", "***"),
    ("db: hunter5", "***"),
    ("café=hunter6", "***"),
    ("LAST=`open", "LAST=***"),
    ("NEVER_CLOSED=1", "***"),
];

#[test]
fn only_the_names_of_a_secret_file_are_shown() {
    let fixture = Fixture::new();
    let expected = String::from_iter(LINES.iter().map(|(_, shown)| format!("{shown}\n")));
    for (name, start, end) in [(".env", "", "\n"), ("my app/.Env.local", "\u{feff}", "\r\n")] {
        fixture.write(name, LINES.iter().fold(start.to_owned(), |text, (line, _)| text + line + end));
        assert_eq!(fixture.run(&["inspect", "--masked", name]).exits(0).stdout, expected);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_secret_file_is_masked_like_the_file() {
    let fixture = Fixture::new();
    fixture.link("notes.txt", fixture.write(".env", "COLOUR=blue\n"));
    assert_eq!(fixture.run(&["inspect", "--masked", "notes.txt"]).exits(0).stdout, "COLOUR=***\n");
}

#[test]
fn an_ordinary_file_loses_only_its_secrets() {
    let fixture = Fixture::new();
    fixture.write("a.js", format!("const port = 80;\nconst token = '{}';\n", token()));
    let shown = fixture.run(&["inspect", "--masked", "a.js"]);
    assert_eq!(shown.exits(0).stdout, "const port = 80;\nconst token = '[redacted: a GitHub token]';\n");
}

#[test]
fn the_command_in_the_refusal_passes_every_default_guard() {
    let fixture = Fixture::new();
    fixture.shell("cat .env").is("deny").because("`tenter inspect --masked FILE`");
    fixture.shell("tenter inspect --masked .env").is_silent();
}

#[test]
fn what_is_no_small_file_is_refused() {
    let fixture = Fixture::new();
    fixture.write("large/.env", "A=1\n".repeat(300_000));
    for name in [".env", "large", "large/.env"] {
        assert_has(&fixture.run(&["inspect", "--masked", name]).exits(2).stderr, &["cannot read", name]);
    }
}
