//! What the corpus cannot say: rule names, settings and unusual places.

use tenter_sdk::prelude::*;
use tenter_sdk::testing::{self, FakeEvent, FakeProject, FakeTouch};

use crate::{Settings, check, manifest};

fn verdicts(event: FakeEvent) -> Vec<Verdict> {
    check(&event.build(), &FakeProject::new().build(), &testing::settings(json!({})).unwrap()).unwrap()
}

fn asks_before_deleting(path: &str, root: &str, home: &str, disposable: &[&str]) -> bool {
    let project = FakeProject::new().root(root).place("home", &[home]).place("temp", &["/tmp"]).build();
    let event = FakeEvent::shell("rm").touch(FakeTouch::delete(path).recursive().in_root(root)).build();
    !check(&event, &project, &testing::settings(json!({ "disposable": disposable })).unwrap()).unwrap().is_empty()
}

#[test]
fn each_thing_found_has_its_own_rule() {
    for (line, expected) in [
        ("git push -f", "force-push"),
        ("git push -f origin :b", "force-push remote-delete"),
        ("git stash drop && git reset --hard && git reset --hard", "stash-drop hard-reset"),
        ("git restore . && git clean -f && git branch -D a", "discard-changes git-clean branch-delete"),
        ("git gc --prune=now", "history-purge"),
        ("psql -c 'DROP TABLE a' -c 'TRUNCATE b' && dropdb c", "sql-drop sql-all-rows database-wipe"),
        ("mkfs.ext4 /dev/sda1 && crontab -r", "disk-wipe crontab-remove"),
        ("kubectl delete ns a && docker volume rm b", "cluster-delete container-data"),
        ("tofu destroy && gh repo delete && rsync --delete a b", "infra-destroy cloud-delete sync-delete"),
    ] {
        let rules = Vec::from_iter(verdicts(FakeEvent::shell(line)).into_iter().map(|verdict| verdict.rule));
        assert_eq!(rules.join(" "), expected, "{line}");
    }
}

#[test]
fn reasons_leave_out_passwords() {
    for line in [
        "git push -f https://me:hunter2@example.com/a.git",
        "curl -X DELETE https://me:hunter2@example.com:9200/orders",
        "redis-cli -a hunter2 flushall",
        "kubectl --token hunter2 delete ns a",
        "mysql -phunter2 -e 'DROP TABLE a'",
    ] {
        let [verdict] = &verdicts(FakeEvent::shell(line))[..] else { panic!("{line}") };
        assert!(!verdict.message.contains("hunter2"), "{}", verdict.message);
    }
}

#[test]
fn a_project_or_home_is_precious_wherever_it_lives() {
    for (path, root, home, asks) in [
        ("/tmp/a/project/src", "/tmp/a/project", "/home/dev", true),
        ("/tmp/a", "/tmp/a/project", "/home/dev", true),
        ("/tmp/*", "/tmp/a/project", "/home/dev", true),
        ("/tmp/home/notes", "/srv/project", "/tmp/home", true),
        ("/tmp/a/project/dist", "/tmp/a/project", "/home/dev", false),
        ("/tmp/a/project-copy", "/tmp/a/project", "/home/dev", false),
        ("/tmp/*", "/srv/project", "/home/dev", false),
        ("/tmp/scratch", "/tmp", "/home/dev", false),
        ("/tmp/scratch", "/", "/home/dev", false),
        ("/srv/build/project/src", "/srv/build/project", "/home/dev", true),
        ("/srv/build/other", "/srv/build/project", "/home/dev", true),
        ("/srv/build", "/srv/build/project", "/home/dev", true),
    ] {
        assert_eq!(asks_before_deleting(path, root, home, &[]), asks, "{path} with the project at {root}");
    }
}

#[test]
fn the_setting_adds_names_and_globs() {
    for (entry, path, asks) in [
        ("generated", "/p/project/a/generated/b", false),
        ("generated/", "/p/project/generated", false),
        ("gen-*", "/p/project/gen-ts", false),
        ("data/*/raw", "/p/project/data/a/raw", false),
        ("/scratch", "/scratch/a", false),
        ("generated", "/p/project/generated-by-hand", true),
        ("data/*/raw", "/p/project/data", true),
        ("project", "/p/project/src", true),
    ] {
        assert_eq!(asks_before_deleting(path, "/p/project", "/home/dev", &[entry]), asks, "{entry} for {path}");
    }
    for entry in ["", "/", "a["] {
        let settings: Settings = testing::settings(json!({ "disposable": entry })).unwrap();
        assert!(manifest(&settings).is_err_and(|error| error.to_string().contains("disposable")), "{entry}");
    }
}

#[test]
fn nothing_inside_an_sql_string_or_comment_counts() {
    let pieces =
        ["DROP TABLE a", ";", "é", "$$", "$", "\\", "--", "\"", "`", "(", ")", " ", "DELETE FROM b", "GO", "."];
    let mut seed = 1_u32;
    let mut piece = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        pieces[(seed >> 16) as usize % pieces.len()]
    };
    for _ in 0..2000 {
        let noise = String::from_iter((0..6).map(|_| piece()));
        let run = |sql: String| {
            let mut psql = testing::command("psql");
            psql.stdin = Some(sql);
            verdicts(FakeEvent::new("pre-tool").command(psql))
        };
        assert_eq!(run(format!("SELECT '{noise}' /* {noise} */ -- {noise}")), [], "{noise}");
        let found = run(format!("SELECT '{noise}'; TRUNCATE c; {noise}"));
        assert!(found.iter().any(|verdict| verdict.rule == "sql-all-rows"), "{noise}");
    }
}
