//! Where each harness keeps the settings that wire its hooks, or that can switch them off.

use std::env;
use std::path::{Path, PathBuf};

/// Unlike the others, it stands for the home and not for the harness's folder in it.
const GEMINI_HOME: &str = "GEMINI_CLI_HOME";
/// Each harness's folder under the home, the variable that moves it, and its files.
const USER: [(&str, &str, &[&str]); 5] = [
    (".claude", "CLAUDE_CONFIG_DIR", &["settings.json", "settings.local.json"]),
    (".codex", "CODEX_HOME", &["hooks.json", "config.toml"]),
    (".gemini", GEMINI_HOME, &["settings.json", "trustedFolders.json"]),
    (".hermes", "HERMES_HOME", &["config.yaml", "shell-hooks-allowlist.json"]),
    (".cursor", "", &["hooks.json"]),
];
const PROJECT: [&str; 8] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".cursor/hooks.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];
const MANAGED: [&str; 3] = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli"];

/// Where a variable has put the user's folder of this name, such as `.codex`.
pub fn moved_folder(usual: &str) -> Option<PathBuf> {
    let (_, variable, _) = USER.into_iter().find(|(name, ..)| *name == usual)?;
    let named = env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())?;
    Some(if variable == GEMINI_HOME { named.join(usual) } else { named })
}

pub fn settings_files<'a>(home: &Path, project_roots: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut all: Vec<_> = project_roots.flat_map(|root| PROJECT.map(|name| root.join(name))).collect();
    for (usual, _, names) in USER {
        for folder in [home.join(usual)].into_iter().chain(moved_folder(usual)) {
            all.extend(names.iter().map(|name| folder.join(name)));
        }
    }
    all.extend(MANAGED.map(PathBuf::from));
    all
}
