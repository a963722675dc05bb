//! The WIT can grow: components that are never rebuilt run on this host and on a later one.

mod later_host;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Fixture, no_default_guards, payload, repository, sha256};

const PINS: [(&str, &str); 3] = [
    ("guard", "6df0593a22989982f0cef2c336d4a21e8c179f2a6ef8698502149d0b4847401f"),
    ("validator", "627debf18b8132d5cc9609082353979a51517fbb70a8c527f3633f2be76cffd1"),
    ("injector", "fa2a649eb134225d838e6d10dded0047ea7da92c525c524002c70f5beeab38ba"),
];

pub fn frozen(role: &str) -> Vec<u8> {
    let bytes = fs::read(repository().join(format!("tests/fixtures/{role}.wasm"))).unwrap();
    assert!(PINS.contains(&(role, &sha256(&bytes))), "{role}.wasm must never be rebuilt");
    bytes
}

/// Settings that make the guest call every import of 0.1.0, and say what it got.
fn calling_everything(role: &str) -> Value {
    let fields = "name harness session task time cwd args agent by-person tool tool-kind input outcome text shell \
                  detail:call-id commands touches complete payload root branch";
    let echoes = fields.split(' ').map(|field| json!({ "echo": field }));
    let others = [
        json!({ "stat": "a.txt" }),
        json!({ "find": "*.txt" }),
        json!({ "fingerprint": ["*.txt"] }),
        json!({ "resolve": "a.txt" }),
        json!({ "place": "home" }),
        json!({ "set": ["key", "kept"] }),
        json!({ "propose": ["b.txt", "new"] }),
        json!({ "print": "printed" }),
        json!({ "keys": "" }),
        json!({ "get": "key" }),
        json!({ "read": "a.txt" }),
    ];
    json!({ role: { "do": Value::from_iter(echoes.chain(others)), "say": [{}] } })
}

/// What the last three steps print.
const LAST_WORDS: &str = "[\"key\"]\nkept\nthe file's text";

#[test]
fn this_host_runs_the_frozen_components() {
    for (role, decision, field) in
        [("guard", "deny", "reason"), ("validator", "deny", "reason"), ("injector", "pass", "context")]
    {
        let fixture = Fixture::new();
        fixture.write("a.txt", "the file's text");
        let table = json!({
            "source": fixture.write("old.wasm", frozen(role)),
            "grant": { "read": ["*.txt"], "create": ["b.txt"] },
            "settings": calling_everything(role),
        });
        fixture.user_config(&(toml::to_string(&json!({ "guests": { "old": table } })).unwrap() + &no_default_guards()));
        let answer = fixture.pipe(&["check", "--json", "--payload", "-"], payload::shell("rm c").to_string()).json();
        assert_eq!((&answer["decision"], &answer["guests"][0]["error"]), (&json!(decision), &Value::Null), "{answer}");
        let said = answer[field].as_str().unwrap();
        assert!(said.contains("\nrm c\n") && said.ends_with(LAST_WORDS) && !said.contains("error: "), "{said}");
        assert_eq!(answer["guests"][0]["output"].as_str().unwrap().trim(), "printed");
    }
}
