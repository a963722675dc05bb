//! The `memory` guest, and the example of that name.

use std::fs;

use serde_json::{Value, json};

use crate::support::payload::{self, event, with};
use crate::support::{Fixture, assert_has};

/// Each note, and prompts that must bring it first.
const NOTES: [(&str, &[&str]); 8] = [
    ("Migrations are written with Alembic and never edited after a merge.", &["migrate the staging database"]),
    ("Payments go through Stripe; webhooks are retried for three days.", &["Why is the webhook retrying?"]),
    ("We deploy on Tuesdays, from the release branch.", &["When is the next deployment?", "DEPLOY IT"]),
    (
        "The crash in parseDueDate comes from error E1042.",
        &["the log of my nightly import job shows E1042", "due dates"],
    ),
    ("La clé du dépôt est gardée par Zoé.", &["ou est la cle du depot ?", "de\u{301}po\u{302}t"]),
    ("数据库每天凌晨三点备份。", &["我们的数据库是什么时候备份的？"]),
    ("請求書は毎月末に発行します。", &["請求書はいつ送りますか"]),
    ("Резервные копии хранятся неделю.", &["где резервная копия?"]),
];
const UNRELATED: [&str; 7] = [
    "ok, thanks!",
    "please fix the error in this file",
    "What is the capital of France?",
    "Write a poem about a bird on a branch in winter",
    "Rename the variable and make the button blue in three days",
    "今天天气怎么样？",
    "これは何ですか",
];

fn project(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config("[guests.memory]");
    for (path, text) in files {
        fixture.write(format!(".tenter/memory/{path}"), text);
    }
    fixture
}

fn recalled(fixture: &Fixture, prompt: &str) -> Vec<String> {
    let answer = fixture.hook(&payload::prompt(prompt));
    assert_eq!(answer.message(), "", "{}", answer.run);
    let notes = answer.context().split("Recalled from ").skip(1);
    notes.map(|note| note.split_once(":\n").unwrap().1.trim().to_owned()).collect()
}

fn subagent(kind: &str) -> Value {
    with(event("SubagentStart"), json!({ "agent_id": "a1", "agent_type": kind }))
}

fn filler(number: usize) -> String {
    let topics = ["cache", "queue", "worker", "log", "import", "job", "database", "button", "variable"];
    format!(
        "Ticket t{number} concerns the {} and the {} of team k{}.",
        topics[number % 9],
        topics[number % 7],
        number % 97
    )
}

#[test]
fn recall_finds_the_note_or_nothing_at_any_size_and_in_any_layout() {
    type Layout = fn(usize, &str) -> (String, String);
    let files: Layout = |number, note| (format!("notes/n{number}.md"), note.into());
    let items: Layout = |_, note| ("notes.md".into(), format!("- {note}\r\n"));
    let sections: Layout = |number, note| ("My Notes.MD".into(), format!("## n{number}\n\n{note}\n\n"));
    let records: Layout = |id, note| ("notes.jsonl".into(), format!("{}\n", json!({ "id": id, "text": note })));
    for (layout, fillers) in [(files, 0), (items, 0), (records, 100), (sections, 5000), (files, 5000)] {
        let fixture = project(&[]);
        let mut contents = std::collections::BTreeMap::<_, String>::new();
        for (number, note) in (0..fillers).map(filler).chain(NOTES.map(|(note, _)| note.into())).enumerate() {
            let (file, text) = layout(number, &note);
            contents.entry(file).or_insert("\u{FEFF}".into()).push_str(&text);
        }
        for (file, text) in contents {
            fixture.write(format!(".tenter/memory/{file}"), text);
        }
        // This is about ranking, however busy the machine is.
        fixture.user_config("[guests.memory]\nlimits.time-ms = 10000");
        fixture.project_config("");
        for (note, prompt) in NOTES.iter().flat_map(|(note, prompts)| prompts.iter().map(move |it| (note, it))) {
            let found = recalled(&fixture, prompt);
            assert!(found.first().is_some_and(|first| first.ends_with(note)), "{prompt}, {fillers}: {found:?}");
        }
        for prompt in UNRELATED {
            assert_eq!(recalled(&fixture, prompt), [""; 0], "{prompt}, {fillers}");
        }
    }
}

#[test]
fn a_note_keeps_its_heading_its_code_and_the_list_that_it_introduces() {
    let steps = "Do this:\n- tag\n- push\n\n```sh\n# publish\n- x\n```";
    let text = format!("# Ops\n## Releases\n{steps}\n## Tips\n- Redis is shared\n  with billing\n- Kafka is not\n");
    let fixture = project(&[("ops.md", &text), ("a.md", "---\ntitle: Sign-in\ntags: [oauth]\n---\nOne.\n\nTwo.")]);
    assert_eq!(recalled(&fixture, "publish"), [format!("Releases: {steps}")]);
    assert_eq!(recalled(&fixture, "billing"), ["Tips: - Redis is shared\n  with billing"]);
    assert_eq!(recalled(&fixture, "oauth"), ["Sign-in: One.\n\nTwo."]);
}

#[test]
fn recall_follows_every_change_to_the_files() {
    let fixture = project(&[("a.md", "Redis is shared.")]);
    assert_eq!(recalled(&fixture, "redis"), ["Redis is shared."]);
    let file = fixture.write(".tenter/memory/a.md", "Kafka is shared.");
    assert_eq!(recalled(&fixture, "redis"), [""; 0]);
    assert_eq!(recalled(&fixture, "kafka"), ["Kafka is shared."]);
    fs::remove_file(file).unwrap();
    assert_eq!(recalled(&fixture, "kafka"), [""; 0]);
}

#[test]
fn more_notes_than_one_step_takes_are_indexed_over_several_events() {
    let many = String::from_iter((0..40_000).map(|number| format!("- {}\n", filler(number))));
    let fixture = project(&[("a.md", &format!("- Redis is first\n{many}- Redis is last\n"))]);
    fixture.user_config("[guests.memory]\nlimits.time-ms = 10000");
    fixture.project_config("");
    let is_partial = || fixture.hook(&payload::prompt("redis")).tells_model("is first").context().contains("indexed");
    assert!(is_partial() && (0..5).any(|_| !is_partial()));
    assert_eq!(recalled(&fixture, "redis").len(), 2);
}

#[test]
fn a_start_gives_the_identity_and_latest_facts_and_names_malformed_files() {
    let facts = String::from_iter((1..=12).map(|number| format!("Fact {number}.\r\n")));
    let records = "{\"fact\": \"Redis is shared\"}\n{oops\n";
    let fixture =
        project(&[("IDENTITY.md", "Tu es Zoé."), ("facts.md", &facts), ("a.jsonl", records), ("b.md", "a\0")]);
    for payload in [event("SessionStart"), fixture.captured("claude/SessionStart-compact")] {
        let answer = fixture.hook(&payload);
        assert_has(
            answer.context(),
            &["Tu es Zoé.", "Fact 12.\nFact 11.", "Fact 3.", "a.jsonl`: line 2", "b.md` is not"],
        );
        assert!(!answer.context().contains("Fact 2."), "{}", answer.run);
    }
    assert_eq!(recalled(&fixture, "redis"), ["Redis is shared"]);
}

#[test]
fn pitfall_an_agent_type_has_a_plugin_prefix_and_is_not_a_safe_file_name() {
    let fixture =
        project(&[("shared.md", "All."), ("fixer.md", "Fix."), ("agents/Plan.md", "Plan."), ("x/a.md", "No.")]);
    fixture.hook(&subagent("plug:fixer")).tells_model("All.").tells_model("Fix.");
    fixture.hook(&subagent("plan")).tells_model("Plan.");
    for kind in ["quick-fixer", "x/a", "../memory/fixer", "*", ""] {
        assert_eq!(fixture.hook(&subagent(kind)).context(), "Shared memory, from .tenter/memory/shared.md:\nAll.");
    }
}

#[test]
fn pitfall_not_every_prompt_event_is_the_users() {
    let fixture = project(&[]);
    let notification = fixture.captured("claude/UserPromptSubmit-task-notification");
    let text = notification["prompt"].as_str().unwrap();
    fixture.write(".tenter/memory/a.md", text);
    fixture.hook(&notification).is_silent();
    assert!(!recalled(&fixture, &text.replace(['<', '>'], " ")).is_empty());
}

#[test]
fn the_folder_can_be_moved_and_bad_settings_are_named() {
    let fixture = project(&[]);
    fixture.hook(&event("SessionStart")).is_silent();
    fixture.write("my notes/a.md", "- Redis one\n- Redis two");
    fixture.project_config("[guests.memory]\nsettings = { dir = './my notes/', max-notes = 1 }");
    assert_eq!(recalled(&fixture, "redis"), ["- Redis two"]);
    for (setting, cause) in [("dir = '../a'", "setting `dir`"), ("max-facts = -1", "setting `max-facts`")] {
        fixture.project_config(&format!("[guests.memory]\nsettings.{setting}"));
        fixture.hook(&event("SessionStart")).tells_user(cause);
    }
}

#[test]
fn the_example_gives_an_identity_rules_and_recall() {
    let fixture = Fixture::of_example("memory");
    let start = fixture.hook(&event("SessionStart"));
    assert_has(
        start.context(),
        &["You maintain", "Lasting decisions", "Run the project's tests", "python -m unittest"],
    );
    fixture.hook(&payload::prompt("Why is this test flaky?")).tells_model("A retry").tells_model("Run the project's");
    assert_eq!(recalled(&fixture, "Add a discount to the total"), [""; 0]);
    fixture.hook(&payload::write("test_shop.py", "")).tells_model("Never weaken");
    fixture.hook(&payload::write("cart.py", "")).is_silent();
    fixture.hook(&subagent("team:fixer")).tells_model("Reproduce the fault").tells_model("could not check");
    fixture.shell("echo '- Prices are in cents.' >> .tenter/memory/facts.md").is_silent();
}

#[test]
fn a_file_in_another_encoding_is_named_and_never_garbled() {
    let fixture = project(&[]);
    fixture.write(".tenter/memory/identity.md", b"Tu es Zo\xE9.");
    let answer = fixture.hook(&event("SessionStart"));
    assert!(!answer.tells_model("identity.md` is not UTF-8 text").context().contains("Tu es"), "{}", answer.run);
}
