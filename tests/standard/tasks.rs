//! The `tasks` guest, in the project of the example `verified-tasks`.

use std::fs;

use serde_json::{Value, json};

use crate::support::payload::{self, by, event, with};
use crate::support::{Envelope, Fixture, assert_has};

const FILE: &str = ".tenter/tasks/session-1/1.json";
const OWNS_SRC: &str = r#"{"acceptance": ["test.sh passes"], "owned_paths": ["src"], "doc_targets": ["README.md"]}"#;

fn example() -> Fixture {
    Fixture::of_example("verified-tasks")
}

/// Has one task, with these terms.
fn working_on(terms: &str) -> Fixture {
    let fixture = example();
    fixture.trust();
    fixture.hook(&task("TaskCreated", "1")).is("pass");
    fixture.write(FILE, terms);
    fixture
}

fn task(name: &str, id: &str) -> Value {
    with(event(name), json!({ "task_id": id, "task_subject": "Greet \"Zoé\"" }))
}

fn verifier(payload: Value) -> Value {
    by("tenter:completion-verifier", payload)
}

fn last_words(text: &str) -> Value {
    with(event("SubagentStop"), json!({ "last_assistant_message": text }))
}

fn update(id: &str, status: &str, success: bool) -> Value {
    let call = payload::tool("TaskUpdate", json!({ "taskId": id, "status": status }));
    with(call, json!({ "hook_event_name": "PostToolUse", "tool_response": { "success": success } }))
}

/// The next event that can carry context to the model.
fn after_creation() -> Value {
    with(event("PostToolUse"), json!({ "tool_name": "TaskCreate", "tool_input": {} }))
}

fn verify(fixture: &Fixture, message: &str) {
    fixture.hook(&verifier(event("SubagentStart"))).tells_model("VERDICT <task id>: PASS");
    fixture.hook(&verifier(last_words(message))).is("pass");
}

fn complete(fixture: &Fixture) -> Envelope {
    fixture.hook(&task("TaskCompleted", "1"))
}

fn shown(fixture: &Fixture) -> String {
    fixture.run(&["run", "tasks"]).exits(0).stdout.clone()
}

#[test]
fn the_example_completes_a_task_only_once_it_is_verified() {
    let fixture = example();
    fixture.trust();
    fixture.hook(&task("TaskCreated", "1")).is("pass");
    fixture.hook(&after_creation()).tells_model(FILE);
    let blank: Value = serde_json::from_slice(&fs::read(fixture.path(FILE)).unwrap()).unwrap();
    let lists = json!({ "acceptance": [], "doc_targets": [], "owned_paths": [] });
    assert_eq!(blank, with(lists, json!({ "id": "1", "subject": "Greet \"Zoé\"" })));

    verify(&fixture, "VERDICT 1: PASS");
    complete(&fixture).is("block").because("no-acceptance");
    fixture.write(FILE, OWNS_SRC);
    verify(&fixture, "VERDICT 1: FAIL - no name is printed");
    complete(&fixture).is("block").because("no name is printed");
    assert_has(&shown(&fixture), &["Task 1: Greet", "no name is printed", "1 open, 0 completed"]);

    fixture.write("src/greet.sh", "echo \"Hello, $1\"\n");
    verify(&fixture, "VERDICT 1: PASS");
    complete(&fixture).is_silent();
    assert_has(&shown(&fixture), &["0 open, 1 completed"]);
    fixture.hook(&payload::write("elsewhere.txt", "")).is_silent();
}

#[test]
fn only_the_verifier_gives_a_verdict() {
    let fixture = working_on(r#"{"acceptance": "works", "verified": true, "judgement": "Passed"}"#);
    let claim = last_words("VERDICT 1: PASS");
    fixture.hook(&with(claim.clone(), json!({ "hook_event_name": "Stop" }))).because("not verified");
    for agent in ["general-purpose", "my-completion-verifier"] {
        fixture.hook(&by(agent, claim.clone())).is_silent();
    }
    complete(&fixture).is("block").because("unverified").because("`completion-verifier`");
}

#[test]
fn a_change_during_or_after_verification_voids_the_verdict() {
    let owning = |paths: Value| json!({ "acceptance": ["works"], "owned_paths": paths }).to_string();
    for (terms, path, content, decision) in [
        (OWNS_SRC.into(), "src/greet.sh", "changed", "block"),
        (OWNS_SRC.into(), "README.md", "changed", "block"),
        (OWNS_SRC.into(), FILE, &*OWNS_SRC.replace("passes", "exists"), "block"),
        (OWNS_SRC.into(), FILE, &*OWNS_SRC.replace("src", "lib"), "block"),
        (OWNS_SRC.into(), "other.txt", "changed", "pass"),
        (owning(json!(".\\src\\")), "src/deep/new.sh", "", "block"),
        (owning(json!(["."])), "other.txt", "", "block"),
        (owning(json!(["src/*.sh"])), "src/new.sh", "", "block"),
        (owning(json!(["app/[id]"])), "app/[id]/page.tsx", "", "block"),
        (owning(json!([])), "other.txt", "", "block"),
        (owning(json!([])), ".tenter/tasks/session-1/2.json", "{}", "pass"),
    ] {
        for is_during in [true, false] {
            let fixture = working_on(&terms);
            let mut steps: [&dyn Fn(); 2] =
                [&|| _ = fixture.write(path, content), &|| _ = fixture.hook(&verifier(last_words("VERDICT 1: PASS")))];
            steps.rotate_left(usize::from(!is_during));
            fixture.hook(&verifier(event("SubagentStart")));
            steps.iter().for_each(|step| step());
            let answer = complete(&fixture);
            let found = (answer.decision(), answer.reason().contains("stale-verdict"));
            assert_eq!(found, (decision, decision == "block"), "{terms}, {path}, during: {is_during}\n{}", answer.run);
        }
    }
}

#[test]
fn criteria_that_are_eased_and_put_back_void_the_verdict() {
    let fixture = working_on(OWNS_SRC);
    fixture.hook(&verifier(event("SubagentStart")));
    fixture.write(FILE, r#"{"acceptance": ["nothing"]}"#);
    fixture.write(FILE, format!("{OWNS_SRC}\n"));
    fixture.hook(&verifier(last_words("VERDICT 1: PASS")));
    complete(&fixture).is("block").because("during verification");
}

#[test]
fn the_verifier_runs_tests_and_changes_nothing() {
    let fixture = working_on(OWNS_SRC);
    let denied = ["echo a > src/a", "sed -i s/a/b/ test.sh", "cargo fmt", "git commit -am a", "git stash", "touch $A"];
    let unnamed = [
        "git apply a.diff",
        "git branch -D a",
        "npm install left-pad",
        "cargo add serde",
        "git tag v1",
        "git branch scratch",
        "git update-ref -d HEAD",
        "echo a > /dev/sda",
    ];
    let tools = [payload::write(FILE, "{}"), payload::tool("Agent", json!({ "prompt": "Fix it" }))];
    for call in denied.into_iter().chain(unnamed).map(payload::shell).chain(tools) {
        fixture.hook(&verifier(call)).is("deny").because("verifier-read-only");
    }
    for command in [
        "cargo test 2>/dev/null",
        "npm test > /tmp/log",
        "npm install",
        "git branch",
        "git diff",
        "git stash list",
        "git add -n .",
        "npm install --omit dev",
    ] {
        fixture.hook(&verifier(payload::shell(command))).is_silent();
    }
}

#[test]
fn writes_outside_the_owned_paths_are_asked_about() {
    let fixture = working_on(OWNS_SRC);
    fixture.hook(&payload::write("src-old/a", "")).is("ask").because("`src-old/a`");
    fixture.shell("echo > test.sh").is("ask").because("outside-owned-paths");
    // Emptying a file that exists is for `careful` to ask about.
    fixture.user_config("guests.careful.enabled = false");
    for path in ["src/a/b", "README.md", FILE, "/tmp/notes", "../.claude/plans/a.md"] {
        fixture.hook(&payload::write(path, "")).is_silent();
    }
    fixture.hook(&task("TaskCreated", "2"));
    fixture.shell("echo > test.sh").is("ask");
    fixture.hook(&update("2", "in_progress", true));
    fixture.shell("echo > test.sh").is("pass");
}

#[test]
fn a_deleted_task_is_forgotten_and_a_refused_completion_is_not() {
    let fixture = working_on(OWNS_SRC);
    verify(&fixture, "VERDICT 1: PASS");
    complete(&fixture).is("pass");
    fixture.hook(&update("1", "completed", false));
    assert_has(&shown(&fixture), &["1 open"]);
    fixture.hook(&update("1", "deleted", true));
    assert_has(&shown(&fixture), &["0 open, 0 completed"]);
}

#[test]
fn a_malformed_file_is_named_and_other_tasks_go_on() {
    let fixture = working_on("\u{FEFF}{\r\n\"acceptance\": [\"ça marche\"]}\r\n");
    fixture.hook(&task("TaskCreated", "2"));
    fixture.write(".tenter/tasks/session-1/2.json", "{\"acceptance\": [\"a\",]}");
    fixture.hook(&payload::write("a", "")).is("pass");
    verify(&fixture, "VERDICT 1: PASS\nVERDICT 2: PASS");
    fixture.hook(&task("TaskCompleted", "2")).is("block").because("2.json: trailing comma at line 1");
    complete(&fixture).is("pass");
}

#[test]
fn an_untrusted_project_has_the_agent_write_the_file() {
    let fixture = example();
    fixture.hook(&task("TaskCreated", "1")).is("pass");
    fixture.hook(&after_creation()).tells_model("tenter trust").tells_model(FILE);
    assert!(!fixture.path(FILE).exists());
    complete(&fixture).is("block").because("no-acceptance");
}

#[test]
fn settings_choose_the_folder_and_the_verifier_or_are_refused_by_name() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.tasks]\nsettings = { dir = './to do/', verifier = '(?<!quick-)judge$' }");
    fixture.hook(&task("TaskCreated", "1"));
    assert!(fixture.path("to do/session-1/1.json").exists());
    fixture.hook(&by("judge", payload::write("a", ""))).is("deny");
    fixture.hook(&by("quick-judge", payload::write("a", ""))).is("pass");
    for (key, value) in [("dir", "../out"), ("dir", "."), ("verifier", "("), ("folder", "a")] {
        fixture.user_config(&format!("[guests.tasks]\nsettings.{key} = '{value}'"));
        assert_has(&fixture.run(&["check", "touch a"]).stdout, &[&format!("`{key}`")]);
    }
}

#[test]
fn pitfall_ids_are_not_safe_file_names() {
    let fixture = working_on(OWNS_SRC);
    fixture.hook(&with(task("TaskCreated", "../../x"), json!({ "session_id": ".." }))).is("pass");
    assert!(fixture.path(".tenter/tasks/%2E%2E/%2E%2E%2F%2E%2E%2Fx.json").exists());
}

#[test]
fn pitfall_ids_start_again_in_each_session() {
    let fixture = working_on(OWNS_SRC);
    verify(&fixture, "VERDICT 1: PASS");
    fixture.write(".tenter/tasks/other/1.json", OWNS_SRC);
    fixture.hook(&with(task("TaskCompleted", "1"), json!({ "session_id": "other" }))).because("unverified");
    complete(&fixture).is("pass");
}

#[test]
fn pitfall_open_tasks_reach_subagents_and_survive_compaction() {
    let fixture = working_on(OWNS_SRC);
    let compacted = with(event("SessionStart"), json!({ "source": "compact" }));
    for payload in [by("plug:fixer", event("SubagentStart")), compacted.clone(), compacted] {
        fixture.hook(&payload).tells_model("Task 1: Greet").tells_model("test.sh passes");
    }
}

#[test]
fn pitfall_a_verifier_with_no_verdict_is_sent_back_but_not_for_ever() {
    let fixture = working_on(OWNS_SRC);
    for message in ["Looks good.", "VERDICT 7: PASS", "VERDICT 1: maybe"] {
        fixture.hook(&verifier(last_words(message))).is("block").because("VERDICT <task id>: PASS");
    }
    fixture.hook(&verifier(last_words("Looks good."))).is("pass");
    complete(&fixture).is("block").because("unverified");
}

#[test]
fn pitfall_an_agent_with_no_type_owes_and_gives_no_verdict() {
    let fixture = working_on(OWNS_SRC);
    for message in ["A summary.", "VERDICT 1: PASS"] {
        fixture.hook(&by("", last_words(message))).is("pass");
    }
    complete(&fixture).is("block").because("unverified");
}

fn wrote(path: &str) -> Value {
    with(payload::write(path, ""), json!({ "hook_event_name": "PostToolUse" }))
}

#[test]
fn a_stop_with_tasks_open_is_sent_back_once_for_each_stretch_of_work() {
    let fixture = working_on(OWNS_SRC);
    let stop = || fixture.hook(&event("Stop"));
    fixture.hook(&with(event("Stop"), json!({ "session_id": "other" }))).is_silent();
    fixture.hook(&by("fixer", event("SubagentStop"))).is_silent();
    stop().is("block").because("[tasks.open-tasks]").because("Task 1: Greet").because("not verified");
    stop().is("pass").tells_user("stops with tasks open");

    fixture.hook(&payload::prompt("What does greet.sh do?"));
    fixture.hook(&with(payload::shell("cat src/greet.sh > /tmp/a"), json!({ "hook_event_name": "PostToolUse" })));
    stop().is_silent();

    fixture.hook(&wrote("src/greet.sh"));
    stop().is("block");
    verify(&fixture, "VERDICT 1: PASS");
    stop().is("block").because("can be completed");
    complete(&fixture).is("pass");
    stop().is_silent();
}

#[test]
fn an_agent_that_works_and_never_finishes_may_stop_in_the_end() {
    let fixture = working_on(OWNS_SRC);
    for decision in ["block", "block", "block", "pass"] {
        fixture.hook(&wrote("src/greet.sh"));
        fixture.hook(&event("Stop")).is(decision);
    }
}

#[test]
fn the_person_passes_reopens_and_drops_a_task_and_each_is_logged() {
    let fixture = working_on("{}");
    let decide = |verb| _ = fixture.run(&["run", "tasks", verb, "1"]).exits(0);
    let told = || fixture.hook(&payload::prompt("Go on"));

    decide("pass");
    told().tells_model("The user has passed task 1");
    told().is_silent();
    fixture.hook(&update("1", "in_progress", true));
    fixture.hook(&verifier(last_words("VERDICT 1: FAIL - it is wrong")));
    complete(&fixture).is_silent();
    fixture.hook(&event("Stop")).is_silent();

    decide("reopen");
    fixture.hook(&wrote("src/a")).tells_model("The user has reopened task 1");
    complete(&fixture).is("block");
    fixture.hook(&event("Stop")).is("block");

    decide("drop");
    told().tells_model("The user has dropped task 1");
    complete(&fixture).is("block").because("[tasks.dropped]");
    fixture.hook(&event("Stop")).is_silent();
    assert_eq!(shown(&fixture), "0 open, 0 completed, 1 dropped.\n");

    let log = fixture.run(&["log", "--event", "command"]);
    assert_has(&log.stdout, &["run tasks pass 1", "run tasks reopen 1", "run tasks drop 1", "session-1/1 is dropped"]);
    for verb in ["pass", "reopen", "drop"] {
        fixture.shell(&format!("tenter run tasks {verb} 1")).is("deny").because("[tamper.command]");
    }
}

#[test]
fn reopening_a_task_voids_its_verdict() {
    let fixture = working_on(OWNS_SRC);
    verify(&fixture, "VERDICT 1: PASS");
    complete(&fixture).is("pass");
    fixture.run(&["run", "tasks", "reopen", "1"]).exits(0);
    complete(&fixture).is("block").because("unverified");
}

#[test]
fn an_id_that_is_unknown_or_that_two_sessions_share_changes_nothing() {
    let fixture = working_on(OWNS_SRC);
    fixture.hook(&with(task("TaskCreated", "1"), json!({ "session_id": "other" })));
    for (args, said) in
        [("pass 1", "other/1"), ("pass 2", "no task `2`"), ("pass", "`drop ID`"), ("end 1", "`drop ID`")]
    {
        let args = Vec::from_iter(["run", "tasks"].into_iter().chain(args.split(' ')));
        assert_has(&fixture.run(&args).exits(1).stdout, &[said]);
    }
    assert_has(&shown(&fixture), &["2 open"]);
    assert_has(&fixture.run(&["run", "tasks", "drop", "ot/1"]).exits(0).stdout, &["other/1"]);
    assert_has(&fixture.run(&["run", "tasks", "pass", "1"]).exits(0).stdout, &["session-1/1"]);
}

#[test]
fn the_verifier_is_told_to_check_the_tests_and_the_standing_rules() {
    let briefing = working_on(OWNS_SRC).hook(&verifier(event("SubagentStart")));
    briefing.tells_model("Run the tests").tells_model("standing rules");
}
