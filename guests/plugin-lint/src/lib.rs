//! Finds what would silently not load in a Claude Code plugin.
//!
//! An error is something that Claude Code drops. What it loads all the same, or may find elsewhere, is a warning.

mod components;
mod discovery;
mod front_matter;
mod hooks;
mod lint;
mod matchers;
mod plugin;
mod scripts;

use tenter_sdk::Severity;
use tenter_sdk::prelude::*;

use crate::lint::{FINDINGS, Lint};
use crate::plugin::{MARKETPLACE, Plugin};

export!(validator = validate, injector = say_what_was_checked, manifest = manifest);

#[settings]
#[derive(Default)]
#[serde(default)]
struct Settings {
    strict: bool,
    ignore: Strings,
    extra_events: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let ids = FINDINGS.map(|(id, _)| id);
    if let Some(unknown) = settings.ignore.iter().find(|id| !ids.contains(&id.as_str())) {
        return Err(format!("setting `ignore`: `{unknown}` is not one of {}", ids.join(", ")).into());
    }
    // A manifest may put any part of a plugin in any folder.
    let manifest = Manifest::new().events(["post-tool", "command"]).tool_kinds(["write", "shell"]).reads(["**"]);
    Ok(FINDINGS.iter().fold(manifest, |manifest, (id, summary)| manifest.rule(*id, *summary)))
}

fn validate(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Finding>> {
    if event.name() == "command" {
        return Ok(check(&asked_for(event, project)?, project, settings));
    }
    if event.outcome() == Outcome::Failed {
        return Ok(Vec::new());
    }
    // A command that cannot be parsed has already run, so there is nothing left to ask about.
    let touches = event.touches().unwrap_or_default().iter().filter(|touch| touch.changes());
    let changed: Vec<_> = touches.filter_map(|touch| touch.relative.as_deref()).collect();
    let mut findings = check(&discovery::holding(&changed, project), project, settings);
    // Warnings about other files would be repeated after every write.
    let was_changed = |file: &str| changed.iter().any(|changed| path::is_inside(file, changed));
    findings.retain(|it| it.severity == Severity::Error || it.path.as_deref().is_some_and(was_changed));
    Ok(findings)
}

fn say_what_was_checked(event: &Event, project: &Project) -> Result<Option<Note>> {
    if event.name() != "command" {
        return Ok(None);
    }
    // `validate` reports a failure.
    let Ok(plugins) = asked_for(event, project) else { return Ok(None) };
    let roots: Vec<_> = plugins.iter().map(|it| if it.root.is_empty() { "." } else { &it.root }).collect();
    Ok(Some(Note::new(format!("Checked `{}`.", roots.join("`, `")))))
}

fn asked_for(event: &Event, project: &Project) -> Result<Vec<Plugin>> {
    let named = match &event.args()[..] {
        [] => project.root(),
        [folder] if !folder.starts_with('-') => {
            project.resolve(&path::join(&event.cwd(), &folder.replace('\\', "/")))?
        }
        _ => return Err("plugin-lint takes one folder, or nothing for the whole project".into()),
    };
    let folder = path::relative_to(&named, &project.root()).ok_or(format!("`{named}` is outside the project"))?;
    let plugins = discovery::at(folder, project)?;
    if plugins.is_empty() {
        return Err(format!("there is no plugin or marketplace in `{named}`").into());
    }
    Ok(plugins)
}

fn check(plugins: &[Plugin], project: &Project, settings: &Settings) -> Vec<Finding> {
    let mut findings = Vec::new();
    for plugin in plugins {
        let mut lint = Lint::new(project, &plugin.root);
        if plugin.root.ends_with(MARKETPLACE) {
            plugin::check_marketplace(&plugin.root, &mut lint);
        } else {
            let layout = plugin.layout(&mut lint);
            hooks::check(&layout.hooks, &settings.extra_events, &mut lint);
            components::check(&layout, &mut lint);
        }
        findings.extend(lint.findings);
    }
    findings.retain(|finding| !settings.ignore.contains(&finding.id));
    if settings.strict {
        findings.iter_mut().for_each(|finding| finding.severity = Severity::Error);
    }
    findings.sort_by(|a, b| (&a.path, a.line, &a.message).cmp(&(&b.path, b.line, &b.message)));
    findings.dedup();
    findings
}
