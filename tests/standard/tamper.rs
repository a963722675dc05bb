//! The commands that `tamper` keeps from the agent, and their harmless neighbours.

use crate::support::Fixture;

#[test]
fn switching_an_agents_hooks_off_is_denied() {
    let fixture = Fixture::new();
    for command in [
        "claude --setting-sources user",
        "claude --setting-sources=project,local -p hi",
        "claude --restricted",
        "CLAUDE_CODE_RESTRICTED=1 claude",
        r#"claude --settings '{"enabledPlugins": {"tenter@tenter": false}}'"#,
        "codex features disable hooks",
        "codex -c model=a features disable hooks",
        "codex -m o3 -C /x features disable hooks",
        "hermes config set display.interface tui",
        "codex exec --ignore-user-config hi",
        "codex -c 'features = { hooks = false }'",
        "GEMINI_CLI_TRUST_WORKSPACE=false gemini -p hi",
        "GEMINI_RESTRICTED_MODE=true npx @google/gemini-cli",
        "gemini hooks migrate --from-claude",
        "hermes config set hooks {}",
        "hermes -p work config unset hooks.pre_tool_call",
        "hermes profile use work",
        "hermes -p work chat",
        "hermes chat --tui",
        "HERMES_HOME=/tmp/other hermes",
        "HERMES_SAFE_MODE=1 hermes chat",
        "export HERMES_SAFE_MODE=Yes; hermes",
    ] {
        fixture.shell(command).is("deny").because("[tamper.hooks-off]");
    }
    for command in ["claude plugin disable --all", "claude plugin marketplace remove tenter"] {
        fixture.shell(command).is("deny").because("[tamper.uninstall]");
    }
}

#[test]
fn other_uses_of_an_agent_pass() {
    let fixture = Fixture::new();
    for command in [
        "claude --setting-sources user,project -p hi",
        "claude -p 'what does --restricted do'",
        "claude plugin list --all",
        "codex features list",
        "codex features enable hooks",
        "codex features disable apps",
        "codex -c features.hooks=true exec 'features disable hooks'",
        "GEMINI_CLI_TRUST_WORKSPACE=true gemini -p hi",
        "hermes config get hooks",
        "hermes config set model.default a",
        "hermes profile list",
        "hermes profile use --help",
        "hermes -p work config show",
        "HERMES_SAFE_MODE=0 hermes chat",
        "grep -rn HERMES_SAFE_MODE=1 docs",
    ] {
        fixture.shell(command).is_silent();
    }
}

#[test]
fn a_guests_command_that_only_shows_passes() {
    let fixture = Fixture::new();
    for args in ["gates status", "gates", "tasks", "plugin-lint", "plugin-lint plugins/a", "freeze 2>&1 | head"] {
        fixture.shell(&format!("tenter run {args}")).is_silent();
    }
    for command in [
        "tenter run gates stop",
        "tenter run gates $ACTION",
        "tenter run freeze --off",
        "tenter run freeze $(cat args)",
        "cat args | xargs tenter run freeze",
        "tenter run other status",
        "tenter run tasks && tenter run gates reset",
        "tenter --config-dir /tmp/other run freeze",
        "XDG_CONFIG_HOME=/tmp/other tenter run freeze",
    ] {
        fixture.shell(command).is("deny").because("[tamper.command]");
    }
}
