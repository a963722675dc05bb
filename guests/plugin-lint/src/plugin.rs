//! Where a plugin keeps its parts, by default and by its manifest.

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::lint::{Lint, items};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

pub struct Plugin {
    pub root: String,
    /// Each marketplace file that lists it, with the entry, which can stand in for a manifest.
    pub entries: Vec<(String, Value)>,
}

#[derive(Default)]
pub struct Layout {
    pub name: String,
    /// Files and folders.
    pub commands: BTreeSet<String>,
    pub agents: BTreeSet<String>,
    /// Skills, and folders of skills.
    pub skills: BTreeSet<String>,
    /// Each table of events, with the file that holds it.
    pub hooks: Vec<(String, Value)>,
}

impl Plugin {
    pub fn at(root: &str) -> Self {
        Self { root: root.into(), entries: Vec::new() }
    }

    /// None for a plugin that is fetched from elsewhere.
    pub fn listed_root(folder: &str, listing: &Value, entry: &Value) -> Option<String> {
        let source = entry["source"].as_str()?;
        let base = listing["metadata"]["pluginRoot"].as_str().filter(|_| !source.starts_with('.'));
        Some(path::join(&path::join(folder, base.unwrap_or_default()), source))
    }

    pub fn layout(&self, lint: &mut Lint) -> Layout {
        let file = lint.in_plugin(MANIFEST);
        let manifest = lint.json(&file).inspect(|manifest| check_name(&file, manifest, lint)).map(|it| (file, it));
        let manifests: Vec<_> = manifest.iter().chain(&self.entries).collect();
        let name = manifests.iter().find_map(|(_, manifest)| manifest["name"].as_str());
        let mut layout = Layout { name: name.unwrap_or_default().into(), ..Layout::default() };
        let mut hook_files = BTreeSet::from([lint.in_plugin("hooks/hooks.json")]);
        for (file, manifest) in &manifests {
            layout.commands.extend(paths(file, manifest, "commands", lint));
            layout.agents.extend(paths(file, manifest, "agents", lint));
            layout.skills.extend(paths(file, manifest, "skills", lint));
            hook_files.extend(paths(file, manifest, "hooks", lint));
            let inline = items(&manifest["hooks"]).iter().filter(|hooks| !hooks.is_string());
            layout.hooks.extend(inline.map(|hooks| (file.clone(), hooks.clone())));
        }
        // Named commands and agents replace the default folder; skills and hooks add to theirs.
        for (key, places) in [("commands", &mut layout.commands), ("agents", &mut layout.agents)] {
            if manifests.iter().all(|(_, manifest)| manifest[key].is_null()) {
                places.insert(lint.in_plugin(key));
            }
        }
        layout.skills.insert(lint.in_plugin("skills"));
        let named = [&layout.commands, &layout.agents, &layout.skills, &hook_files];
        for part in ["commands", "agents", "skills", "hooks"] {
            let folder = lint.in_plugin(&format!(".claude-plugin/{part}"));
            let is_named = named.into_iter().flatten().any(|place| path::is_inside(place, &folder));
            if lint.project.exists(&folder) == Ok(true) && !is_named {
                lint.warning(
                    "misplaced",
                    &folder,
                    format!("Move `{part}` out of `.claude-plugin`, or it is not read."),
                );
            }
        }
        layout.hooks.extend(hook_files.into_iter().filter_map(|file| Some((file.clone(), events_in(&file, lint)?))));
        layout
    }
}

pub fn check_marketplace(file: &str, lint: &mut Lint) {
    let Some(listing) = lint.json(file) else { return };
    check_name(file, &listing, lint);
    let folder = path::ancestors(file).nth(2).unwrap_or_default();
    for entry in items(&listing["plugins"]) {
        check_name(file, entry, lint);
        // It may be a submodule, or a folder that is yet to be written.
        if let Some(root) = Plugin::listed_root(folder, &listing, entry).filter(|root| lint.is_missing(root)) {
            lint.warning("bad-manifest", file, format!("There is no plugin at `{root}`. Create it or fix `source`."));
        }
    }
}

fn check_name(file: &str, manifest: &Value, lint: &mut Lint) {
    match manifest["name"].as_str() {
        Some(name) if !name.is_empty() && !name.contains(' ') => lint.check_name(file, name),
        _ => lint.error("bad-manifest", file, "Give it a `name` in kebab-case, with no spaces."),
    }
}

/// The usable paths under one key of a manifest.
fn paths(file: &str, manifest: &Value, key: &str, lint: &mut Lint) -> Vec<String> {
    let named: Vec<_> = match &manifest[key] {
        Value::Object(commands) if key == "commands" => commands.values().map(|it| &it["source"]).collect(),
        other => items(other).iter().collect(),
    };
    let mut usable = Vec::new();
    for named in named.into_iter().filter_map(Value::as_str) {
        let place = lint.in_plugin(named);
        let fault = match key {
            _ if !named.starts_with("./") && named != "." => "must start with `./`",
            _ if path::join("", named).split('/').next() == Some("..") => "must stay inside the plugin",
            "agents" if !named.ends_with(".md") => "must be a `.md` file, so list each agent",
            "hooks" if !named.ends_with(".json") => "must be a `.json` file",
            _ if lint.is_missing(&place) => "does not exist",
            _ => {
                usable.push(place);
                continue;
            }
        };
        lint.error("bad-manifest", file, format!("`{named}` in `{key}` {fault}."));
    }
    usable
}

fn events_in(file: &str, lint: &mut Lint) -> Option<Value> {
    let content = lint.json(file)?;
    if lint.project.read(file).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
        lint.error("invalid-json", file, "Claude Code refuses a byte-order mark here. Save the file without one.");
    }
    if content.get("hooks").or(content.get("modules")).is_none() {
        lint.error("bad-hook", file, r#"Put the events under a top-level key: {"hooks": {…}}."#);
    }
    content.get("hooks").cloned()
}
