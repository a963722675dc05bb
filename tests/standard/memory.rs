//! The `memory` guest, and the example of that name.

use std::fs;

use serde_json::{Value, json};

use crate::support::payload::{self, event, with};
use crate::support::{Fixture, assert_has, files_under};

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
    fixture.trust();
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
            &["Tu es Zoé.", "Fact 12.\n\nFact 11.", "Fact 3.", "a.jsonl`: line 2", "b.md` is not"],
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
    fixture.trust();
    assert_eq!(recalled(&fixture, "redis"), ["- Redis two"]);
    for (setting, cause) in [("dir = '../a'", "setting `dir`"), ("max-facts = -1", "setting `max-facts`")] {
        fixture.project_config(&format!("[guests.memory]\nsettings.{setting}"));
        fixture.hook(&event("SessionStart")).tells_user(cause);
    }
}

#[test]
fn the_example_gives_an_identity_rules_and_recall() {
    let fixture = Fixture::of_example("memory");
    fixture.trust();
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

fn memory(fixture: &Fixture, args: &[&str]) -> String {
    fixture.run(&[&["run", "memory"], args].concat()).exits(0).stdout.clone()
}

#[test]
fn an_added_fact_is_a_plain_file_that_starts_a_session_and_is_recalled() {
    let fixture = project(&[("facts.md", "- Redis is shared.")]);
    fixture.write(".gitignore", ".tenter/memory/\n");
    memory(&fixture, &["add", "Refunds", "are rounded\r\n# down,", "--always"]);
    memory(&fixture, &["add", "La clé est chez Zoé."]);
    assert_has(&memory(&fixture, &["add", "La clé  est chez Zoé."]), &["already in .tenter/memory/facts/2"]);
    let mut files = files_under(&fixture.path(".tenter/memory/facts"));
    files.sort();
    let texts = Vec::from_iter(files.iter().map(|file| fixture.text(file)));
    assert_eq!(texts, ["- Refunds are rounded # down, --always\n", "- La clé est chez Zoé.\n"]);

    fixture.hook(&event("SessionStart")).tells_model("Redis is shared.").tells_model("Zoé.\n\n- Refunds");
    assert_eq!(recalled(&fixture, "How is a refund rounded?"), ["- Refunds are rounded # down, --always"]);
    assert_has(&memory(&fixture, &["search", &files[0].file_name().unwrap().to_string_lossy()]), &["No note"]);
    fixture.write(&files[0], "\u{FEFF}Refunds are rounded up.\r\n");
    assert_eq!(recalled(&fixture, "How is a refund rounded?"), ["Refunds are rounded up."]);
}

#[test]
fn a_search_shows_each_note_with_one_of_the_words_best_first() {
    let many = String::from_iter((0..30).map(|number| format!("- Queue {number}\n")));
    let fixture =
        project(&[("a.md", "- Redis and Kafka\n- Only Kafka\n- Fix nothing"), ("b.md", &many), ("c.md", "\0")]);
    let found = memory(&fixture, &["search", "KAFKA", "redis"]);
    assert_has(
        &found,
        &[".tenter/memory/a.md:\n- Redis and Kafka\n\n.tenter/memory/a.md:\n- Only Kafka\n", "c.md` is not"],
    );
    assert!(!found.contains("nothing"), "{found}");
    assert_has(&memory(&fixture, &["search", "fix"]), &["Fix nothing"]);
    assert_has(&memory(&fixture, &["search", "queues"]), &["best 20 of 30"]);
    assert_has(&memory(&fixture, &["search", "zebra"]), &["No note in .tenter/memory matches."]);
}

#[test]
fn a_fact_that_cannot_be_added_is_refused_with_the_cause() {
    let fixture = project(&[]);
    let refusal = |args: &[&str]| fixture.run(&[&["run", "memory"], args].concat()).exits(1).to_string();
    for args in [&[][..], &["add"], &["add", " "], &["add", "--help"], &["search"], &["forget", "a"]] {
        assert_has(&refusal(args), &["`add TEXT…`"]);
    }
    assert_has(&refusal(&["add", &"long ".repeat(400)]), &["up to 1500 bytes"]);
    let in_the_way = fixture.write(".tenter/memory/facts", "");
    assert_has(&refusal(&["add", "a"]), &["cannot create"]);
    fs::remove_file(in_the_way).unwrap();
    fixture.run(&["trust", "--revoke"]).exits(0);
    assert_has(&refusal(&["add", "a"]), &["tenter trust"]);
    assert!(!fixture.path(".tenter/memory/facts").exists());
}

#[test]
fn the_agent_may_add_and_search() {
    let fixture = project(&[]);
    fixture.shell("tenter run memory add 'Never run tenter trust here'").is_silent();
    fixture.shell("tenter run memory search refunds | head").is_silent();
    fixture.shell("XDG_CONFIG_HOME=x tenter run memory add a").is("deny");
}

#[test]
fn the_users_identity_is_given_in_every_project_and_two_layers_say_nothing_twice() {
    let user = "[guests.memory]\nsettings = { identity = 'You work for Zoé.', max-facts = 1, max-notes = 1 }";
    let bare = Fixture::new();
    bare.user_config(user);
    bare.hook(&event("SessionStart")).tells_model("You work for Zoé.");

    for (table, is_trusted, folder) in
        [("", true, ".tenter/memory"), ("", false, ".tenter/memory"), ("settings.dir = 'notes'", true, "notes")]
    {
        let fixture = Fixture::new();
        fixture.user_config(user);
        fixture.project_config(&format!("[guests.memory]\n{table}"));
        if is_trusted {
            fixture.trust();
        }
        for (file, text) in
            [("identity.md", "You run the shop."), ("facts.md", "Old one.\nNew one."), ("shared.md", "All.")]
        {
            fixture.write(format!("{folder}/{file}"), text);
        }
        let added = memory(&fixture, &["add", "Redis is shared."]);
        assert!(added.starts_with(&format!("Added {folder}/facts/")) && added.lines().count() == 1, "{added}");
        let once = |said: &str, parts: &[&str]| assert!(parts.iter().all(|it| said.matches(it).count() == 1), "{said}");
        let start = fixture.hook(&event("SessionStart"));
        once(start.context(), &["for Zoé", "the shop", "Old one", "New one", "Redis", "facts.md"]);
        once(fixture.hook(&payload::prompt("redis")).context(), &["Redis"]);
        once(fixture.hook(&subagent("fixer")).context(), &["All."]);
        once(&memory(&fixture, &["search", "redis"]), &["Redis"]);
    }
}
