//! One committed wiring serves every system.

use crate::support::{Fixture, sha256};

/// Of each file that `install` writes in a project. Linux and Windows both run this, so they write the same bytes.
#[test]
fn a_projects_wiring_is_the_same_on_every_system() {
    let fixture = Fixture::new();
    let mut listing = String::new();
    for (harness, file) in
        [("claude", ".claude/settings.json"), ("codex", ".codex/hooks.json"), ("gemini", ".gemini/settings.json")]
    {
        let said = fixture.run(&["install", "--harness", harness, "--scope", "project"]).exits(0).stdout.clone();
        assert_eq!(said.contains("one part for PowerShell and one for sh"), harness != "codex", "{said}");
        let text = fixture.text(file);
        let settings: serde_json::Value = serde_json::from_str(&text).unwrap();
        let hook = &settings["hooks"][if harness == "gemini" { "BeforeTool" } else { "PreToolUse" }][0]["hooks"][0];
        let commands = ["command", "commandWindows"].into_iter().filter_map(|key| hook[key].as_str());
        listing += &format!("{file} {}\n{}\n", &sha256(&text)[..16], Vec::from_iter(commands).join("\n"));
    }
    expect_test::expect![[r#"
        .claude/settings.json 2fe9b80e01a0419f
        echo \'' | Out-Null; if (Get-Command tenter -ErrorAction Ignore) { & tenter hook --harness claude --wiring project; exit $LASTEXITCODE }; exit 0 #' >/dev/null; command -v tenter >/dev/null || exit 0; exec tenter hook --harness claude --wiring project
        .codex/hooks.json 2cbbde5733d2c8e0
        command -v tenter >/dev/null || exit 0; exec tenter hook --harness codex --wiring project
        if (Get-Command tenter -ErrorAction Ignore) { & tenter hook --harness codex --wiring project; exit $LASTEXITCODE }; exit 0
        .gemini/settings.json e8a05f4891db0c93
        echo \'' | Out-Null; if (Get-Command tenter -ErrorAction Ignore) { & tenter hook --harness gemini --wiring project; exit $LASTEXITCODE }; exit 0 #' >/dev/null; command -v tenter >/dev/null || exit 0; exec tenter hook --harness gemini --wiring project
    "#]].assert_eq(&listing);
}
