//! What `secrets` leaves of a tool's output.

use serde_json::{Value, json};
use tenter_secrets::examples::fill;

use super::secrets::token;
use crate::support::{Fixture, payload};

fn ran(command: &str, stdout: &str) -> Value {
    let response = json!({ "stdout": stdout, "stderr": "", "interrupted": false });
    payload::with(payload::shell(command), json!({ "hook_event_name": "PostToolUse", "tool_response": response }))
}

fn shown(fixture: &Fixture, command: &str, stdout: &str) -> String {
    let answer = fixture.hook(&ran(command, stdout));
    answer.json["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap_or(stdout).to_owned()
}

#[test]
fn secrets_go_and_the_rest_stays() {
    let (fixture, token) = (Fixture::new(), token());
    let (random, key) = ("9f2c71e0b8a34d6f5c1e", fill("\n{alphanumeric:64}\n{alphanumeric:20}==\n", 3).0);
    // `%` stands for the secret.
    for (command, form, secret, what) in [
        ("make", "Using % for the upload\n", &*token, "a GitHub token"),
        ("make", "GH_TOKEN=%\n", &token, "a GitHub token"),
        ("make", "-----BEGIN PRIVATE KEY-----%-----END PRIVATE KEY-----\n", &key, "a private key"),
        ("git remote -v", "origin\thttps://me:%@git.shop.io/a.git (fetch)\n", "hunter2", "a password"),
        ("make", "DATABASE_URL=postgres://app:%@db:5432/shop\n", "hunter2", "a password"),
        ("./show-env", "HOME=/home/é\r\nDB_PASSWORD=%\r\nPORT=80\r\n", "hunter2", "a secret value"),
        ("./show-env", "\u{feff}declare -x MAIL_TOKEN=\"%\"\n", "hunter2", "a secret value"),
        (
            "grep -rn MAIL .",
            "./.env:1:MAIL_TOKEN=%\n./a.py:3:MAIL_TOKEN=load()\n",
            "not-a-real-value",
            "a secret value",
        ),
        ("grep -rn -A1 a .", "my app/.ENV.local-2-export db_password = '%'\n", "test it", "a secret value"),
        ("grep -r a .", "C:\\shop\\.env:# OLD_TOKEN=%\n", "hunter2", "a secret value"),
        ("grep -r a .", ".env:DATABASE_URL=postgres://app:%@localhost/shop\n", "app", "a password"),
        ("cat -n run.sh", "     2\texport API_KEY=%\n", random, "a secret value"),
    ] {
        let expected = form.replace('%', &format!("[redacted: {what}]"));
        assert_eq!(shown(&fixture, command, &form.replace('%', secret)), expected, "{form}");
    }
}

#[test]
fn code_and_placeholders_do_not_even_wake_it() {
    let text = [
        "token = get_token()",
        "API_KEY=your-key-here",
        "API_KEY=",
        "API_KEY = \"abc9\"",
        "    SECRET_KEY=\"abc9\",",
        "API_TOKEN=$(cat token)",
        "export API_TOKEN=\"${API_TOKEN:-}\"",
        "DB_PASSWORD=<password>",
        "DB_PASSWORD=changeme",
        "POSTGRES_PASSWORD=postgres",
        "MAIL_TOKEN=***",
        "TOKEN_FILE=/run/token",
        "./.env.example:1:MAIL_TOKEN=abc9",
        "./.env:1:PORT=8080",
        "src/a.test.ts:4:const url = 'https://me:hunter2@git.shop.io';",
        "postgres://user:password@db/shop postgres://app:${PASSWORD}@db/shop https://me:abc9@example.com",
        "https://shop.io:8080/a@b ssh://git@shop.io:22/a",
        "const token = 'ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx';",
        "-----BEGIN PRIVATE KEY-----\nMIIE...\n-----END PRIVATE KEY-----",
    ];
    let fixture = Fixture::new();
    for line in text {
        let answer = fixture.pipe(&["check", "--json", "--payload", "-"], ran("make", line).to_string()).json();
        let report = answer["guests"].as_array().unwrap().iter().find(|it| it["name"] == "secrets").unwrap();
        assert_eq!(report["woken"], false, "{line}");
    }
}

#[test]
fn a_short_value_in_an_ordinary_file_is_a_fixture() {
    let (fixture, text) = (Fixture::new(), "DB_PASSWORD=hunter2\nURL=https://me:hunter2@git.shop.io\n");
    assert_eq!(shown(&fixture, "cd tests && cat setup.sh | head", text), text);
    assert!(!shown(&fixture, "cat setup.sh; env", text).contains("hunter2"));
}

#[test]
fn what_comes_from_an_allowed_file_stays() {
    let (fixture, token) = (Fixture::new(), token());
    fixture.user_config("guests.secrets.settings.allow = ['tests/fixtures', '.env.test']");
    assert_eq!(shown(&fixture, "cat tests/fixtures/a.json 2>/dev/null", &token), token);
    assert_eq!(shown(&fixture, "cat tests/fixtures/a.json; make", &token), "[redacted: a GitHub token]");
    let found =
        shown(&fixture, "grep -r a .", &format!("./.env.test:A_TOKEN=1\n./.env:A_TOKEN=2\ntests/fixtures/a:{token}"));
    assert_eq!(
        found,
        format!("./.env.test:A_TOKEN=1\n./.env:A_TOKEN=[redacted: a secret value]\ntests/fixtures/a:{token}")
    );
}

#[test]
fn the_output_of_a_call_that_cannot_be_parsed_is_redacted_too() {
    assert_eq!(shown(&Fixture::new(), "echo 'open", &token()), "[redacted: a GitHub token]");
}
