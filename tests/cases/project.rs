//! `tenter test` on a project's configuration.

use super::one_case;
use crate::support::{Fixture, assert_has, files_under, guard, reporter};

const POLICY: &str = "guests.careful.override.force-push = 'deny'\nguests.secrets.enabled = false\n";

#[test]
fn it_is_tested_as_if_trusted_and_without_the_other_layers() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("mine", "{}", ""));
    fixture.local_config(&guard("local", "{}", ""));
    fixture.project_config(POLICY);
    let cases = [
        "command = 'git push -f'\nexpect = 'deny'\nrules = ['careful.force-push']",
        "read = '.env'\nexpect = 'pass'",
        "command = 'terraform destroy'\nexpect = 'ask'",
        "write = '.tenter/config.toml'\nexpect = 'deny'",
        "write = 'b/c'\nsettings.freeze.boundary = ['a']\nexpect = 'deny'",
        "step = [{ guest = 'freeze', args = ['a'] }, { write = 'b/c', expect = 'deny' }]",
        "write = 'b/c'\nexpect = 'pass'",
    ];
    fixture.write(".tenter/cases.toml", cases.map(one_case).concat());
    fixture.write("ci/policy.toml", cases.map(one_case).concat());
    for args in [&["test"][..], &["test", "ci"], &["test", "ci/policy.toml"], &["test", ".tenter/cases.toml"]] {
        assert_has(&fixture.run(args).exits(0).stdout, &["7 passed"]);
    }
}

#[test]
fn nothing_real_is_changed_and_only_named_files_are_seen() {
    let fixture = Fixture::new();
    let steps = "{ count = 'project:n' }, { propose = ['made', ''] }, { find = '**/*.md' }";
    fixture.project_config(&reporter("a", steps, "grant = { read = ['**'], create = ['made'] }"));
    for file in [".tenter/rule.md", "docs/copied.md", "unseen.md"] {
        fixture.write(file, "");
    }
    let lines = "prompt = 'go'\ncopy = ['docs']\ncreates = ['made']\nfiles = { 'given.md' = '' }\n\
                 notes = [\"1\\nok\", '[\".tenter/rule.md\",\"docs/copied.md\",\"given.md\"]']";
    fixture.write(".tenter/cases.toml", one_case(lines));
    let before = files_under(&fixture.home);
    fixture.run(&["test"]).exits(0);
    assert_eq!(files_under(&fixture.home), before);
}

#[test]
fn a_broken_configuration_never_passes() {
    let fixture = Fixture::new();
    fixture.write(".tenter/cases.toml", one_case("command = 'ls'\nexpect = 'deny'"));
    fixture.project_config("guests.careful.overide = {}");
    assert_has(&fixture.run(&["test"]).exits(2).stderr, &["config.toml:1", "`override`"]);
    fixture.project_config("guests.a.source = 'absent.wasm'");
    assert_has(&fixture.run(&["test"]).exits(1).stdout, &["absent.wasm is missing"]);
    fixture.project_config("guests.a.source = '../../outside.wasm'");
    fixture.install("puppet", "../outside.wasm");
    assert_has(&fixture.run(&["test"]).exits(2).stderr, &["leads outside the project"]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_project() {
    let fixture = Fixture::new();
    let outside = fixture.write("../private/a.md", "private");
    fixture.project_config(&reporter("a", "{ read = '.tenter/out/a.md' }", "grant.read = ['**']"));
    fixture.link(".tenter/out", outside.parent().unwrap());
    let lines = "prompt = 'go'\nfiles = { '.tenter/out/b.md' = '' }\nnotes = ['error: not-found']";
    fixture.write(".tenter/cases.toml", one_case(lines));
    fixture.run(&["test"]).exits(0);
    assert_eq!(files_under(outside.parent().unwrap()).len(), 1);

    fixture.write(".tenter/cases.toml", one_case("prompt = 'go'\ncopy = ['.tenter/out/a.md']\nnotes = []"));
    assert_has(&fixture.run(&["test"]).exits(2).stderr, &["links are not followed"]);
    std::fs::remove_file(fixture.path(".tenter/config.toml")).unwrap();
    fixture.link(".tenter/config.toml", &outside);
    assert_has(&fixture.run(&["test"]).exits(2).stderr, &["leads outside the project"]);
}

#[test]
fn a_named_managed_configuration_stands_above_the_project() {
    let fixture = Fixture::new();
    fixture.project_config("guests.careful.override.force-push = 'pass'");
    let managed = fixture.write("../managed.toml", "guests.careful.override.force-push = 'deny'\n[guests.freeze]");
    let cases = [
        "command = 'git push -f'\nexpect = 'deny'".to_owned(),
        "write = 'b/c'\nsettings.freeze.boundary = ['a']\nexpect = 'deny'".to_owned(),
        format!("write = '{}'\nexpect = 'deny'", managed.display()),
    ];
    fixture.write(".tenter/cases.toml", cases.map(|lines| one_case(&lines)).concat());
    assert_has(&fixture.run(&["test"]).exits(1).stdout, &["1 passed, 2 failed"]);
    let args = ["test", "--managed-config", "../managed.toml"];
    assert_has(&fixture.run(&args).exits(0).stdout, &["config.toml, under ", "managed.toml\n", "3 passed"]);

    let alone = fixture.run(&[&args[..], &["--guest", "std:careful"]].concat());
    assert_has(&alone.exits(2).stderr, &["`--managed-config` would have no effect"]);
    fixture.write("../managed.toml", "guests.careful.overide = {}");
    assert_has(&fixture.run(&args).exits(2).stderr, &["managed.toml:1", "`override`"]);
    std::fs::remove_file(managed).unwrap();
    assert_has(&fixture.run(&args).exits(2).stderr, &["managed.toml", "does not exist"]);
}
