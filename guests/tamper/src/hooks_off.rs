//! The options, variables and subcommands that make an agent run without its hooks.

use common::words::listed;
use tenter_sdk::prelude::*;

const CODEX_FEATURES: &str = "hooks codex_hooks";
const CODEX_VALUED: [&str; 15] = [
    "-c",
    "--config",
    "--enable",
    "--disable",
    "-p",
    "--profile",
    "-m",
    "--model",
    "-C",
    "--cd",
    "-s",
    "--sandbox",
    "-a",
    "--ask-for-approval",
    "--add-dir",
];
const HERMES_VALUED: [&str; 15] = [
    "-p",
    "--profile",
    "-z",
    "--oneshot",
    "-m",
    "--model",
    "--provider",
    "-t",
    "--toolsets",
    "-r",
    "--resume",
    "-s",
    "--skills",
    "-c",
    "--continue",
];

pub fn applies(program: &str, command: &Command) -> bool {
    match program {
        "claude" | "claude-code" => claude(command),
        "codex" => codex(command),
        "gemini" | "gemini-cli" => gemini(command),
        "hermes" => hermes(command),
        _ => false,
    }
}

fn claude(command: &Command) -> bool {
    let args = command.args();
    // tenter may be wired in either.
    let drops_wiring =
        |sources: &str| ["user", "project"].iter().any(|it| !sources.split(',').any(|s| s.trim() == *it));
    let settings = "*disableAllHooks:true* *allowManagedHooksOnly:true* *tenter@tenter:false*";
    args.has(&["--bare", "--safe-mode", "--restricted"])
        || is_on(command, &["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_RESTRICTED"])
        || sets(&args, &["--settings", "--managed-settings"], settings)
        || args.value(&["--setting-sources"]).is_some_and(drops_wiring)
}

fn codex(command: &Command) -> bool {
    let args = command.args().with_values(&CODEX_VALUED);
    let settings = "features*hooks=false* hooks=* hooks.* projects*trust_level=untrusted*";
    // The user's configuration records which projects and hooks are trusted.
    args.has(&["--ignore-user-config"])
        || args.values(&["--disable"]).iter().any(|feature| listed(CODEX_FEATURES, feature))
        || sets(&args, &["-c", "--config"], settings)
        || matches!(operands(&args)[..], ["features", "disable", feature, ..] if listed(CODEX_FEATURES, feature))
}

fn gemini(command: &Command) -> bool {
    let is = |name, value| command.variable(name).is_some_and(|word| word.text == value);
    // A folder that is not trusted runs no hooks, and the system's settings outrank all others.
    is("GEMINI_RESTRICTED_MODE", "true")
        || is("GEMINI_CLI_TRUST_WORKSPACE", "false")
        || command.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").is_some()
        || matches!(operands(&command.args())[..], ["hooks" | "hook", "migrate", ..])
}

fn hermes(command: &Command) -> bool {
    let args = command.args().with_values(&HERMES_VALUED);
    // Each profile and each home has hooks of its own, and Hermes has none in the project.
    let is_elsewhere = args.has(&["-p", "--profile"]) || command.variable("HERMES_HOME").is_some();
    args.has(&["--safe-mode", "--ignore-user-config", "--tui"])
        || is_on(command, &["HERMES_SAFE_MODE", "HERMES_IGNORE_USER_CONFIG", "HERMES_TUI"])
        || match operands(&args)[..] {
            ["config", "set", "display.interface", chosen, ..] => chosen.eq_ignore_ascii_case("tui"),
            ["config", "set" | "unset", key, ..] => listed("hooks hooks.* hooks_auto_accept", key),
            ["config", "edit", ..] | ["profile", "use", ..] | ["import", ..] => true,
            [] | ["chat" | "acp", ..] => is_elsewhere,
            _ => false,
        }
}

fn is_on(command: &Command, variables: &[&str]) -> bool {
    let mut values = variables.iter().filter_map(|name| command.variable(name));
    values.any(|value| listed("1 true yes on", &value.text.trim().to_ascii_lowercase()))
}

/// Whether the JSON or TOML that an option is given matches one of `patterns`, once spaces and quotes are taken out.
fn sets(args: &Args<'_>, options: &[&str], patterns: &str) -> bool {
    let is_noise = |letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'');
    args.values(options).iter().any(|value| listed(patterns, &value.replace(is_noise, "")))
}

fn operands<'a>(args: &Args<'a>) -> Vec<&'a str> {
    args.operands().into_iter().map(|word| word.text.as_str()).collect()
}
