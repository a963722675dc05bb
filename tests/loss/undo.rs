//! `tenter undo`, and the copies behind it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::session;
use crate::support::{Fixture, Run, assert_has, files_under, payload};

const STATE: &str = "git status --short --ignored; git diff; git diff --cached; git stash list; git for-each-ref
    find . -name .git -prune -o -type f -exec cksum {} + -o -type l -exec readlink {} + -o -type d -print | sort
    find . -name .git -prune -o -type f -perm -100 -print";

fn copies(fixture: &Fixture) -> Vec<Value> {
    fixture.run(&["undo", "--json"]).exits(0).json().as_array().unwrap().clone()
}

fn stored(fixture: &Fixture, extension: &str) -> Vec<PathBuf> {
    let files = files_under(&fixture.stored("tenter-copies")).into_iter();
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

/// A file that takes no room on the disk.
fn sparse(path: PathBuf, megabytes: u64) {
    File::options().create(true).append(true).open(path).unwrap().set_len(megabytes << 20).unwrap();
}

#[test]
fn it_brings_back_files_edits_branches_and_stashes_as_they_were() {
    let tree = "mkdir -p src/empty; printf 'a\\0\\377' > 'src/é \"b\".bin'; ln -s a.txt src/link; : > src/none
        mkdir src/build; echo plan > src/build/a.py; echo draft | tee src/a.tmp src/build/a.tmp
        echo run > src/run.sh; chmod 755 src/run.sh";
    let staged = "echo 1 >> src/a.txt; git add src; echo 2 >> src/a.txt; echo new > new.txt; git add new.txt";
    let stashes = "echo 1 >> src/a.txt; git stash -qm one; echo 2 > new.txt; git stash -qum two";
    let purge = "git reflog expire --expire=now --all; git gc -q --prune=now";
    for (setup, command) in [
        (tree, "rm -rf src"),
        (tree, "git clean -f src/*.bin"),
        (staged, "git reset --hard"),
        (stashes, "git stash clear"),
        ("git switch -qc topic; echo 1 > c; git add c; git commit -qm c; git switch -q main", "git branch -D topic"),
        ("echo 1 > c; git add c; git commit -qm c; echo 2 >> src/a.txt", "git reset --hard HEAD~1"),
        ("git init -q inner; echo 1 > inner/c; git -C inner add c; git -C inner commit -qm c", "rm -rf inner"),
    ] {
        let fixture = session(setup);
        let before = fixture.bash(STATE);
        fixture.agent_runs(command).is("ask").because("`tenter undo`");
        fixture.bash(purge);
        assert_ne!(fixture.bash(STATE), before, "{command}");
        assert_has(&fixture.run(&["undo", "--last"]).exits(0).stdout, &["Brought back "]);
        assert_eq!(fixture.bash(STATE), before, "{command}");
    }
}

#[test]
fn it_first_keeps_what_is_there_now() {
    let fixture = session("echo first > notes.txt");
    assert_has(&fixture.run(&["undo"]).exits(0).stdout, &["No copy is kept."]);
    fixture.run(&["undo", "--last"]).exits(2);
    fixture.agent_runs("echo second > notes.txt");
    let id = copies(&fixture)[0]["id"].as_str().unwrap().to_owned();
    assert_has(&fixture.run(&["undo"]).stdout, &[&id, "before `echo second > notes.txt`", "\n    notes.txt\n"]);

    assert_has(&fixture.run(&["undo", &id[..4].to_uppercase()]).exits(0).stdout, &["What was there is kept too"]);
    assert_eq!(fixture.text("notes.txt"), "first\n");
    assert_has(&fixture.run(&["undo", &id]).exits(0).stdout, &["nothing was changed"]);
    fixture.run(&["undo", "--last"]).exits(0);
    assert_eq!(fixture.text("notes.txt"), "second\n");
    assert_has(&fixture.run(&["undo", "zz"]).exits(2).stderr, &["no copy has the id"]);
}

#[test]
fn it_writes_through_no_link_that_has_taken_a_folders_place() {
    let fixture = session("mkdir notes ../elsewhere; echo idea > notes/idea.md");
    fixture.agent_runs("rm -r notes && ln -s ../elsewhere notes");
    assert_has(&fixture.run(&["undo", "--last"]).exits(2).stderr, &["through a link"]);
    assert!(files_under(&fixture.home.join("elsewhere")).is_empty());
}

#[test]
fn copies_are_the_persons_and_are_secret() {
    let fixture = session("echo A=1 > .env");
    fixture.run(&["check", "rm .env"]).exits(1);
    assert_eq!(copies(&fixture), Vec::<Value>::new(), "`check` changes nothing");
    fixture.shell("rm .env").is("ask");
    let [file] = &stored(&fixture, "data")[..] else { panic!("there should be one copy") };
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    for command in ["rm FILE", "rm -r ~/.local/state", ": > FILE", "cat FILE", "tenter undo --last", "tenter undo 1f"] {
        fixture.shell(&command.replace("FILE", &format!("'{}'", file.display()))).is("deny");
    }
    fixture.shell("grep -r A ~/.local/state/tenter/tenter-copies").is("deny");
    fixture.shell("tenter undo").is_silent();
}

#[test]
fn a_partial_copy_never_passes_for_whole() {
    let fixture = session("echo first > a.md; echo second > b.md");
    fixture.agent_runs("rm a.md b.md");
    let contents = stored(&fixture, "data").remove(0);
    for damaged in ["first\n", "first\nsecunt\n"] {
        fixture.write(&contents, damaged);
        assert_has(&fixture.run(&["undo", "--last"]).exits(2).stderr, &["is damaged"]);
        assert!(!fixture.path("a.md").exists());
    }
    // This is what a hook leaves that is killed before its last step.
    fs::remove_file(stored(&fixture, "json").remove(0)).unwrap();
    let partial = fixture.write(contents.with_file_name(".tmp1.partial"), "fir");
    assert_eq!(copies(&fixture), Vec::<Value>::new());
    fixture.agent_runs("echo third > c.md");
    fixture.shell("rm c.md").is_silent();
    assert!(!partial.exists() && !contents.exists() && copies(&fixture).len() == 1);
}

#[test]
fn what_cannot_be_kept_is_asked_about() {
    let fixture = session("");
    fixture.agent_runs("echo 1 > large.bin; truncate -s 201M large.bin; head -c 2000000 /dev/urandom > small.bin");
    fixture.shell("rm large.bin").is("ask").because("[careful.no-copy]").because("200 MB");

    // A limit on the size of files fails a write as a full disk does.
    let hook = fixture.command(&["hook"]);
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", "ulimit -f 1000; exec \"$0\" hook"]).arg(hook.get_program()).current_dir(&fixture.project);
    limited.env_clear().envs(hook.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(&mut limited, payload::shell("rm small.bin").to_string()).envelope().is("ask").because("[careful.no-copy]");
    assert!(copies(&fixture).is_empty() && stored(&fixture, "partial").is_empty());

    fixture.user_config("guests.careful.override.no-copy = 'pass'");
    fixture.shell("rm large.bin").is_silent();
}

#[test]
fn no_undo_is_promised_for_a_call_that_deletes_the_copies_too() {
    let fixture = session("echo idea > notes.md");
    let promise = "bring it back with `tenter undo`";
    fixture.shell("rm notes.md").is("ask").because(promise);
    for command in ["rm -rf ~", "find ~ -delete", "rm notes.md; cd; rm -r ."] {
        let run = fixture.run(&["check", command]);
        assert_has(&run.stdout, &["`notes.md`", "[careful.no-copy]", "deletes the folder in which tenter keeps"]);
        assert!(!run.stdout.contains(promise), "{run}");
    }
    fixture.shell("rm -rf ~").is("ask").because("It may lose more, since");
}

#[test]
fn a_copy_pushes_out_those_of_other_sessions_and_never_its_own() {
    let fixture = session("");
    fixture.agent_runs("echo 1 > a.md; echo 2 > b.md");
    fixture.agent_runs("rm a.md").is_silent();
    sparse(stored(&fixture, "data").remove(0), 1000);
    fixture.shell("rm b.md").is("ask").because("another copy of this session");
    fixture.hook(&payload::with(payload::shell("rm b.md"), json!({ "session_id": "another" }))).because("is kept");
    assert_eq!(Vec::from_iter(copies(&fixture).iter().map(|copy| copy["call"].clone())), ["rm b.md"]);
}

#[test]
fn a_copy_goes_after_thirty_days() {
    let fixture = session("echo 1 > a.md");
    fixture.shell("rm a.md");
    for (days, left) in [(29, 1), (31, 0)] {
        let date = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        File::options().write(true).open(stored(&fixture, "data").remove(0)).unwrap().set_modified(date).unwrap();
        fs::remove_file(fixture.stored("pruned")).unwrap();
        fixture.hook(&payload::event("SessionStart"));
        assert_eq!(copies(&fixture).len(), left);
    }
}
