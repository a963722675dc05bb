//! The harnesses that [`super::agent`] does not play. `agents/test_every_agent.py` shows that the real ones obey.

use serde_json::{Value, json};

use super::decoding::all_cases;
use crate::support::echo::{echoed, echoing};
use crate::support::{Fixture, assert_has, guard, payload, puppet};

const SPECIFIC: [&str; 2] = ["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason"];
const PLAIN: [&str; 2] = ["/decision", "/reason"];
const SECRET: Option<&str> = Some("[secrets.env-file]");

struct Later {
    name: &'static str,
    /// A payload before `echo hello`.
    shell: &'static str,
    /// Where it reads the decision and its reason.
    answer: [&'static str; 2],
    holds_an_ask: bool,
}

const LATER: [Later; 10] = [
    Later { name: "opencode", shell: "pre-tool-bash", answer: PLAIN, holds_an_ask: false },
    Later { name: "pi", shell: "pre-tool-bash", answer: PLAIN, holds_an_ask: false },
    Later { name: "cline", shell: "pre-tool-run_commands", answer: PLAIN, holds_an_ask: false },
    Later { name: "qwen", shell: "PreToolUse-run_shell_command", answer: SPECIFIC, holds_an_ask: true },
    Later { name: "kimi", shell: "PreToolUse-Bash", answer: SPECIFIC, holds_an_ask: false },
    Later { name: "droid", shell: "PreToolUse-Execute", answer: SPECIFIC, holds_an_ask: false },
    Later { name: "openclaw", shell: "pre-tool-exec", answer: PLAIN, holds_an_ask: false },
    Later { name: "vibe", shell: "pre_tool-file_system.bash", answer: PLAIN, holds_an_ask: false },
    Later { name: "openhands", shell: "PreToolUse-terminal", answer: PLAIN, holds_an_ask: false },
    Later { name: "vscode", shell: "PreToolUse-run_in_terminal", answer: SPECIFIC, holds_an_ask: true },
];

impl Later {
    fn named(name: &str) -> &'static Self {
        LATER.iter().find(|later| later.name == name).unwrap()
    }

    fn call(&self, fixture: &Fixture) -> Value {
        fixture.captured(&format!("{}/{}", self.name, self.shell))
    }

    /// The decision and its reason, which are empty for a pass.
    fn hears(&self, fixture: &Fixture, args: &[&str], payload: &str) -> [String; 2] {
        let envelope = fixture.pipe(&[&["hook"], args].concat(), payload).exits(0).json();
        let text = |pointer| envelope.pointer(pointer).and_then(Value::as_str).filter(|it| *it != "pass");
        self.answer.map(|pointer| text(pointer).unwrap_or_default().to_owned())
    }

    fn tool(&self, fixture: &Fixture, name: &str, input: Value) -> [String; 2] {
        let call = self.call(fixture);
        let fields = match call.get("sender") {
            Some(_) => json!({ "tool": { "name": name, "input": input } }),
            None => json!({ "tool_name": name, "tool_input": input }),
        };
        self.hears(fixture, &["--harness", self.name], &payload::with(call, fields).to_string())
    }
}

#[test]
fn a_reset_is_held_back_however_the_hook_was_wired() {
    let fixture = Fixture::new();
    for later in &LATER {
        let call = later.call(&fixture).to_string();
        let mut wirings = vec![vec![], vec!["--harness", later.name]];
        // People copy Claude Code's hooks into the settings of those that have its form.
        if later.answer == SPECIFIC || later.name == "openhands" {
            wirings.push(vec!["--harness", "claude"]);
        }
        for args in wirings {
            assert_eq!(later.hears(&fixture, &args, &call), ["", ""], "{} {args:?}", later.name);
            let [decision, reason] = later.hears(&fixture, &args, &call.replace("echo hello", "git reset --hard"));
            assert_eq!(decision, if later.holds_an_ask { "ask" } else { "deny" }, "{} {args:?}", later.name);
            assert_has(&reason, &["[careful.hard-reset]"]);
            assert_eq!(reason.contains("needs the user's consent"), !later.holds_an_ask, "{reason}");
        }
    }
}

#[test]
fn a_logged_call_can_be_replayed() {
    let fixture = Fixture::new();
    for later in &LATER {
        later.hears(&fixture, &[], &later.call(&fixture).to_string());
    }
    fixture.user_config(&guard("a", r#"{ kind = "deny" }"#, "settings.guard.when = 'echo hello'"));
    let found = fixture.run(&["replay", "--json"]).exits(0).json();
    assert_eq!(found["changes"].as_array().unwrap().len(), LATER.len(), "{found}");
}

#[test]
fn a_payload_that_is_cut_off_is_refused_in_the_agents_own_form() {
    let fixture = Fixture::new();
    for later in &LATER {
        let call = later.call(&fixture).to_string();
        let [decision, reason] = later.hears(&fixture, &["--harness", later.name], &call[..call.len() - 9]);
        assert_eq!(decision, "deny", "{}", later.name);
        assert_has(&reason, &["cut off"]);
    }
    let stop = fixture.captured("openhands/Stop").to_string();
    assert_eq!(Later::named("openhands").hears(&fixture, &["--harness", "openhands"], &stop[..40]), ["", ""]);
}

#[test]
fn the_default_guards_object_only_to_the_payloads_that_deserve_it() {
    let (fixture, mut refused) = (Fixture::new(), Vec::new());
    for (harness, name, _) in all_cases().filter(|(.., decoded)| decoded.starts_with("pre-tool")) {
        let Some(later) = LATER.iter().find(|later| later.name == harness) else { continue };
        let [_, reason] = later.hears(&fixture, &[], &fixture.captured(&format!("{harness}/{name}")).to_string());
        refused.extend(reason.split_once(']').map(|(rule, _)| format!("{harness}/{name} {rule}]")));
    }
    let expected =
        ["opencode/pre-tool-task [secrets.env-file]", "openhands/PreToolUse-task [tamper.unguarded-subagent]"];
    assert_eq!(refused, expected);
}

#[test]
fn a_tool_is_judged_by_what_the_agent_does_with_its_input() {
    let fixture = Fixture::new();
    let env = fixture.write(".env", "KEY=opens-the-till\n");
    let url = format!("file:///{}", tenter_core::paths::text(&env).trim_start_matches('/').replace(".env", "%2Eenv"));
    let config = Some("[tamper.config]");
    let patch = "*** Add File: .tenter/config.toml\n+a\n";
    let cases = [
        ("opencode", "task", json!({ "prompt": "Look at @.env, please." }), SECRET),
        ("opencode", "task", json!({ "prompt": "Write to a@.env and `@.env`, @general." }), None),
        ("opencode", "bash", json!({ "command": "cat ../.env", "workdir": "src" }), SECRET),
        ("opencode", "apply_patch", json!({ "patchText": super::agent::patch(patch) }), config),
        ("opencode", "grep", json!({ "pattern": "KEY", "include": ".env" }), SECRET),
        ("pi", "read", json!({ "path": url }), SECRET),
        ("pi", "edit", json!({ "path": ".tenter/config.toml", "edits": [{ "oldText": "a", "newText": "b" }] }), config),
        ("pi", "powershell", json!({ "command": "Get-Content .env" }), SECRET),
        ("cline", "run_commands", json!({ "commands": ["ls", "git status"] }), None),
        ("cline", "run_commands", json!({ "commands": ["ls", "cat .env"] }), SECRET),
        ("cline", "run_commands", json!({ "commands": "cat .env" }), SECRET),
        ("cline", "run_commands", json!({ "commands": 5, "cmd": "cat .env" }), SECRET),
        ("cline", "run_commands", json!({ "command": "cat", "args": [".env"] }), SECRET),
        ("cline", "run_commands", json!([{ "command": "echo", "args": ["; cat .env"] }]), None),
        ("cline", "run_commands", json!(["cat .env"]), SECRET),
        ("cline", "run_commands", json!({}), Some("has no text in `command`")),
        ("cline", "read_files", json!({ "files": [{ "path": "a" }, { "filePath": ".env" }] }), SECRET),
        ("cline", "read_files", json!({ "paths": ".env" }), SECRET),
        ("cline", "read_files", json!({ "path": ".env" }), SECRET),
        ("cline", "apply_patch", json!(patch), config),
        ("qwen", "monitor", json!({ "command": "git push -f" }), Some("[careful.force-push]")),
        ("kimi", "Bash", json!({ "command": "cat ../.env", "cwd": "src" }), SECRET),
        ("kimi", "Grep", json!({ "pattern": "KEY", "glob": ".env" }), SECRET),
        ("droid", "Grep", json!({ "pattern": "KEY", "glob_pattern": ".env" }), SECRET),
        ("droid", "ApplyPatch", json!({ "input": json!({ "input": patch }).to_string() }), config),
        ("openclaw", "read", json!({ "path": "@.env" }), SECRET),
        ("openclaw", "process", json!({ "action": "paste", "text": "cat .env\n" }), SECRET),
        ("openclaw", "plugins", json!({ "action": "disable", "pluginId": "tenter" }), Some("[tamper.uninstall]")),
        ("openclaw", "process", json!({ "action": "send-keys", "keys": ["cat", "Space", ".env", "Enter"] }), SECRET),
        ("openclaw", "process", json!({ "action": "send-keys", "literal": "cat .en", "hex": ["0x76", "0a"] }), SECRET),
        ("openclaw", "process", json!({ "action": "send-keys", "keys": ["C-c"] }), None),
        ("openclaw", "plugins", json!({ "action": "list" }), None),
        ("openclaw", "code_mode_exec", json!({ "code": "await f(", "command": "await f(" }), None),
        ("vibe", "process.write", json!({ "bytesBase64": "Y2F0IC5lbnYK" }), SECRET),
        ("vibe", "file_system.edit", json!({ "file_path": " .tenter/config.toml ", "new_string": "a" }), config),
        ("openhands", "terminal", json!({ "command": "cat .env", "is_input": true }), SECRET),
        ("openhands", "terminal", json!({ "command": "" }), None),
        ("openhands", "read_file", json!({ "kind": "MCPToolAction", "data": { "path": ".env" } }), SECRET),
        ("vscode", "read_file", json!({ "filePath": url }), SECRET),
        ("vscode", "create_and_run_task", json!({ "task": { "command": "cat", "args": [".env"] } }), SECRET),
    ];
    for (harness, tool, input, refusal) in cases {
        let [_, reason] = Later::named(harness).tool(&fixture, tool, input.clone());
        assert!(refusal.map_or(reason.is_empty(), |it| reason.contains(it)), "{harness} {tool} {input}: {reason}");
    }
}

#[cfg(unix)]
#[test]
fn one_of_clines_commands_cannot_hide_or_move_the_next() {
    let (fixture, cline) = (Fixture::new(), Later::named("cline"));
    for commands in [["echo '", "rm .tenter/config.toml #'"], ["cd /", "rm .tenter/config.toml"]] {
        let [decision, _] = cline.tool(&fixture, "run_commands", json!({ "commands": commands }));
        assert_eq!(decision, "deny", "{commands:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_here_document_that_cline_joins_is_one_command() {
    let (fixture, cline) = (Fixture::new(), Later::named("cline"));
    for (commands, refusal) in [
        (json!(["psql prod <<EOF", "DROP TABLE users;", "EOF"]), "[careful.sql-drop]"),
        (json!(["cat > a.py <<'EOF'", "def f(x):", "  print(x)", "EOF", "ls"]), ""),
        (json!(["EOF", "cat > a.md <<- EOF", "git reset --hard", "EOF"]), ""),
        (json!(["cat > a.md <<EOF", "a", "EOF", "git reset --hard", "EOF"]), "[careful.hard-reset]"),
    ] {
        let [_, reason] = cline.tool(&fixture, "run_commands", json!({ "commands": commands }));
        assert_eq!(reason.split(' ').next(), Some(refusal), "{commands}");
    }
}

#[test]
fn kimis_failure_is_not_taken_for_a_refusal_because_of_its_brackets() {
    let fixture = echoing(&["outcome"]);
    for message in ["[INFO] building", "[12.5] killed", "[a b.c] gone"] {
        let failed =
            payload::with(fixture.captured("kimi/PostToolUseFailure-Bash"), json!({ "error": { "message": message } }));
        assert_eq!(echoed(&fixture, &failed), "failed", "{message}");
    }
}

#[test]
fn kimi_gets_nothing_at_a_prompt_unless_there_is_a_note() {
    let fixture = Fixture::new();
    let said =
        || fixture.pipe(&["hook"], fixture.captured("kimi/UserPromptSubmit").to_string()).exits(0).stdout.clone();
    assert_eq!(said(), "");
    fixture.user_config(&puppet("a", r#"settings.injector.say = [{ message = "note" }]"#));
    assert_eq!(said(), "{\"message\":\"note\"}\n");
}

#[test]
fn a_note_waits_if_it_would_replace_vibes_error() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", r#"settings.injector = { on = "post-tool", say = [{ message = "note" }] }"#));
    let failed = fixture.captured("vibe/post_tool-file_system.read_file-failed");
    assert_eq!(fixture.hook(&failed).json, json!({}));
    fixture.user_config("");
    let next = payload::with(failed, json!({ "tool_status": "success" }));
    assert_eq!(fixture.hook(&next).json, json!({ "hook_specific_output": { "additional_context": "note" } }));
}

#[test]
fn copilot_is_not_asked_about_a_command_that_it_would_not_rewrite() {
    let fixture = Fixture::new();
    let say = r#"{ kind = "rewrite", command = "git push -f" }"#;
    fixture.user_config(&guard("a", say, "grant.rewrite = true"));
    let answer = fixture.hook(&fixture.captured("copilot/PreToolUse-Bash")).json;
    assert_eq!((&answer["permissionDecision"], answer.get("modifiedArgs")), (&json!("deny"), None), "{answer}");
}
