//! What the corpus cannot say: file tools, links, settings and written text.
//! Tokens are put together here, so that the repository holds none.

use tenter_sdk::prelude::*;
use tenter_sdk::testing::{self, FakeEvent, FakeProject, FakeTouch};

use crate::{check, commands, rules};

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";

fn verdicts(touch: FakeTouch, settings: &tenter_sdk::serde_json::Value) -> Vec<Verdict> {
    let event = FakeEvent::new("pre-tool").touch(touch).build();
    check(&event, &FakeProject::new().build(), &testing::settings(settings.clone()).unwrap()).unwrap()
}

fn written(path: &str, text: &str) -> Vec<Verdict> {
    verdicts(FakeTouch::write(path).text(text), &json!({ "allow": "tests/fixtures" }))
}

fn random(alphabet: &str, length: usize, mut seed: u32) -> String {
    let next = |_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        char::from(alphabet.as_bytes()[(seed >> 16) as usize % alphabet.len()])
    };
    (0..length).map(next).collect()
}

fn key_block(kind: &str, body: &str) -> String {
    format!("-----BEGIN {kind}PRIVATE {}-----{body}-----END {kind}PRIVATE {0}-----", "KEY")
}

#[test]
fn reads_are_judged_by_name_link_and_settings() {
    let settings = json!({ "paths": ["*.tfvars", "ops/Vault/*", "/opt/keys"], "allow": [".env.test", "fixtures/**"] });
    for (touch, expected) in [
        (FakeTouch::read("App/.Env.Local"), "env-file"),
        (FakeTouch::read("/srv/shared/values").named(".env"), "env-file"),
        (FakeTouch::read("/home/dev/.ssh/work").named("fixtures/link"), "private-key"),
        (FakeTouch::read("/home/dev/.aws").recursive(), "credential-file"),
        (FakeTouch::read("/home/dev/.ssh/**/*").recursive(), "private-key"),
        (FakeTouch::read("**/*.pem"), "private-key"),
        (FakeTouch::read("**/*.{json,key}"), "private-key"),
        (FakeTouch::read("**/*.{json,ts}"), ""),
        (FakeTouch::read("infra/prod.tfvars"), "listed-path"),
        (FakeTouch::read("ops/vault").recursive(), "listed-path"),
        (FakeTouch::read("/opt/keys/a/b"), "listed-path"),
        (FakeTouch::read("api/.env.test"), ""),
        (FakeTouch::read("fixtures/tls/server.key"), ""),
        (FakeTouch::read("ops").recursive(), ""),
        (FakeTouch::read("**/*"), ""),
        (FakeTouch::delete(".env"), ""),
    ] {
        let path = touch.clone().build().as_named;
        assert_eq!(String::from_iter(verdicts(touch, &settings).into_iter().map(|it| it.rule)), expected, "{path}");
    }
}

#[test]
fn a_credential_is_found_at_any_offset_and_never_repeated() {
    for seed in 0..50 {
        let material = random(BASE62, 64, seed);
        for credential in [
            format!("AKIA{}", random(BASE32, 16, seed)),
            format!("ghp_{}", random(BASE62, 36, seed)),
            format!("sk-ant-api03-{}", random(BASE62, 95, seed)),
            format!("sk_live_{}", random(BASE62, 24, seed)),
            format!("AIza{}", random(BASE62, 35, seed)),
            format!("dop_v1_{}", random(HEX, 64, seed)),
            format!("aws_secret_access_key = {}", random(BASE62, 40, seed)),
            format!("https://hooks.slack.com/services/T01/B02/{}", random(BASE62, 24, seed)),
            key_block("RSA ", &format!("\r\n{material}\r\n")),
            key_block("", &format!("\\n{material}\\n")),
        ] {
            let before = ["\"", "=", ":-", "\\n", "é"][seed as usize % 5];
            let text = format!("first\n{}{before}{credential}", " ".repeat(seed as usize));
            let [verdict] = &written("src/a.ts", &text)[..] else { panic!("{text}") };
            assert!(verdict.message.starts_with("Line 2 "), "{}", verdict.message);
            assert!(!verdict.message.contains(&random(BASE62, 8, seed)) && !verdict.message.contains(&credential));
        }
    }
}

#[test]
fn placeholders_and_lookalikes_pass() {
    for text in [
        format!("AKIA{}EXAMPLE", "IOSFODNN7"),
        format!("ghp_{}", "x".repeat(36)),
        format!("ghp_{}", &BASE62[26..]),
        format!("sk_test_{}", random(BASE62, 24, 1)),
        format!("task-{}", random(BASE62, 40, 1)),
        format!("sha512-{}", random(BASE62, 86, 1)),
        format!("sk-ant-{}", "put-the-key-from-the-console-right-here"),
        "hf_hub_download_with_progress_and_retries".into(),
        key_block("RSA ", "\nMIIE...\n"),
        format!("{}\n{}", key_block("", "\n"), random(BASE62, 64, 1)),
        format!("-----BEGIN PUBLIC KEY-----\n{}", random(BASE62, 64, 1)),
    ] {
        assert_eq!(written("src/a.ts", &text), [], "{text}");
    }
}

#[test]
fn a_credential_belongs_in_a_secret_file() {
    let text = format!("TOKEN=ghp_{}", random(BASE62, 36, 1));
    for (path, denied) in [
        (".env", false),
        ("/home/dev/.npmrc", false),
        ("tests/fixtures/a", false),
        (".env.example", true),
        (".npmrc", true),
    ] {
        assert_eq!(!written(path, &text).is_empty(), denied, "{path}");
    }
}

#[test]
fn the_manual_lists_every_rule() {
    let page = include_str!("../../../docs/guests/secrets.md");
    for name in rules::ALL.iter().map(|rule| rule.name).chain(commands::RULES.iter().map(|rule| rule.name)) {
        assert!(page.contains(&format!("| `{name}` |")), "{name}");
    }
}
