//! A form that the user defines.

use std::collections::BTreeMap;

use tenter_sdk::Regex;
use tenter_sdk::prelude::*;

use crate::outline::{Label, Outline};

#[settings]
#[derive(Default)]
#[serde(default)]
pub struct Custom {
    sections: Strings,
    /// By the id of the part.
    matches: BTreeMap<String, Regex>,
    pub read_only: bool,
    template: Option<String>,
}

impl Custom {
    pub fn validate(&self) -> Result<()> {
        if self.sections.is_empty() && self.matches.is_empty() && !self.read_only {
            return Err("it asks for nothing; give `sections`, `matches` or `read-only`".into());
        }
        if self.sections.iter().any(|section| section.trim().is_empty()) {
            return Err("one of `sections` is empty".into());
        }
        Ok(())
    }

    pub fn template(&self) -> String {
        self.template.clone().unwrap_or_else(|| {
            let sections = self.sections.iter().map(|section| format!("## {section}\n<text>\n"));
            let matches = self.matches.iter().map(|(id, it)| format!("<{id}: text that matches /{}/>\n", it.as_str()));
            sections.chain(matches).collect()
        })
    }

    pub fn missing(&self, text: &str, outline: &Outline) -> Vec<Finding> {
        let any = Label::literal(&self.sections);
        let sections = self.sections.iter().filter(|name| !outline.has(&Label::literal(&[name]), &any)).map(|name| {
            let id = name.trim_matches(['#', ' ', ':']).to_lowercase().replace(' ', "-");
            Finding::error(id, format!("The report lacks a section \"{name}\" with something in it."))
        });
        let text = text.replace("\r\n", "\n");
        let matches = self.matches.iter().filter(|(_, pattern)| !pattern.is_match(&text)).map(|(id, pattern)| {
            Finding::error(id, format!("The report lacks its {id}: text that matches /{}/.", pattern.as_str()))
        });
        sections.chain(matches).collect()
    }
}
