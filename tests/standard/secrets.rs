//! The guard `secrets`, in a project with real files. The commands are never run.

use serde_json::json;
use tenter_secrets::examples::fill;

use crate::support::{Fixture, payload};

pub fn token() -> String {
    fill("ghp_{alphanumeric:36}", 7).0
}

fn with_secrets() -> Fixture {
    let fixture = Fixture::new();
    fixture.write(".env", "PORT=80\nMAIL_TOKEN=not-a-real-value\nMAP_KEY=1\nNPM_TOKEN=\n");
    fixture.write("api/.env.local", "\u{feff}export DB_PASSWORD=1\r\n");
    fixture.write("config.js", format!("export const token = '{}';\n", token()));
    fixture.write(fixture.home.join(".zshrc"), format!("alias l=ls\nexport GH_TOKEN={}\n", token()));
    fixture
}

#[test]
fn each_command_is_denied_by_its_rule_or_passes() {
    let (fixture, mut expected, mut wrong) = (with_secrets(), "", Vec::new());
    for line in include_str!("secrets.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(rule) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            expected = rule;
            continue;
        }
        let answer = fixture.run(&["check", "--json", "--wake-all", &line.replace('⏎', "\n")]).json();
        let report = answer["guests"].as_array().unwrap().iter().find(|it| it["name"] == "secrets").unwrap();
        let is_right = match expected {
            "pass" => report["verdict"] == "pass",
            rule => report["rules"] == json!([rule]) && report["verdict"] == "deny" && report["interested"] == true,
        };
        if !is_right || !report["error"].is_null() {
            wrong.push(format!("{line}: {} {} {}", report["rules"], report["interested"], report["error"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn ordinary_calls_do_not_wake_it() {
    let fixture = with_secrets();
    fixture.write("README.md", "Set GH_TOKEN.\n");
    for command in
        ["cat README.md", "git add README.md", "echo $HOME", "export A=1 && make", "gh pr view", "grep -r foo ."]
    {
        let answer = fixture.run(&["check", "--json", command]).json();
        let report = answer["guests"].as_array().unwrap().iter().find(|it| it["name"] == "secrets").unwrap();
        assert_eq!(report["woken"], false, "{command}");
    }
}

#[test]
fn a_long_call_is_judged_by_a_rule_and_not_by_the_time_limit() {
    let fixture = Fixture::new();
    fixture.shell(&"source .env; cat .env | wc -l\n".repeat(1000)).is_silent();
    fixture.shell(&"T=$(gh auth token)\n".repeat(200)).is_silent();
    fixture.shell(&"T=$(gh auth token)\n".repeat(1000)).is("deny").because("[secrets.print-token]");
}

#[test]
fn a_file_that_holds_a_token_is_refused_to_every_tool_unless_it_is_allowed() {
    let fixture = with_secrets();
    let search = |pattern: &str| {
        payload::tool("Grep", json!({ "pattern": pattern, "path": "config.js", "output_mode": "content" }))
    };
    for call in [
        payload::read("config.js"),
        search("token"),
        payload::tool("mcp__fs__read_text_file", json!({ "path": "config.js" })),
    ] {
        let answer = fixture.hook(&call);
        answer.is("deny").because("a GitHub token").because("tenter inspect --masked");
        assert!(!answer.json.to_string().contains(&token()));
    }
    fixture.hook(&search("function")).is_silent();
    fixture.user_config("guests.secrets.settings.allow = ['config.js', '.env']");
    fixture.hook(&payload::read("config.js")).is_silent();
    fixture.shell("git add config.js; grep -r MAIL_TOKEN .").is_silent();
}

#[test]
fn staging_a_folder_is_refused_if_its_env_file_would_go_along() {
    let fixture = Fixture::with_git();
    fixture.write(".env", "KEY=1\n");
    fixture.write("api/main.rs", "");
    for command in ["git add -A", "git add . && git commit -m all", "cd api && git add --all"] {
        fixture.shell(command).is("deny").because("[secrets.stage-secret] This would also stage `.env`");
    }
    for command in [
        "git add -u .",
        "git add -A api",
        "cd api && git add .",
        "git add . ':!.env'",
        "echo .env >> .gitignore; git add .",
    ] {
        fixture.shell(command).is_silent();
    }
    fixture.write(".gitignore", ".env\n");
    fixture.shell("git add -A").is_silent();
    fixture.shell("git add -f .").is("deny");
}

#[test]
fn a_diff_of_a_secret_file_is_refused_only_if_it_could_show_something() {
    let fixture = Fixture::with_git();
    fixture.write(".env", "KEY=1\n");
    fixture.shell("git diff .env").is_silent();
    fixture.shell("git diff --no-index /dev/null .env").is("deny");
    fixture.bash("git add .env; git commit -qm keys");
    fixture.shell("git diff .env").is_silent();
    for command in ["git diff HEAD~ .env", "git diff HEAD~ -- .env", "echo A=1 >> .env; git diff .env"] {
        fixture.shell(command).is("deny").because("[secrets.env-file]");
    }
    fixture.write(".env", "KEY=2\n");
    fixture.shell("git diff .env").is("deny").because("[secrets.env-file]");
}

#[test]
fn a_prompt_with_a_token_is_stopped_until_the_person_says_that_it_is_meant() {
    let fixture = Fixture::new();
    let text = format!("Deploy it.\nUse {} for that.", token());
    let answer = fixture.hook(&payload::prompt(&text));
    answer.is("block").because("Line 2 of your prompt").because("a GitHub token").because("allow-secret");
    assert!(!answer.json.to_string().contains(&token()));

    fixture.hook(&payload::prompt(&format!("{text} allow-secret"))).is("pass").tells_model("Do not repeat it");
    fixture.hook(&payload::prompt(&format!("A token looks like ghp_{}.", "x".repeat(36)))).is_silent();
    assert!(!std::fs::read_to_string(fixture.log_file()).unwrap().contains(&token()));
}

#[test]
fn a_prompt_goes_through_if_the_guard_fails() {
    let fixture = Fixture::new();
    // The prompt does not fit in this much memory.
    fixture.user_config("guests.secrets.limits.memory-mb = 2");
    let prompt = payload::prompt(&format!("{} {}", token(), "word ".repeat(600_000)));
    fixture.hook(&prompt).is("pass").tells_user("this guest failed");
}
