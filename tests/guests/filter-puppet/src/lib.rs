//! A filter that does whatever its settings say; see `../README.md`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::exports::tenter::hook::{about, filter};

wit_bindgen::generate!({
    path: "../../../wit",
    inline: "package tenter:puppet; world puppet {
        include tenter:hook/base@0.1.1;
        include tenter:hook/filtering@0.1.1;
    }",
    world: "tenter:puppet/puppet",
    generate_all,
});

struct Puppet;
export!(Puppet);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    replace: BTreeMap<String, String>,
    fail_at: Option<String>,
}

impl about::Guest for Puppet {
    fn describe(_: String) -> Result<about::Manifest, String> {
        Ok(about::Manifest {
            summary: String::new(),
            events: vec!["post-tool".into()],
            tool_kinds: Vec::new(),
            reads: Vec::new(),
            creates: Vec::new(),
            wants: Vec::new(),
            rules: Vec::new(),
            agents: Vec::new(),
        })
    }
}

impl filter::Guest for Puppet {
    fn redact(_: filter::Event, _: filter::Project, settings: String, text: String) -> Result<String, String> {
        let Settings { replace, fail_at } = serde_json::from_str(&settings).map_err(|error| error.to_string())?;
        if fail_at.is_some_and(|part| text.contains(&part)) {
            return Err("it was told to fail".into());
        }
        Ok(replace.iter().fold(text, |text, (old, new)| text.replace(old, new)))
    }
}
