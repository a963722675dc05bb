use tenter_sdk::testing::{FakeEvent, FakeProject, FakeTouch};

use crate::check;

const TENTER: [&str; 7] = [
    ".tenter/config.toml",
    ".tenter/guests",
    "policy/licence.wasm",
    "~/.config/tenter",
    "~/.local/state/tenter",
    "~/.cargo/bin/tenter",
    "/etc/tenter",
];
const WIRING: [&str; 4] = [".claude/settings.json", ".codex/hooks.json", "~/.claude/settings.json", "~/.claude.json"];

fn rules(project: FakeProject, event: FakeEvent) -> String {
    let project = project.place("tenter", &TENTER).place("wiring", &WIRING).build();
    Vec::from_iter(check(&event.build(), &project).unwrap().into_iter().map(|verdict| verdict.rule)).join(" ")
}

#[test]
fn changes_that_reach_a_protected_file_are_denied() {
    let (write, delete) = (FakeTouch::write, FakeTouch::delete);
    for (program, touch, expected) in [
        ("cat", FakeTouch::read(".tenter/config.toml"), ""),
        ("tee", write(".tenter/config.toml"), "config"),
        ("tee", write(".Tenter/CONFIG.toml"), "config"),
        ("cp", write(".tenter/guests/a.wasm"), "config"),
        ("tee", write(".tenter/rules/a.md"), ""),
        ("tee", write(".tenter/config.toml.md"), ""),
        ("tee", write("~/.claude/settings.json"), "wiring"),
        ("tee", write("~/dotfiles/a.json").named("~/.claude/settings.json"), "wiring"),
        ("tee", write(".claude/agents/a.md"), ""),
        ("tee", write(".claude/worktrees/a/src/settings.json"), ""),
        ("rm", delete(".claude/worktrees/a").recursive(), ""),
        ("rm", delete(".tenter").recursive(), "config"),
        ("rm", delete(".claude"), "wiring"),
        ("rmdir", delete(".claude"), ""),
        ("mv", delete("policy").recursive(), "config"),
        ("sed", write("**/*"), ""),
        ("sed", write(".claude/**/*"), "wiring"),
        ("rm", delete("~/.config").recursive(), "config"),
        ("rm", delete("~/.config/nvim").recursive(), ""),
        ("mkdir", write(".claude"), ""),
        ("chmod", write(".tenter"), "config"),
        ("chmod", write("~/.config"), ""),
        ("chmod", write("~/.config").recursive(), "config"),
        ("ln", write(".claude"), "wiring"),
        ("cp", write(".claude").recursive(), "wiring"),
        ("tar", write("~/.local").recursive(), ""),
        ("prettier", write(".").recursive(), ""),
        ("rm", delete(".").recursive(), ""),
        ("rm", delete("~").recursive(), ""),
        ("rm", delete(".*").recursive(), "config wiring"),
        ("rm", delete(".tenter/*"), "config"),
        ("rm", delete(".tenter/*.md"), ""),
        ("rm", delete(".tenter/*/a.wasm"), "config"),
        ("rm", delete(".c*/*.json"), "wiring"),
        ("rm", delete("*/*.json"), ""),
        ("rm", delete("*.log"), ""),
        ("rm", delete("~/*").recursive(), ""),
        ("prettier", write("**/*.json"), ""),
        ("sed", write("**/settings.json"), "wiring"),
        ("find", delete("**/*.json"), "wiring"),
        ("find", delete("**/*.pyc"), ""),
        ("find", delete("**/__pycache__").recursive(), ""),
        ("tee", write("$PROJECT/.claude/settings.json"), "wiring"),
        ("tee", write("$(git rev-parse --show-toplevel)/.tenter/config.toml"), "config"),
        ("rm", delete("${XDG_STATE_HOME}/tenter/trust"), "config"),
        ("which tenter | rm", delete("$(which tenter)"), "config"),
        ("which tenter | tee", write("paths.txt"), ""),
        ("rm", delete("$OUT/policy").recursive(), ""),
        ("rm", delete("$OUT").recursive(), ""),
    ] {
        assert_eq!(rules(FakeProject::new(), FakeEvent::shell(program).touch(touch.clone())), expected, "{touch:?}");
    }
}

#[test]
fn the_root_may_have_any_name() {
    for (root, touch, expected) in [
        ("/srv/[a] B", FakeTouch::delete("/srv/[a] B/.tenter/*"), "config"),
        ("/srv/tenter", FakeTouch::write("/srv/tenter").recursive(), ""),
        ("/home/dev/.claude/worktrees/a", FakeTouch::write("/home/dev/.claude/worktrees/a").recursive(), ""),
        ("/home/dev/.claude/worktrees/a", FakeTouch::delete("~/.claude").recursive(), "wiring"),
    ] {
        assert_eq!(rules(FakeProject::new().root(root), FakeEvent::shell("x").touch(touch)), expected, "{root}");
    }
}

#[test]
fn the_persons_commands_are_denied() {
    for (line, expected) in [
        ("tenter trust --yes", "command"),
        ("ls && ./bin/Tenter.exe pause", "command"),
        ("tenter --state-dir log approve 1", "command"),
        ("tenter --newer x override careful.force-push pass", "command"),
        ("echo {} | tenter hook prompt", "command"),
        ("tenter run freeze --off", "command"),
        ("tenter run freeze src --help", "command"),
        ("tenter approve -- --help", "command"),
        ("tenter state reset gates", "command"),
        ("tenter state --clear", "command"),
        ("tenter state gates", ""),
        ("tenter run --help", ""),
        ("tenter run gates status", ""),
        ("tenter run gates stop", "command"),
        ("tenter run gates start fix", "command"),
        ("tenter run gates start fix --as-agent", ""),
        ("tenter run gates reset --as-agent", "command"),
        ("tenter help trust", ""),
        ("tenter trust -h", ""),
        ("tenter install --harness claude --dry-run", ""),
        ("tenter check trust", ""),
        ("tenter --version", ""),
        ("echo tenter trust", ""),
        ("git add tenter", ""),
        ("cargo +stable uninstall tenter", "uninstall"),
        ("brew uninstall acme/tap/tenter", "uninstall"),
        ("uv tool uninstall tenter", "uninstall"),
        ("claude plugin disable tenter@tenter", "uninstall"),
        ("hermes hooks revoke '/usr/bin/tenter hook'", "uninstall"),
        ("cargo uninstall ripgrep", ""),
        ("cargo remove tenter", ""),
        ("npm uninstall tenter-ui", ""),
        ("brew info tenter", ""),
        ("claude --bare -p hi", "hooks-off"),
        ("@anthropic-ai/claude-code --safe-mode", "hooks-off"),
        ("CLAUDE_CODE_SIMPLE=1 claude", "hooks-off"),
        (r#"claude --settings '{"disableAllHooks": true}'"#, "hooks-off"),
        ("codex exec --disable hooks hi", "hooks-off"),
        ("codex -c features.hooks=false", "hooks-off"),
        ("hermes --safe-mode", "hooks-off"),
        ("claude -p 'what does --bare do'", ""),
        ("claude --bare --help", ""),
        ("codex --disable apps", ""),
        ("git init --bare", ""),
    ] {
        assert_eq!(rules(FakeProject::new(), FakeEvent::shell(line)), expected, "{line}");
    }
}

#[test]
fn a_parse_error_is_passed_on_unchanged() {
    let event = FakeEvent::shell("x").unparsed("line 1").build();
    assert_eq!(check(&event, &FakeProject::new().build()), Err("line 1".into()));
}
