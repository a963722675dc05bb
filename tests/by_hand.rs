//! `tenter hook` as a person types it.

use crate::support::{Fixture, puppet};

#[test]
fn short_payloads_become_whole_events() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet(
        "echo",
        r#"settings.injector = { do = [{ echo = "name" }, { echo = "tool-kind" }, { echo = "text" }], say = [{}] }"#,
    ));
    let cases: [(&[&str], _, _, _); 7] = [
        (&["session-start"], "", "SessionStart", "session-start\nnull\nnull"),
        (&["SessionStart", "--harness", "claude"], "\n", "SessionStart", "session-start\nnull\nnull"),
        (&["prompt"], r#"{"prompt":"fix it"}"#, "UserPromptSubmit", "prompt\nnull\nfix it"),
        (&[], r#"{"prompt":"fix it"}"#, "UserPromptSubmit", "prompt\nnull\nfix it"),
        (&["pre-tool"], r#"{"file_path":"a.cs"}"#, "PreToolUse", "pre-tool\nwrite\nnull"),
        (&["pre-tool"], r#"{"command":"ls"}"#, "PreToolUse", "pre-tool\nshell\nnull"),
        (&[], r#"{"tool_input":{"command":"ls"}}"#, "PreToolUse", "pre-tool\nshell\nnull"),
    ];
    for (args, input, native, seen) in cases {
        let envelope = fixture.pipe(&[&["hook"], args].concat(), input).envelope();
        assert_eq!(envelope.context(), seen, "{}", envelope.run);
        assert_eq!(envelope.json["hookSpecificOutput"]["hookEventName"], native);
    }
}

#[test]
fn the_default_guards_run_with_no_configuration() {
    let fixture = Fixture::new();
    let pre_tool = |input| fixture.pipe(&["hook", "pre-tool"], input).envelope();
    pre_tool(r#"{"command":"ls"}"#).is_silent();
    pre_tool(r#"{"command":"git commit -m \"wip\" && rm -rf src"}"#).is("ask").because("[careful.");
    pre_tool(r#"{"command":"cat .env"}"#).is("deny").because("[secrets.");
    pre_tool(r#"{"file_path":".tenter/config.toml"}"#).is("deny").because("[tamper.");
}
