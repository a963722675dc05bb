//! What any guest can learn of git and of a loss.

use serde_json::{Value, json};

use super::session;
use crate::support::{Fixture, assert_has, payload, reporter};

/// The lines that a guest with this grant prints for these steps.
fn asked(fixture: &Fixture, grant: &str, steps: &[String]) -> Vec<String> {
    let events = "settings.events = ['prompt']";
    fixture.user_config(&reporter("asker", &steps.join(", "), &format!("{events}\n{grant}")));
    fixture.hook(&payload::prompt("Go on.")).context().lines().map(str::to_owned).collect()
}

fn steps(name: &str, arguments: &[&str]) -> Vec<String> {
    arguments.iter().map(|argument| format!("{{ {name} = '{argument}' }}")).collect()
}

#[test]
fn the_status_of_a_path() {
    let fixture = session(
        "echo c > c.txt; echo d > d.txt; git add -A; git commit -qm more; rm c.txt; ln -s .. up
         echo 1 >> src/a.txt; echo 2 >> src/b.txt; git add src/b.txt; echo 3 > 'é *.md'; mkdir data; echo 4 > data/x",
    );
    let paths = ["d.txt", "src/a.txt", "src/b.txt", "c.txt", "é *.md", "data/x", "none", "src", "../x", "up/project2"];
    let statuses = asked(&fixture, "", &steps("git-status", &paths));
    assert_eq!(statuses[..8], ["clean", "modified", "staged", "deleted", "untracked", "ignored", "absent", "modified"]);
    statuses[8..10].iter().for_each(|refusal| assert_has(refusal, &["outside the project"]));
}

#[test]
fn gits_versions_of_a_file_stay_within_the_grant() {
    let fixture =
        session("echo A=1 > src/.env; git add -f src; git commit -qm env; echo staged > src/a.txt; git add src");
    let paths = ["src/a.txt", "src/none", ".gitignore", "src/.env", "src/../.gitignore"];
    let all = [steps("git-head", &paths), steps("git-index", &paths[..1])].concat();
    let mut lines = asked(&fixture, "grant.read = ['src/**']", &all);
    let refused = "error: not-granted";
    lines.retain(|line| !line.is_empty());
    assert_eq!(lines, ["a", "error: not-found", refused, refused, refused, "staged"]);
}

#[test]
fn refs_and_the_sessions_changes() {
    let fixture = session(
        "git remote add origin .; git fetch -q origin; git branch -qu origin/main; git branch merged
         git switch -qc topic; git commit -qm 1 --allow-empty; git switch -q main; echo older > src/older.txt",
    );
    fixture.agent_runs(
        "echo 1 > src/c.txt; git add src/c.txt; git commit -qm c; echo 2 > src/d.txt; rm src/b.txt; echo 3 > e",
    );
    let mut all = steps("unique-commits", &["topic", "merged", "--all"]);
    all.extend(["'upstream'".to_owned(), "'session-changes'".to_owned()]);
    let lines = asked(&fixture, "grant.read = ['src/**']", &all);
    assert_eq!(lines[..2], ["1", "0"]);
    assert_has(&lines[2], &["names no branch or tag"]);
    assert_eq!(lines[3..], ["origin/main", r#"["src/b.txt","src/c.txt","src/d.txt"]"#]);
}

#[test]
fn check_shows_the_loss() {
    let fixture = session("echo 1 >> src/a.txt");
    let command = "git checkout src; rm -r \"$OTHER\"";
    assert_has(&fixture.run(&["check", command]).stdout, &["loses     src/a.txt  (edits)", "known only when"]);
    let loss: Value = fixture.run(&["check", "--json", command]).json()["loss"].take();
    let part = json!({
        "kind": "edits", "name": "src/a.txt", "path": fixture.path("src/a.txt"), "count": 1, "older": true,
        "overwritten": true, "command": 0,
    });
    assert_eq!(loss["parts"], json!([part]));
    assert_eq!(loss["outlooks"][0], json!({ "command": 0, "doubt": null }));
}
