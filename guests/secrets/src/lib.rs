//! Keeps secrets from the model, from source and from git. `docs/guests/secrets.md` draws the line.

mod commands;
mod environment;
mod expansions;
mod files;
mod filters;
mod flow;
mod inline;
mod judges;
mod patterns;
mod prompts;
mod reads;
mod redaction;
mod rules;
mod searches;
mod staging;
#[cfg(test)]
mod tests;
mod tracing;
mod writes;
mod written;

use tenter_sdk::prelude::*;

use crate::files::SecretFiles;
use crate::flow::Flow;

#[settings]
#[derive(Default)]
#[serde(default)]
struct Settings {
    paths: Strings,
    allow: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for (name, globs) in [("paths", &settings.paths), ("allow", &settings.allow)] {
        for entry in globs {
            if entry.trim_matches(['/', '.']).is_empty() {
                return Err(format!("setting `{name}`: `{entry}` names no file").into());
            }
            glob::validate(entry).map_err(|error| error.context(format!("setting `{name}`")))?;
        }
    }
    // The host knows the same names and token formats, but nothing of the paths in the settings.
    let reads = Interest::new().access(["read"]);
    let reads = if settings.paths.is_empty() { reads.secret(["path", "content"]) } else { reads };
    let writes = Interest::new().access(["write"]).secret(["token"]);
    let calls = [
        vec![reads, writes],
        commands::interests()?,
        environment::interests(),
        searches::interests(),
        staging::interests(),
    ]
    .concat();
    let mut manifest = Manifest::new()
        .events(["pre-tool", "post-tool", "prompt"])
        .reads(searches::globs())
        .wants(["secrets", "redact"])
        .interests(calls.into_iter().map(|interest| interest.event(["pre-tool"])))
        .interests([Interest::new().secret(["prompt", "output"])]);
    for rule in rules::ALL {
        manifest = manifest.rule(rule.name, rule.summary);
    }
    for rule in commands::RULES {
        manifest = manifest.rule(rule.name, format!("A command that {}", rule.message));
    }
    Ok(manifest)
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    match event.name() {
        "prompt" => Ok(Vec::from_iter(prompts::check(event))),
        "pre-tool" => check_call(event, project, &SecretFiles::new(project, &settings.paths, &settings.allow)?),
        _ => Ok(Vec::new()),
    }
}

fn check_call(event: &Event, project: &Project, files: &SecretFiles) -> Result<Vec<Verdict>> {
    let text = event.shell().unwrap_or_default();
    let flow = Flow::new(event, &text, files)?;
    let mut verdicts = reads::check(&flow, project);
    verdicts.extend(searches::check(&flow, project));
    verdicts.extend(staging::check(&flow, project));
    verdicts.extend(environment::check(&flow));
    verdicts.extend(commands::check(&flow, project)?);
    verdicts.extend(writes::check(event, files)?);
    Ok(verdicts)
}

/// With this role, the host also lets a prompt through if the guest fails.
fn inject(event: &Event) -> Result<Vec<Note>> {
    Ok(Vec::from_iter(prompts::advice(event).map(Note::new)))
}

fn redact(text: &str, event: &Event, project: &Project, settings: &Settings) -> Result<String> {
    Ok(redaction::redact(text, event, &SecretFiles::new(project, &settings.paths, &settings.allow)?))
}

export!(guard = check, injector = inject, filter = redact, manifest = manifest);
