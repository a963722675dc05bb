//! Where each harness keeps the settings that wire its hooks, or that can switch them off.

use std::env;
use std::path::{Path, PathBuf};

use super::Harness;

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

/// Where a variable has put the user's folder of this name, such as `.codex`.
pub fn moved_folder(usual: &str) -> Option<PathBuf> {
    let (_, variable, _) = USER.into_iter().find(|(name, ..)| *name == usual)?;
    let named = named_by(variable)?;
    Some(if variable == GEMINI_HOME { named.join(usual) } else { named })
}

/// The administrator's settings.
pub fn managed_file(harness: Harness) -> Option<PathBuf> {
    let moved = named_by("GEMINI_CLI_SYSTEM_SETTINGS_PATH").filter(|_| harness == Harness::Gemini);
    moved.or_else(|| usual_managed_file(harness).map(PathBuf::from))
}

fn usual_managed_file(harness: Harness) -> Option<&'static str> {
    Some(match (harness, env::consts::OS) {
        (Harness::Claude, "macos") => "/Library/Application Support/ClaudeCode/managed-settings.json",
        (Harness::Claude, "windows") => r"C:\Program Files\ClaudeCode\managed-settings.json",
        (Harness::Claude, _) => "/etc/claude-code/managed-settings.json",
        (Harness::Codex, "windows") => r"C:\ProgramData\OpenAI\Codex\requirements.toml",
        (Harness::Codex, _) => "/etc/codex/requirements.toml",
        (Harness::Gemini, "macos") => "/Library/Application Support/GeminiCli/settings.json",
        (Harness::Gemini, "windows") => r"C:\ProgramData\gemini-cli\settings.json",
        (Harness::Gemini, _) => "/etc/gemini-cli/settings.json",
        _ => return None,
    })
}

fn named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

pub fn settings_files<'a>(home: &Path, project_roots: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let mut all: Vec<_> = project_roots.flat_map(|root| PROJECT.map(|name| root.join(name))).collect();
    for (usual, _, names) in USER {
        for folder in [home.join(usual)].into_iter().chain(moved_folder(usual)) {
            all.extend(names.iter().map(|name| folder.join(name)));
        }
    }
    for &harness in Harness::ALL {
        all.extend(usual_managed_file(harness).and_then(|file| Path::new(file).parent()).map(Path::to_owned));
    }
    all.extend(managed_file(Harness::Gemini));
    all
}
