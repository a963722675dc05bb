//! Holds a subagent's last message to the form that its type owes, and to the tests that it ran.

mod changes;
mod claims;
mod custom;
mod findings;
mod fixer;
mod form;
mod implementer;
mod outline;
mod reviewer;
mod seen;
mod shown;

use std::collections::BTreeMap;

use tenter_sdk::Agents;
use tenter_sdk::prelude::*;

use crate::claims::Claims;
use crate::custom::Custom;
use crate::form::{Form, STANDARD};
use crate::outline::Outline;
use crate::seen::Seen;

export!(validator = validate, injector = announce, manifest = manifest);

/// How many missing parts one answer names.
const NAMED: usize = 20;

#[settings]
#[derive(Default)]
#[serde(default)]
struct Settings {
    /// By the name of the form that they owe.
    agents: Option<BTreeMap<String, Agents>>,
    forms: BTreeMap<String, Custom>,
}

impl Settings {
    fn form(&self, name: &str) -> Option<Form<'_>> {
        let standard = || STANDARD.iter().find(|(own, _)| *own == name).map(|(_, form)| *form);
        self.forms.get(name).map(Form::Custom).or_else(standard)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let standard = STANDARD.iter().map(|(name, _)| *name).filter(|name| !self.forms.contains_key(*name));
        standard.chain(self.forms.keys().map(String::as_str))
    }

    /// With no `agents`, a form is owed by the types that end in its name.
    fn owed_by(&self, event: &Event) -> Vec<(&str, Form<'_>)> {
        let Some(kind) = event.agent().and_then(|agent| agent.kind).filter(|it| !it.is_empty()) else { return vec![] };
        let is_owed = |name: &&str| match &self.agents {
            Some(agents) => agents.get(*name).is_some_and(|agents| agents.include_type(&kind)),
            None => ends_in_word(&kind.to_lowercase(), &name.to_lowercase()),
        };
        self.names().filter(is_owed).filter_map(|name| Some((name, self.form(name)?))).collect()
    }
}

fn ends_in_word(text: &str, word: &str) -> bool {
    text.strip_suffix(word).is_some_and(|start| !start.ends_with(char::is_alphabetic))
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let is_used = |name: &str| settings.agents.as_ref().is_none_or(|agents| agents.contains_key(name));
    if let Some(name) = settings.agents.iter().flat_map(BTreeMap::keys).find(|name| settings.form(name).is_none()) {
        let names = Vec::from_iter(settings.names()).join(", ");
        let advice = format!("each key is a form ({names}), and its value a regex for agent types");
        return Err(format!("setting `agents`: there is no form `{name}`; {advice}").into());
    }
    for (name, form) in &settings.forms {
        let checked = if is_used(name) { form.validate() } else { Err("`agents` gives this form to no agent".into()) };
        checked.map_err(|error| error.context(format!("setting `forms.{name}`")))?;
    }
    let mut forms = settings.names().filter(|name| is_used(name)).filter_map(|name| settings.form(name));
    let watches = forms.any(|form| form.is_read_only() || form.tells_of_tests());
    Ok(Manifest::new()
        .events(["subagent-start", "subagent-stop"])
        .events(watches.then_some("post-tool"))
        .tool_kinds(["shell", "write", "delegate", "mcp", "other"])
        .agents(settings.agents.iter().flat_map(BTreeMap::values).flat_map(Agents::types)))
}

fn announce(event: &Event, _: &Project, settings: &Settings) -> Result<Option<Note>> {
    if event.name() != "subagent-start" {
        return Ok(None);
    }
    Ok(settings.owed_by(event).first().map(|(name, form)| {
        let also = if form.is_read_only() { "Change no file. " } else { "" };
        Note::new(format!("{also}Your last message is checked against the {name} form:\n\n{}", form.template()))
            .priority(200)
    }))
}

fn validate(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Finding>> {
    let owed = settings.owed_by(event);
    let (Some(agent), Some(&(name, form))) = (event.agent(), owed.first()) else { return Ok(vec![]) };
    match event.name() {
        "post-tool" if form.is_read_only() => changes::record(&agent.id, event, project)?,
        "post-tool" if form.tells_of_tests() => seen::record(&agent.id, event)?,
        "subagent-start" if form.tells_of_tests() => seen::begin(&agent.id, event)?,
        _ => {}
    }
    if event.name() != "subagent-stop" {
        return Ok(vec![]);
    }
    let mut found = Vec::new();
    if owed.len() > 1 {
        let (kind, names) = (agent.kind.unwrap_or_default(), Vec::from_iter(owed.iter().map(|it| it.0)).join(" and "));
        let message = format!(
            "The type `{kind}` matches the forms {names}; only {name} is checked. Narrow `agents` in `report`."
        );
        found.push(Finding::warning("two-forms", message));
    }
    let text = event.text().unwrap_or_default();
    let outline = Outline::of(&text);
    if form.is_read_only() {
        found.extend(changes::judge(&agent.id, &outline)?);
    }
    let claims = form.tells_of_tests().then(|| Claims::of(&outline, matches!(form, Form::Fixer)));
    if let Some((claims, seen)) = claims.as_ref().zip(Seen::of(&agent.id)?) {
        found.extend(claims.judge(&seen, project));
    }
    let missing = form.missing(&text, &outline, claims.as_ref().is_some_and(Claims::is_untested));
    if !missing.is_empty() {
        found.extend(missing.into_iter().take(NAMED));
        // A warning, so that overriding the errors leaves nothing that blocks.
        let message = format!("Send your whole report again, in the {name} form:\n\n{}", form.template());
        found.push(Finding::warning("form", message));
    }
    Ok(found)
}
