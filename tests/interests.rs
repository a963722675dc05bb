//! A guest that is not woken must be one that would have let the call pass. The commands are never run.

use serde_json::{Value, json};

use crate::corpus::{self, HOME, PROJECT};
use crate::support::{Fixture, Run, at_once, guard, payload};

/// A boundary for `freeze`, and one rule of `policy` for each kind of condition.
const CONFIGURATION: &str = r#"
[guests.freeze]
settings.boundary = ["src/api"]

[guests.secrets]
settings.paths = ["*.tfvars", "~/.config/acme"]

[guests.policy]
settings.rules = [
    { command = "git push --force" },
    { command = ["rm -rf", "sudo", "uv run pytest -x", "aws ... delete-*", "git checkout -- *"] },
    { program = ["kubectl", "helm"], subcommand = ["delete", "!get"], args = "prod*" },
    { program = "ship", flags = "--prod", same-flags = [["-p", "--prod"]] },
    { program = "curl", args-regex = "^http:" },
    { program = "psql", text = "DROP" },
    { command = "make", env = "STAGE=prod" },
    { effect = ["download", "!write"] },
    { path = ["*.lock", "docs", "~/notes", "/etc/*"] },
    { path = "*.md", access = "read" },
]
"#;

const WRAPPERS: &[&str] = &["", "", "", "sudo ", "rtk ", "ssh prod ", "xargs ", "uv run ", "STAGE=prod ", "cd .. && "];
const PROGRAMS: &[&str] = &[
    "git push",
    "git reset",
    "git checkout",
    "git clean",
    "git",
    "rm",
    "/bin/RM",
    "cp",
    "mv",
    "cat",
    "grep",
    "sed",
    "find",
    "rsync",
    "chmod",
    "tar",
    "tee",
    "dd",
    "ln",
    "curl",
    "kubectl delete",
    "aws ec2",
    "docker",
    "psql",
    "make",
    "pytest",
    "ship",
    "tenter",
    "claude",
    "codex",
    "python3",
    "source",
    "echo",
];
const WORDS: &[&str] = &[
    "-f",
    "-rf",
    "-R",
    "-i",
    "-p",
    "-vp",
    "-x",
    "-c",
    "--",
    "--force",
    "--har",
    "--delete",
    "-delete",
    "--bare",
    "--dry-run",
    "+main",
    "prod-1",
    "delete-vpc",
    "trust",
    "prune",
    ".",
    "..",
    "~",
    "/",
    "*",
    ".*",
    "src",
    "src/api/a",
    "docs",
    "a.lock",
    "a.md",
    "a.tfvars",
    ".env",
    ".ENV",
    ".env*",
    ".git/HEAD",
    ".tenter",
    ".claude/settings.json",
    "~/.ssh/id_rsa",
    "~/.config",
    "~/notes/a",
    "/etc/hosts",
    "of=/dev/sda",
    "\"$DIR\"",
    "$DIR/.env",
    "'DROP TABLE a'",
    "http://example.com",
    "> a.lock",
    "< .env",
    "> .tenter/config.toml",
    "| sh",
];

fn random_command(random: &mut fastrand::Rng) -> String {
    let mut command = format!("{}{}", random.choice(WRAPPERS).unwrap(), random.choice(PROGRAMS).unwrap());
    for _ in 0..random.usize(1..4) {
        command = format!("{command} {}", random.choice(WORDS).unwrap());
    }
    command
}

/// Wakes every guest, and requires that those whose interests did not match had nothing to say.
fn assert_sleepers_pass(commands: &[String]) {
    let fixture = Fixture::new();
    fixture.user_config(CONFIGURATION);
    let reports_for = |command: &String| {
        let call = payload::with(payload::shell(command), json!({ "cwd": PROJECT }));
        let mut check = fixture.command(&["check", "--json", "--wake-all", "--payload", "-"]);
        let mut answer = Run::of(check.env("HOME", HOME), call.to_string()).json();
        answer["guests"].as_array_mut().unwrap().drain(..).map(|report| (command.clone(), report)).collect::<Vec<_>>()
    };
    let halves = commands.chunks(commands.len().div_ceil(2));
    let reports = at_once(halves, |half| half.iter().flat_map(reports_for).collect::<Vec<_>>()).concat();
    assert!(reports.iter().all(|(_, report)| report["woken"] == true));

    let has_spoken = |report: &Value| report["verdict"] != "pass" || !report["error"].is_null();
    let sleepers = Vec::from_iter(reports.iter().filter(|(_, report)| report["interested"] == false));
    let missed = Vec::from_iter(sleepers.iter().filter(|(_, report)| has_spoken(report)));
    assert!(missed.is_empty(), "{missed:#?}");
    // The comparison means something only if each guest both sleeps and speaks.
    for name in ["careful", "secrets", "tamper", "freeze", "policy"] {
        assert!(sleepers.iter().any(|(_, report)| report["name"] == name), "{name} never slept");
        assert!(reports.iter().any(|(_, report)| report["name"] == name && has_spoken(report)), "{name} never spoke");
    }
}

#[test]
fn over_the_corpus() {
    let command = |case: Value| case["command"].as_str().unwrap().to_owned();
    assert_sleepers_pass(&Vec::from_iter(corpus::labelled().into_iter().map(command)));
}

/// `TENTER_RANDOM_COMMANDS=20000` makes it a longer search.
#[test]
fn over_seeded_random_commands() {
    let count = std::env::var("TENTER_RANDOM_COMMANDS").map_or(400, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(12);
    assert_sleepers_pass(&Vec::from_iter((0..count).map(|_| random_command(&mut random))));
}

#[test]
fn a_call_that_wakes_no_guest_compiles_nothing_and_is_logged() {
    let fixture = Fixture::with_own_cache();
    fixture.shell("ls").is_silent();
    fixture.cached("cwasm").iter().for_each(|file| std::fs::remove_file(file).unwrap());
    fixture.shell("git status").is_silent();
    assert_eq!(fixture.cached("cwasm").len(), 0);
    assert_eq!(fixture.logged(&[]).len(), 2);

    fixture.shell("git push --force").is("ask");
    assert_eq!(fixture.cached("cwasm").len(), 1);
}

#[test]
fn check_lists_every_guest_and_says_which_were_woken() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("declares-none", "{ kind = 'warn' }", ""));
    let answer = fixture.run(&["check", "--json", "git push --force"]).json();
    let guests = answer["guests"].as_array().unwrap().iter().map(|guest| json!([guest["name"], guest["woken"]]));
    let expected =
        json!([["declares-none", true], ["careful", true], ["secrets", false], ["tamper", false], ["freeze", false]]);
    assert_eq!(Value::from_iter(guests), expected);
}

#[test]
fn a_call_that_cannot_be_parsed_wakes_them_all() {
    let answer = Fixture::new().run(&["check", "--json", "echo 'open"]).json();
    assert!(answer["guests"].as_array().unwrap().iter().all(|guest| guest["woken"] == true), "{answer}");
}
