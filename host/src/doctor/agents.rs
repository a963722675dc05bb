//! The agent types that exist here, for finding a pattern that matches none.

use std::collections::BTreeSet;
use std::path::Path;

use tenter_harness::health::Setup;
use tenter_harness::wiring::document::{self, Syntax};

const DEPTH_LIMIT: usize = 8;

pub fn known(setups: &[Setup]) -> BTreeSet<String> {
    let mut names = BTreeSet::from(["main".to_owned()]);
    for setup in setups {
        let health = &setup.site.health;
        names.extend(health.built_in_agents.iter().map(|name| name.to_string()));
        let own = [setup.project.root.join(setup.site.folder), setup.user_folder()];
        let of_plugins = setup.plugins.iter().flat_map(|plugin| plugin.agent_places.clone());
        for place in own.map(|folder| folder.join(health.agents_folder)).into_iter().chain(of_plugins) {
            let mut walk = ignore::WalkBuilder::new(place);
            walk.standard_filters(false).follow_links(true).max_depth(Some(DEPTH_LIMIT));
            names.extend(walk.build().flatten().filter_map(|entry| name_in(entry.path())));
        }
    }
    names
}

/// The name that a definition gives, or else its file's.
fn name_in(path: &Path) -> Option<String> {
    let extension = path.extension()?.to_str().filter(|extension| matches!(*extension, "md" | "toml"))?;
    let text = document::read(path).ok()??;
    let text = tenter_core::text::without_bom(&text);
    let fields = if extension == "toml" {
        toml::from_str(text).ok()
    } else {
        // Only this line is parsed: harnesses forgive a description that is not valid YAML.
        let mut front_matter = text.lines().skip(1).take_while(|line| line.trim() != "---");
        front_matter.find(|line| line.starts_with("name:")).and_then(|line| Syntax::Yaml.parse(line).ok())
    };
    fields.unwrap_or_default()["name"].as_str().or(path.file_stem()?.to_str()).map(str::to_owned)
}
