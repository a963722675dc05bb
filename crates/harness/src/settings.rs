//! Where each harness keeps the settings that wire its hooks, or that can switch them off.

use std::env;
use std::path::{Path, PathBuf};

use super::Harness;
use tenter_core::disk;

/// Unlike the others, it stands for the home and not for the harness's folder in it.
const GEMINI_HOME: &str = "GEMINI_CLI_HOME";
const HERMES: &str = ".hermes";
/// Each harness's folder under the home, the variable that moves it, and its files.
const USER: [(&str, &str, &[&str]); 5] = [
    (".claude", "CLAUDE_CONFIG_DIR", &["settings.json", "settings.local.json"]),
    (".codex", "CODEX_HOME", &["hooks.json", "config.toml"]),
    (".gemini", GEMINI_HOME, &["settings.json", "trustedFolders.json"]),
    (HERMES, "HERMES_HOME", &["config.yaml", "shell-hooks-allowlist.json", ACTIVE_PROFILE]),
    (".cursor", "", &["hooks.json"]),
];
/// In Hermes' folder: the name that `hermes profile use` saves, and the folder of the other profiles.
const ACTIVE_PROFILE: &str = "active_profile";
const PROFILES: &str = "profiles";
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

impl Harness {
    /// All of the administrator's files, highest precedence first.
    pub fn managed_files(self) -> Vec<PathBuf> {
        let Some(main) = managed_file(self) else { return Vec::new() };
        let mut files = if self == Self::Claude { visible_entries(&main.with_extension("d")) } else { Vec::new() };
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.reverse();
        files.push(main);
        files
    }

    /// The further profiles under the user's folder. Each has settings of its own, and inherits none.
    pub fn profiles(self, folder: &Path) -> Vec<PathBuf> {
        let mut profiles = if self == Self::Hermes { visible_entries(&folder.join(PROFILES)) } else { Vec::new() };
        profiles.retain(|profile| profile.is_dir());
        profiles
    }

    /// The one of [`Self::profiles`] that the harness starts with, if any.
    pub fn active_profile(self, folder: &Path) -> Option<PathBuf> {
        let name = disk::read_text(&folder.join(ACTIVE_PROFILE), disk::MEGABYTE).ok()??.trim().to_lowercase();
        self.profiles(folder).into_iter().find(|profile| profile.file_name().is_some_and(|it| *it == *name))
    }
}

/// In the order of their names.
fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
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
            let profiles = if usual == HERMES { Harness::Hermes.profiles(&folder) } else { Vec::new() };
            for folder in [folder].iter().chain(&profiles) {
                all.extend(names.iter().map(|name| folder.join(name)));
            }
        }
    }
    for &harness in Harness::ALL {
        all.extend(usual_managed_file(harness).and_then(|file| Path::new(file).parent()).map(Path::to_owned));
    }
    all.extend(managed_file(Harness::Gemini));
    all
}
