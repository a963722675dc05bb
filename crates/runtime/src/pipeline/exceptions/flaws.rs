//! Why an exception can have no effect.

use tenter_core::config::{Exception, Instance, Layer};
use tenter_core::decision::{NO_COPY, UNPARSED};
use tenter_core::{names, text};

use super::pattern::Pattern;
use crate::pipeline::Pipeline;

impl Pipeline {
    /// `guests` are those that run.
    pub fn flaw_of(&mut self, exception: &Exception, guests: &[Instance]) -> Option<String> {
        let Exception { guest: name, except, .. } = exception;
        if [UNPARSED, NO_COPY].contains(&except.rule.as_str()) {
            return Some(format!("`{}` is about a whole call, so only `override` can change it", except.rule));
        }
        if let Some(Err(cause)) = except.command.as_ref().map(|text| Pattern::parse(text, &self.workspace)) {
            return Some(format!("its `command` can never match: {cause}"));
        }
        if except.path.as_ref().is_some_and(|path| path.trim() != path || path.split('/').any(|part| part == "..")) {
            return Some("its `path` can never match: write it with no `..`, and no space at either end".into());
        }
        let namesakes = Vec::from_iter(guests.iter().filter(|guest| guest.name == *name));
        let mut rules = Vec::new();
        let mut is_reached = false;
        for guest in &namesakes {
            // A guest that cannot be loaded is reported by itself.
            let listed = self.prepare(guest).map(|prepared| prepared.manifest.rules).unwrap_or_default();
            if listed.iter().any(|rule| rule.name == except.rule) && !exception.reaches(guest) {
                return Some(out_of_reach(guest));
            }
            is_reached |=
                exception.reaches(guest) && (listed.is_empty() || listed.iter().any(|it| it.name == except.rule));
            rules.extend(listed.into_iter().map(|rule| rule.name));
        }
        match (namesakes.first(), names::nearest(&except.rule, rules.iter().map(String::as_str))) {
            _ if is_reached => None,
            (None, _) => Some(format!("no guest named `{name}` runs here")),
            (Some(guest), None) => Some(out_of_reach(guest)),
            (_, Some(nearest)) => {
                Some(format!("{name} has no rule `{}`; did you mean `{nearest}`?", text::clip(&except.rule, 100)))
            }
        }
    }
}

fn out_of_reach(guest: &Instance) -> String {
    match guest.layer {
        Layer::Managed => {
            format!("{} is managed, and only the managed configuration can make an exception", guest.name)
        }
        layer => {
            format!("{} also runs from the {layer} layer, so put the exception there or in the local one", guest.name)
        }
    }
}
