//! Which folders are plugins: those with a manifest, and those that a marketplace lists.

use std::collections::{BTreeMap, BTreeSet};

use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::lint::{below, items};
use crate::plugin::{MANIFEST, MARKETPLACE, Plugin};

type Found = BTreeMap<String, Plugin>;

/// The innermost plugin around each file. Outside a plugin this costs one look-up for each folder above.
pub fn holding(files: &[&str], project: &Project) -> Vec<Plugin> {
    let mut found = around(files, project);
    let innermost = |file: &&str| found.keys().rfind(|root| path::is_inside(file, root)).cloned();
    let roots: BTreeSet<_> = files.iter().filter_map(innermost).collect();
    roots.iter().filter_map(|root| found.remove(root)).collect()
}

/// The plugins at or below a folder; if there are none, the one around it, or else the folder if it looks like one.
pub fn at(folder: &str, project: &Project) -> Result<Vec<Plugin>> {
    if !project.exists(folder)? {
        return Ok(Vec::new());
    }
    let mut found = around(&[folder], project);
    for file in project.find(&below(folder, "**/.claude-plugin/*.json"))? {
        add(path::ancestors(&file).nth(2).unwrap_or_default(), project, &mut found);
    }
    let inside: Vec<_> = found.into_values().filter(|plugin| path::is_inside(&plugin.root, folder)).collect();
    let plugins = if inside.is_empty() { holding(&[folder], project) } else { inside };
    let has = |part: &&str| project.exists(&path::join(folder, part)) == Ok(true);
    if plugins.is_empty() && ["commands", "agents", "skills", "hooks/hooks.json"].iter().any(has) {
        return Ok(vec![Plugin::at(folder)]);
    }
    Ok(plugins)
}

fn around(files: &[&str], project: &Project) -> Found {
    let folders: BTreeSet<_> = files.iter().flat_map(|file| path::ancestors(file).chain([""])).collect();
    let mut found = Found::new();
    for folder in folders.into_iter().filter(|it| project.exists(&path::join(it, ".claude-plugin")) == Ok(true)) {
        add(folder, project, &mut found);
    }
    found
}

fn add(folder: &str, project: &Project, found: &mut Found) {
    let marketplace = path::join(folder, MARKETPLACE);
    if project.exists(&path::join(folder, MANIFEST)) == Ok(true) {
        plugin_at(folder, found);
    }
    if project.exists(&marketplace) != Ok(true) {
        return;
    }
    // Its root is its own file, so that the rest of the repository is not taken for a plugin.
    plugin_at(&marketplace, found);
    let listing: Value = project.read_json(&marketplace).unwrap_or_default();
    for entry in items(&listing["plugins"]) {
        if let Some(root) = Plugin::listed_root(folder, &listing, entry) {
            plugin_at(&root, found).entries.push((marketplace.clone(), entry.clone()));
        }
    }
}

fn plugin_at<'a>(root: &str, found: &'a mut Found) -> &'a mut Plugin {
    found.entry(root.into()).or_insert_with(|| Plugin::at(root))
}
