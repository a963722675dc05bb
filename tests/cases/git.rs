//! Cases that state git state.

use super::{one_case, test};
use crate::support::{Fixture, assert_has};
#[cfg(unix)]
use {super::authoring, crate::support::Run};

#[test]
fn each_kind_of_state_is_real_to_the_host() {
    let (fixture, cases) = (Fixture::new(), include_str!("git.toml"));
    fixture.write(".tenter/cases.toml", cases);
    let summary = format!("\n{} passed, 0 failed", cases.matches("[[case]]").count());
    assert_has(&fixture.run(&["test"]).exits(0).stdout, &[&summary]);
}

#[test]
fn without_git_state_a_call_is_judged_by_its_words() {
    let fixture = Fixture::new();
    let cases = [
        "command = 'rm -rf ~/absent'\nexpect = 'ask'",
        "command = 'git reset --hard'\nexpect = 'ask'",
        "command = 'rm \"open'\nexpect = 'ask'\nrules = ['unparsed']",
        "command = 'rm a.txt'\nfiles = { 'a.txt' = 'text' }\nexpect = 'pass'\nkept = []",
        "write = 'a.txt'\nfiles = { 'a.txt' = 'text' }\nexpect = 'pass'",
    ];
    fixture.write(".tenter/cases.toml", cases.map(one_case).concat());
    assert_has(&fixture.run(&["test"]).exits(0).stdout, &["5 passed"]);
}

#[test]
fn state_that_cannot_be_made_is_refused() {
    for (lines, part) in [
        ("git.comitted = {}", "did you mean `committed`?"),
        ("git.staged = { '../a' = '' }", "stays in it"),
        ("git.pushed = ['absent']", "`git.pushed` names no branch `absent`"),
        ("git.branches.'a b' = []", "`git branch a b`"),
        ("git.branches.'--help' = []", "cannot name a branch"),
        ("git = { committed.a = '1', stash.a = '1' }", "`git.stash` changes no file"),
        ("session-files.a = ''", "needs a repository"),
    ] {
        assert_has(&test(&one_case(&format!("command = 'a'\nexpect = 'pass'\n{lines}"))).exits(2).stderr, &[part]);
    }
    for (lines, part) in [
        ("step = [{ command = 'a', expect = 'pass', git = {} }]", "belong to the case"),
        ("git = {}\nstep = [{ command = 'a', expect = 'pass', branch = 'b' }]", "belong to the case"),
        ("git = {}\nsession-files.a = ''\nstep = [{ command = 'a', expect = 'pass' }]", "in one of the steps"),
    ] {
        assert_has(&test(&one_case(lines)).exits(2).stderr, &[part]);
    }
}

#[cfg(unix)]
#[test]
fn git_starts_only_for_a_case_that_states_git_state() {
    let fixture = authoring();
    let started = fixture.home.join("started");
    fixture.script(fixture.home.join("bin/git"), &format!("echo >'{}'; exit 2", started.display()));
    for (lines, code) in [("files.a = ''\nbranch = 'b'", 0), ("git = {}", 2)] {
        fixture.write("cases.toml", one_case(&format!("command = 'rm a'\nkept = []\n{lines}")));
        Run::of(fixture.command(&["test"]).env("PATH", fixture.home.join("bin")), "").exits(code);
        assert_eq!(started.exists(), code == 2);
    }
}

#[cfg(unix)]
#[test]
fn no_configuration_has_a_say_in_making_the_repository() {
    let fixture = authoring();
    let ran = fixture.home.join("ran");
    fixture.script("../program", &format!("echo >'{}'; exit 1", ran.display()));
    let program = fixture.path("../program").display().to_string();
    let config = format!(
        "[commit]\ngpgSign = true\n[gpg]\nprogram = {program}\n[filter \"a\"]\nclean = {program}\nrequired = true\n"
    );
    fixture.write(fixture.home.join(".gitconfig"), &config);
    let files = format!("{{ '.gitattributes' = '* filter=a', '.git/config' = {config:?}, a = '1' }}");
    let lines = format!("git = {{ committed = {files}, stash.a = '2' }}\ncommand = 'a'\nexpect = 'pass'");
    fixture.write("cases.toml", one_case(&lines));
    fixture.run(&["test"]).exits(0);
    assert!(!ran.exists());
}
