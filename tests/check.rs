//! `tenter check`.

use serde_json::json;

use crate::support::{Fixture, assert_has, files_under, guard, guest, no_default_guards, payload, puppet, reporter};

#[test]
fn the_exit_status_tells_the_decision() {
    let fixture = Fixture::new();
    let script = r#"grant.approve = true
        settings.guard = { when = "make", say = [{ kind = "allow" }] }
        settings.validator = { on = "stop", say = [{}] }"#;
    fixture.user_config(&puppet("a", script));
    fixture.write("stop.json", payload::event("Stop").to_string());
    fixture.write("other.json", payload::event("Notification").to_string());
    fixture.write("cut.json", "{");
    let cases: [(&[&str], _, _); 10] = [
        (&["ls"], "pass", 0),
        (&["make"], "allow", 0),
        (&["git reset --hard"], "ask", 1),
        (&["--read", "README.md"], "pass", 0),
        (&["--read", ".env"], "deny", 1),
        (&["--write", "src/a.rs"], "pass", 0),
        (&["--write", ".claude/settings.json"], "deny", 1),
        (&["--payload", "stop.json"], "block", 1),
        (&["--payload", "other.json"], "pass", 0),
        (&["--payload", "cut.json"], "deny", 1),
    ];
    for (args, decision, code) in cases {
        assert_eq!(fixture.run(&[&["check", "--json"], args].concat()).exits(code).json()["decision"], decision);
        assert_has(&fixture.run(&[&["check"], args].concat()).exits(code).stdout, &[&format!("decision  {decision}")]);
    }
}

#[test]
fn bad_usage_exits_with_2_and_says_why() {
    let fixture = Fixture::new();
    let cases: [(&[&str], _); 3] = [
        (&["check"], "required"),
        (&["check", "ls", "--read", "a"], "cannot be used with"),
        (&["check", "--payload", "absent.json"], "cannot read absent.json"),
    ];
    for (args, cause) in cases {
        let run = fixture.run(args);
        assert_has(&run.exits(2).stderr, &[cause]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn json_has_the_promised_keys() {
    let fixture = Fixture::new();
    let tables = [
        guard("asks", r#"{ kind = "ask", rule = "sure", message = "Sure?" }"#, ""),
        guest("fails", "guard-puppet", "on-error = 'pass'\nsettings.guard.do = [{ fail = 'no luck' }]"),
        reporter("notes", "{ echo = 'shell' }", ""),
    ];
    fixture.user_config(&tables.concat());
    let document = fixture.run(&["check", "--json", "ls"]).exits(1).json();
    assert_eq!([&document["decision"], &document["reason"], &document["context"]], ["ask", "[asks.sure] Sure?", "ls"]);
    let guests = document["guests"].as_array().unwrap();
    let promised = |index: usize| {
        json!(["name", "verdict", "rules", "reason", "error"].map(|key| guests[index].get(key).unwrap()))
    };
    assert_eq!(promised(0), json!(["asks", "ask", ["sure"], "[asks.sure] Sure?", null]));
    assert_eq!(promised(1), json!(["fails", "pass", [], "", "this guest failed: no luck"]));
    assert_eq!(promised(3), json!(["careful", "pass", [], "", null]));
}

#[test]
fn a_person_sees_the_facts_then_each_guest_then_the_decision() {
    let fixture = Fixture::new();
    fixture.write("NOTES.md", "");
    let script = r#"grant.read = ["NOTES.md"]
        settings.guard.do = [{ read = "NOTES.md" }, { read = "other" }, { print = "thinking" }]
        settings.guard.say = [{ rule = "no" }]"#;
    fixture.user_config(&(guest("a", "guard-puppet", script) + &no_default_guards()));
    let run = fixture.run(&["check", "sudo rm -r 'old notes' && cat a > b"]);
    let masked = regex_lite::Regex::new(r" +[\d.]+ ms").unwrap().replace_all(&run.exits(1).stdout, " TIME");
    let expected = "\
event     pre-tool Bash
runs      rm -r 'old notes'  (under sudo)
  as      rm --recursive  (delete)
runs      cat a
  as      cat  (read, write)
deletes   old notes  (recursively)
writes    b
reads     a
          what it would lose cannot be told, since the repository has no commit yet

a            deny TIME  no
    read NOTES.md
    was refused other; see `grant.read`
    | thinking

decision  deny
reason    [a.no] error: not-granted
";
    assert_eq!(masked, expected);
}

#[test]
fn text_from_a_guest_or_a_command_cannot_drive_the_terminal() {
    let fixture = Fixture::new();
    fixture.user_config(&guard(
        "a",
        r#"{ message = "\u001b[2J" }"#,
        r#"settings.guard.do = [{ print = "\u001b[1m" }]"#,
    ));
    let run = fixture.run(&["check", "touch '\u{1b}[31m'"]);
    assert_has(&run.exits(1).stdout, &[r"\u{1b}[2J", r"\u{1b}[1m", r"\u{1b}[31m"]);
    assert!(!run.stdout.contains('\u{1b}'), "{run}");
}

#[test]
fn it_changes_nothing() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("a", "{ count = 'n' }, { propose = ['new.md', ''] }", "grant.create = ['*.md']"));
    let before = files_under(&fixture.home);
    for _ in 0..2 {
        assert_has(&fixture.run(&["check", "touch made"]).exits(0).stdout, &["would create new.md", "context   1\n"]);
    }
    assert_eq!(files_under(&fixture.home), before);
}
