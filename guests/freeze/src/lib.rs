//! Denies changes outside a boundary, which comes from the settings, from the person, or from both.

mod person;
#[cfg(test)]
mod tests;

use common::boundary::Boundary;
use tenter_sdk::prelude::*;

export!(guard = check, injector = person::obey, manifest = manifest);

const RULE: &str = "outside-boundary";
/// How many paths a reason names.
const NAMED: usize = 5;

#[settings]
struct Settings {
    #[serde(default)]
    boundary: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    validate_boundary(&settings.boundary).map_err(|error| error.context("setting `boundary`"))?;
    let changes = Interest::new().access(["write", "delete"]);
    let frozen_changes = if settings.boundary.is_empty() { changes.state([person::KEY]) } else { changes };
    Ok(Manifest::new()
        .interests([frozen_changes])
        .interests(common::slash::interests(person::WORD))
        .events(["pre-tool", "prompt", "command"])
        .tool_kinds(["shell", "write", "mcp", "other"])
        .rule(RULE, "A write or delete outside the boundary")
        .rule(person::IMPERSONATION_RULE, "The agent sends a `/freeze` or `/unfreeze` prompt"))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Option<Verdict>> {
    if event.name() != "pre-tool" {
        return Ok(None);
    }
    if let Some(refusal) = person::refuse_impersonation(event) {
        return Ok(Some(refusal));
    }
    // Each is judged alone, so neither can widen the other.
    let boundaries = [
        (&*settings.boundary, "change `boundary` in tenter's configuration"),
        (&person::boundary(), "widen the freeze, or to lift it with `tenter run freeze --off`"),
    ];
    for (entries, remedy) in boundaries.into_iter().filter(|(entries, _)| !entries.is_empty()) {
        let outside = changes_outside(entries, event, project)?;
        if !outside.is_empty() {
            let message = format!(
                "This would change {}, but everything outside {} is frozen. Keep your changes inside that, and put \
                 scratch files in the temporary folder. If the task needs more, ask the user to {remedy}.",
                listed(&outside[..outside.len().min(NAMED)]) + if outside.len() > NAMED { " and more" } else { "" },
                listed(entries),
            );
            return Ok(Some(Verdict::deny(RULE, message)));
        }
    }
    Ok(None)
}

/// Stops at one more than a reason names.
fn changes_outside(entries: &[String], event: &Event, project: &Project) -> Result<Vec<String>> {
    let mut changes = event.touches()?.iter().filter(|it| it.changes() && path::is_absolute(&it.path)).peekable();
    if changes.peek().is_none() {
        return Ok(Vec::new());
    }
    let boundary = Boundary::resolve(entries, project)?;
    let mut outside = Vec::new();
    for touch in changes {
        if !boundary.admits(touch, event) && !outside.iter().any(|path| path == touch.shown()) {
            outside.push(touch.shown().into());
        }
        if outside.len() > NAMED {
            break;
        }
    }
    Ok(outside)
}

fn validate_boundary(entries: &[String]) -> Result<()> {
    entries.iter().try_for_each(|entry| match entry.trim() {
        "" => Err("a path is empty; the whole project is `.`".into()),
        _ if entry.starts_with('!') => Err(format!("`{entry}` leaves paths out; list only what may change").into()),
        _ => glob::validate(entry),
    })
}

fn listed(paths: &[String]) -> String {
    format!("`{}`", paths.join("`, `"))
}
