//! Another letter case names the same file on macOS and Windows, and another file on Linux.

use crate::support::{Fixture, payload, reporter};

const IS_SAME_FILE: bool = cfg!(any(windows, target_os = "macos"));

#[test]
fn a_path_rule_takes_another_case_where_the_system_does() {
    let fixture = Fixture::new();
    fixture.write("Migrations/1.sql", "");
    let rule = |path| format!("{{ name = 'kept', path = '{path}', verdict = 'deny', message = 'No.' }}");
    fixture.user_config(&format!("[guests.policy]\nsettings.rules = [{}]", rule("Migrations/*.sql")));
    fixture.hook(&payload::write("Migrations/2.sql", "")).is("deny").because("[policy.kept]");
    let shouted = format!("{}/Migrations/1.sql", fixture.project.display()).to_ascii_uppercase();
    for path in ["migrations/1.sql", "MIGRATIONS/new.SQL", &shouted] {
        fixture.hook(&payload::write(path, "")).is(if IS_SAME_FILE { "deny" } else { "pass" });
    }
    fixture.hook(&payload::write("migrations/notes.md", "")).is("pass");
}

#[test]
fn a_grant_takes_another_case_where_the_system_does() {
    let fixture = Fixture::new();
    fixture.write("Readme.md", "the text");
    fixture.user_config(&reporter("a", "{ read = 'Readme.md' }", "grant.read = ['README.md']"));
    let answer = fixture.hook(&payload::event("SessionStart"));
    assert_eq!(answer.context().contains("the text"), IS_SAME_FILE, "{}", answer.context());
}

#[test]
fn no_case_gets_past_the_default_guards() {
    let fixture = Fixture::new();
    fixture.hook(&payload::write(".Tenter/CONFIG.toml", "")).is("deny").because("[tamper.");
    fixture.hook(&payload::read(".ENV")).is("deny").because("[secrets.");
    fixture.project_config("[guests.freeze]\nsettings.boundary = 'src'");
    fixture.hook(&payload::write("DOCS/a.md", "")).is("deny").because("[freeze.");
}
