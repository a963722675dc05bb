//! Claude Code's plugins, which bring hooks and agents of their own.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::health::{Plugin, Setup};
use crate::wiring::command::PROGRAM;
use crate::wiring::document::{self, Syntax};
use tenter_core::paths;

const MANIFEST: &str = ".claude-plugin/plugin.json";

pub fn enabled(setup: &Setup) -> Vec<Plugin> {
    let record = read(&setup.user_folder().join("plugins/installed_plugins.json"));
    let applies = |install: &&Value| {
        install["projectPath"].as_str().is_none_or(|path| setup.project.holds(&paths::resolve(path.as_ref())))
    };
    let mut plugins = Vec::new();
    for (id, installs) in record["plugins"].as_object().into_iter().flatten() {
        let is_enabled = setup.setting(&format!("/enabledPlugins/{id}")).is_some_and(|(value, _)| *value == true);
        let install = installs.as_array().into_iter().flatten().find(applies);
        if is_enabled && let Some(root) = install.and_then(|install| install["installPath"].as_str()) {
            let root = Path::new(root);
            let (hook_files, agent_places) = (hook_files(root), places(root, "agents", "agents"));
            plugins.push(Plugin { root: root.into(), is_tenter: is_tenter(id), hook_files, agent_places });
        }
    }
    plugins
}

pub fn is_tenter(id: &str) -> bool {
    id.split('@').next() == Some(PROGRAM)
}

fn hook_files(root: &Path) -> Vec<PathBuf> {
    let mut files = places(root, "hooks", "hooks/hooks.json");
    // The manifest may hold the hooks themselves.
    files.push(root.join(MANIFEST));
    files
}

/// The usual place for one kind of part, and those that the manifest names.
fn places(root: &Path, key: &str, usual: &str) -> Vec<PathBuf> {
    let manifest = read(&root.join(MANIFEST));
    let named = manifest[key].as_array().map_or(std::slice::from_ref(&manifest[key]), Vec::as_slice);
    let named = named.iter().filter_map(Value::as_str).chain([usual]);
    let mut places: Vec<_> = named.map(|path| paths::tidy(&root.join(path))).collect();
    places.sort();
    places.dedup();
    places
}

fn read(path: &Path) -> Value {
    document::read(path).ok().flatten().and_then(|text| Syntax::Json.parse(&text).ok()).unwrap_or_default()
}
