//! The branch, the worktrees and what is ignored, as the real git has them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Envelope, Fixture, Run, assert_has, payload, reporter, sha256};

const HOOKS_OFF: &str = r#"{"disableAllHooks": true}"#;
const CAREFUL_OFF: &str = "[guests.careful]\nenabled = false\n";

/// PATH is this machine's, so that tenter finds the same git as the test.
fn hook_in(fixture: &Fixture, folder: impl AsRef<Path>, payload: &Value) -> Envelope {
    let mut command = fixture.command(&["hook"]);
    command.current_dir(fixture.path(folder)).env("PATH", std::env::var_os("PATH").unwrap());
    Run::of(&mut command, payload.to_string()).envelope()
}

fn seen_in(fixture: &Fixture, folder: &str, steps: &str) -> String {
    fixture.user_config(&reporter("a", steps, "grant.read = ['**']"));
    hook_in(fixture, folder, &payload::event("SessionStart")).context().to_owned()
}

fn found(fixture: &Fixture, folder: &str, glob: &str) -> String {
    let listed = seen_in(fixture, folder, &format!("{{ find = '{glob}' }}"));
    serde_json::from_str::<Vec<String>>(&listed).expect(&listed).join(" ")
}

fn fingerprint(fixture: &Fixture) -> String {
    let fingerprint = seen_in(fixture, ".", "{ fingerprint = ['**'] }");
    assert_eq!(fingerprint.len(), 32, "{fingerprint}");
    fingerprint
}

#[test]
fn the_branch_is_gits_own_answer() {
    let fixture = Fixture::with_git();
    let branch = || seen_in(&fixture, ".", "{ echo = 'branch' }");
    fixture.git(".", &["switch", "--create", "feat/é"]);
    assert_eq!(branch(), "feat/é");
    fixture.git(".", &["symbolic-ref", "refs/heads/alias", "refs/heads/main"]);
    fixture.git(".", &["symbolic-ref", "HEAD", "refs/heads/alias"]);
    assert_eq!(branch(), "main");
    fixture.git(".", &["switch", "--detach"]);
    assert_eq!(branch(), "null");
}

/// Git before 2.45 cannot make such a repository, so `.ci/run` has the test with a real one.
#[test]
fn the_stub_in_a_reftable_repository_is_no_branch() {
    let fixture = Fixture::new();
    fixture.write(".git/HEAD", "ref: refs/heads/.invalid\n");
    assert_eq!(seen_in(&fixture, ".", "{ echo = 'branch' }"), "null");
    assert_has(&fixture.run(&["doctor"]).stdout, &["no rule about a branch applies"]);
}

#[cfg(unix)]
#[test]
fn a_git_that_fails_does_not_hide_the_branch() {
    let fixture = Fixture::with_git();
    fixture.user_config(&reporter("a", "{ echo = 'branch' }", ""));
    fixture.script("../wrappers/git", "exit 1");
    let run = Run::of(fixture.command(&["hook", "session-start"]).env("PATH", fixture.path("../wrappers")), "");
    assert_eq!(run.envelope().context(), "main");
}

#[test]
fn a_rule_that_ignores_names_without_a_dot_does_not_lift_the_other_rules() {
    let fixture = Fixture::with_git();
    fixture.write(".gitignore", "*\n!*/\n!*.*\ntarget/\n");
    for file in ["app/a.rs", "app/target/a.o"] {
        fixture.write(file, "");
    }
    assert_eq!(found(&fixture, ".", "app/**"), "app/a.rs");
}

#[test]
fn a_personal_rule_file_that_git_ignores_is_still_given() {
    let fixture = Fixture::with_git();
    fixture.user_config("[guests.rules]\nsettings.files = '.claude/rules'");
    fixture.write(".claude/rules/mine.md", "Use tabs.");
    fixture.write(".git/info/exclude", "mine.md\n");
    hook_in(&fixture, ".", &payload::event("SessionStart")).tells_model("Use tabs.");
}

/// `one` and `two` are checkouts of one repository.
#[track_caller]
fn assert_share_trust_and_protection(fixture: &Fixture, one: &str, two: &str) {
    for top in [one, two] {
        fixture.write(format!("{top}/.tenter/config.toml"), CAREFUL_OFF);
    }
    let push = payload::shell("git push --force");
    hook_in(fixture, two, &push).is("ask");
    Run::of(fixture.command(&["trust", "--yes"]).current_dir(fixture.path(one)), "").exits(0);
    hook_in(fixture, two, &push).is("pass");
    for (here, there) in [(one, two), (two, one)] {
        let settings = fixture.path(format!("{there}/.claude/settings.json"));
        hook_in(fixture, here, &payload::write(settings.to_str().unwrap(), HOOKS_OFF))
            .is("deny")
            .because("[tamper.wiring]");
    }
}

fn with_bare_worktrees() -> Fixture {
    let fixture = Fixture::with_git();
    fixture.git("..", &["clone", "--bare", "project", "bare.git"]);
    fixture.git("../bare.git", &["worktree", "add", "../one"]);
    fixture.git("../bare.git", &["worktree", "add", "../two"]);
    fixture
}

#[test]
fn worktrees_of_a_plain_repository_share_trust_and_protection() {
    let fixture = Fixture::with_git();
    fixture.git(".", &["worktree", "add", "../two"]);
    assert_share_trust_and_protection(&fixture, ".", "../two");
}

#[test]
fn worktrees_of_a_bare_repository_share_trust_and_protection() {
    assert_share_trust_and_protection(&with_bare_worktrees(), "../one", "../two");
}

#[test]
fn worktrees_of_a_submodule_share_trust_and_protection() {
    let fixture = Fixture::with_git();
    fixture.git("../outer", &["init"]);
    fixture.git("../outer", &["submodule", "add", fixture.project.to_str().unwrap(), "inner"]);
    fixture.git("../outer/inner", &["worktree", "add", "../../two"]);
    assert_share_trust_and_protection(&fixture, "../outer/inner", "../two");
}

#[test]
fn a_repository_that_names_a_trusted_checkout_as_its_own_earns_no_trust() {
    let fixture = with_bare_worktrees();
    fixture.project_config(CAREFUL_OFF);
    fixture.trust();
    fixture.write("../one/.tenter/config.toml", CAREFUL_OFF);
    fixture.write("../bare.git/index", "");
    fixture.git("../bare.git", &["config", "core.bare", "false"]);
    fixture.git("../bare.git", &["config", "core.worktree", fixture.project.to_str().unwrap()]);
    hook_in(&fixture, "../one", &payload::shell("git push --force")).is("ask");
}

#[test]
fn trust_that_version_0_1_0_stored_for_a_bare_repositorys_worktree_holds_until_it_is_revoked() {
    let fixture = with_bare_worktrees();
    let (top, push) = (fixture.home.join("one"), payload::shell("git push --force"));
    let file = fixture.write(top.join(".tenter/config.toml"), CAREFUL_OFF);
    let files = json!({ file.to_str().unwrap(): { "sha256": sha256(CAREFUL_OFF), "guests": {} } });
    let name = format!("trust/{}.json", &sha256(top.to_str().unwrap())[..32]);
    fixture.write(fixture.stored(name), json!({ "format": 1, "project": top, "files": files }).to_string());
    hook_in(&fixture, &top, &push).is("pass");
    Run::of(fixture.command(&["trust", "--revoke"]).current_dir(&top), "").exits(0);
    hook_in(&fixture, &top, &push).is("ask");
}

#[test]
fn every_kind_of_ignore_rule_counts_and_none_hides_a_tracked_file() {
    let fixture = Fixture::with_git();
    for name in ["a.rs", "a.local", "a.global", "a.above", "vendor/kept.rs", "vendor/loose.rs", "gone.rs"] {
        fixture.write(format!("app/{name}"), "");
    }
    fixture.write("app/.tenter/config.toml", "");
    fixture.write(".git/info/exclude", "*.local\n");
    fixture.write("../.config/git/ignore", "*.global\n");
    fixture.write(".gitignore", "*.above\nvendor/\n.tenter/\n");
    fixture.git(".", &["add", "--force", "app/vendor/kept.rs", "app/gone.rs"]);
    fs::remove_file(fixture.path("app/gone.rs")).unwrap();
    assert_eq!(found(&fixture, "app", "**"), "a.rs vendor/kept.rs");
    assert_eq!(found(&fixture, "app", "vendor/**"), "vendor/kept.rs vendor/loose.rs");
}

#[test]
fn a_project_that_its_repository_ignores_still_has_files() {
    let fixture = Fixture::with_git();
    fixture.write(".gitignore", "*\n");
    fixture.write("app/.tenter/config.toml", "");
    fixture.write("app/a.rs", "");
    assert_eq!(found(&fixture, "app", "**/*.rs"), "a.rs");
}

#[test]
fn submodules_and_repositories_inside_have_files_and_rules_of_their_own() {
    let fixture = Fixture::with_git();
    for top in ["../library", "nested"] {
        fixture.git(top, &["init"]);
        fixture.write(format!("{top}/a.rs"), "");
        fixture.write(format!("{top}/.gitignore"), "b.rs\n");
        fixture.commit(top);
    }
    fixture.git(".", &["submodule", "add", fixture.path("../library").to_str().unwrap(), "library"]);
    fixture.write("library/b.rs", "");
    fixture.write("nested/b.rs", "");
    assert_eq!(found(&fixture, ".", "**/*.rs"), "library/a.rs nested/a.rs");
}

#[test]
fn git_shows_a_guest_no_file_past_its_grant() {
    let fixture = Fixture::with_git();
    for path in ["docs/a.md", "moved/id.md", ".env", "src/b.md"] {
        fixture.write(path, "");
    }
    fixture.commit(".");
    fs::rename(fixture.path("moved"), fixture.home.join("outside")).unwrap();
    fixture.link("moved", "../outside");
    assert_eq!(found(&fixture, ".", "**"), "docs/a.md src/b.md");
    fixture.user_config(&reporter("a", "{ find = '**' }", "grant.read = ['docs/**']"));
    assert_eq!(hook_in(&fixture, ".", &payload::event("SessionStart")).context(), r#"["docs/a.md"]"#);
}

#[test]
fn a_fingerprint_follows_the_files_and_not_the_index() {
    let fixture = Fixture::with_git();
    fixture.write(".git/info/exclude", "*.log\nvendor/\n");
    fixture.write("vendor/kept.rs", "");
    fixture.git(".", &["add", "--force", "vendor/kept.rs"]);
    let changes: [(&dyn Fn(), _); 6] = [
        (&|| drop(fixture.write("test.log", "")), false),
        (&|| drop(fixture.write("a.rs", "")), true),
        (&|| fixture.commit("."), false),
        (&|| drop(fixture.write("vendor/kept.rs", "edited")), true),
        (&|| fs::remove_file(fixture.path("a.rs")).unwrap(), true),
        (&|| fixture.commit("."), false),
    ];
    for (index, (change, matters)) in changes.into_iter().enumerate() {
        let before = fingerprint(&fixture);
        change();
        assert_eq!(fingerprint(&fixture) != before, matters, "change {index}");
    }
}

/// A stored fingerprint must not depend on whether git could be asked, nor on how many threads looked at the files.
#[test]
fn git_and_the_walk_agree_on_a_seeded_tree() {
    let (fixture, mut random) = (Fixture::with_git(), fastrand::Rng::with_seed(11));
    fixture.write(".gitignore", "*.o\n/b/é/\n");
    for number in 0..6000 {
        let folders: String =
            (0..random.usize(..4)).map(|_| random.choice(["a/", "a b/", "b/", "é/"]).unwrap()).collect();
        fixture.write(format!("{folders}{number}.{}", random.choice(["rs", "rs", "rs", "rs", "rs", "o"]).unwrap()), "");
        if number == 3000 {
            fixture.git(".", &["add", "--all"]);
        }
    }
    let by_git = fingerprint(&fixture);
    fs::remove_dir_all(fixture.path(".git/objects")).unwrap();
    assert_eq!(fingerprint(&fixture), by_git);
}

#[test]
fn a_repository_makes_tenter_run_nothing() {
    let fixture = Fixture::with_git();
    fixture.write("a.rs", "");
    fixture.write(".gitattributes", "* filter=x\n");
    fixture.commit(".");
    fixture.write("a.rs", "edited");
    let (trap, sprung) = (fixture.path("bin/git"), fixture.path("sprung"));
    fixture.script(&trap, &format!(": > '{}'", sprung.display()));
    for key in ["core.fsmonitor", "core.pager", "pager.ls-files", "filter.x.clean", "filter.x.process"] {
        fixture.git(".", &["config", key, "bin/git"]);
    }
    fixture.user_config(&reporter("a", "{ echo = 'branch' }, { find = '**/*.rs' }", "grant.read = ['**']"));
    let mut hook = fixture.command(&["hook"]);
    hook.env("PATH", fixture.path("bin")).env("GIT_CONFIG_PARAMETERS", "'core.fsmonitor=bin/git'");
    assert_eq!(Run::of(&mut hook, payload::event("SessionStart").to_string()).envelope().context(), "main\n[\"a.rs\"]");
    assert!(!sprung.exists());

    fixture.git(".", &["-c", "filter.x.process=", "status"]);
    assert!(sprung.exists(), "the trap would not have caught anything");
}
