//! Which work is the session's own.

use serde_json::json;

use super::{project, session};
use crate::support::payload;

const EDIT: &str = "echo 'work of the person' >> src/a.txt";

#[test]
fn its_own_work_goes_unasked_and_is_kept() {
    for (made, destroyed) in [
        ("mkdir scratch; echo mine > scratch/a", "rm -rf scratch"),
        ("echo mine >> src/b.txt", "git checkout src/b.txt"),
        ("echo mine > out.txt", "echo other > out.txt"),
        ("echo mine >> src/b.txt; git stash push -q src/b.txt", "git stash drop"),
        ("git switch -qc own; echo mine > b; git add b; git commit -qm own; git switch -q main", "git branch -D own"),
        ("git worktree add -q ../own; echo mine > ../own/src/a.txt", "git worktree remove --force ../own"),
        ("git init -q own; echo mine > own/a; git -C own add a; git -C own commit -qm own", "rm -rf own"),
    ] {
        let fixture = session(EDIT);
        fixture.agent_runs(made);
        fixture.agent_runs(destroyed).is_silent();
        assert_eq!(fixture.run(&["undo", "--json"]).json()[0]["call"], destroyed);
    }
}

#[test]
fn older_work_stays_older_under_any_name() {
    let commit = format!("{EDIT}; git commit -qam older");
    for (setup, done, destroyed) in [
        (EDIT, "echo mine >> src/a.txt", "git checkout src/a.txt"),
        (EDIT, "mv src/a.txt b.txt; sed -i.tmp s/a/A/ b.txt", "rm b.txt"),
        (EDIT, "cat src/a.txt > b.txt; git show HEAD:src/a.txt > src/a.txt", "rm b.txt"),
        (EDIT, "git stash -q", "git stash drop"),
        (EDIT, "git switch -qc own; git commit -qam own; git switch -q main", "git branch -D own"),
        (&format!("{EDIT}; git stash -q"), "git stash pop -q; echo mine >> src/a.txt", "git restore ."),
        (&commit, "git reset -q HEAD~1; echo mine >> src/a.txt", "git reset --hard"),
    ] {
        let fixture = session(setup);
        fixture.agent_runs(done);
        fixture.shell(destroyed).is("ask").because("would lose");
    }
}

#[test]
fn what_the_person_writes_meanwhile_is_not_the_sessions() {
    let fixture = session("");
    fixture.agent_runs("echo mine >> src/b.txt");
    fixture.person_runs(EDIT);
    fixture.agent_runs("echo mine >> src/a.txt");
    let answer = fixture.agent_runs("git reset --hard");
    answer.is("ask").because("1 file with uncommitted edits: `src/a.txt`.");
}

#[test]
fn what_the_person_writes_after_declining_a_call_is_not_the_sessions() {
    for (next, decision) in [("UserPromptSubmit", "ask"), ("SessionEnd", "ask"), ("Stop", "pass")] {
        let fixture = session("");
        fixture.agent_runs("echo mine >> src/b.txt");
        fixture.shell("git push --force").is("ask");
        fixture.person_runs(EDIT);
        // After a stop, the agent has worked until then, and the call may have run without a report.
        fixture.hook(&payload::event(next));
        assert_eq!(fixture.shell("git checkout src/a.txt").decision(), decision, "{next}");
        fixture.shell("git checkout src/b.txt").is_silent();
    }
}

#[test]
fn a_resumed_session_keeps_its_own_and_another_has_none() {
    let fixture = session("echo older > older.txt");
    fixture.agent_runs("echo mine > mine.txt");
    fixture.hook(&payload::event("SessionEnd"));
    fixture.person_runs("echo later > later.txt");
    fixture.hook(&payload::with(payload::event("SessionStart"), json!({ "source": "resume" })));
    fixture.agent_runs("touch older.txt later.txt");
    fixture.hook(&payload::with(payload::shell("rm mine.txt"), json!({ "session_id": "another" }))).is("ask");
    fixture.shell("rm older.txt").is("ask");
    fixture.shell("rm later.txt").is("ask");
    fixture.shell("rm mine.txt").is_silent();
}

#[test]
fn any_event_can_be_the_first() {
    let fixture = project(&format!("{EDIT}; echo 'sleep 0.02; echo mine | tee -a src/a.txt own' > script.sh"));
    fixture.agent_runs("sh script.sh");
    assert_eq!(fixture.text("own"), "mine\n");
    fixture.shell("git checkout src").is("ask");
    fixture.shell("rm own").is_silent();
}

#[test]
fn with_a_damaged_record_all_is_older() {
    let fixture = session("");
    fixture.agent_runs("echo mine > mine.txt");
    for file in crate::support::files_under(&fixture.stored("sessions")) {
        fixture.write(file, "damaged");
    }
    fixture.shell("rm mine.txt").is("ask").because("`mine.txt`");
}
