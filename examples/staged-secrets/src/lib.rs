//! Denies a commit that would add a credential to the repository.

mod tokens;

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;
use tenter_sdk::{GitVersion, ViewErrorKind};

#[settings]
struct Settings {
    #[serde(default)]
    ignore: Strings,
}

const SCHEMA: &str = r#"{
    "type": "object",
    "additionalProperties": false,
    "properties": {
        "ignore": {
            "description": "Globs of the files that may hold credentials, such as test data.",
            "type": ["string", "array"],
            "items": { "type": "string" }
        }
    }
}"#;

fn manifest() -> Manifest {
    Manifest::new()
        .summary("Denies a commit that would add a credential")
        .tool_kinds([ToolKind::Shell])
        .interests([Interest::new().program(["git"]).word(["commit"])])
        .reads(["**"])
        // Without this grant, a staged `.env` would be hidden from it.
        .wants(["secrets"])
        .rule("credential", "A staged line holds a credential")
        .rule("stage-first", "One call both stages and commits")
        .rule("unchecked", "A staged file cannot be read")
        .time_ms(5000)
        .settings_schema(SCHEMA)
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let calls = event.invocations()?;
    let Some(last_commit) = calls.iter().rposition(|call| call.is("git commit") && !call.dry_run) else {
        return Ok(Vec::new());
    };
    if calls[..=last_commit].iter().any(stages) {
        let message = "Run `git add` in one call and a plain `git commit` in the next, so that it can be checked.";
        return Ok(vec![Verdict::deny("stage-first", message)]);
    }
    let staged = event.targets("staged-file")?;
    let paths = staged.iter().map(|file| &file.name).filter(|path| !glob::matches_any(&settings.ignore, path));
    Ok(paths.filter_map(|path| judge(project, path)).collect())
}

/// The guard runs before the call, so it cannot see what the call itself would stage.
fn stages(call: &Invocation) -> bool {
    let takes_more = call.has("--all") || call.operand_texts().next().is_some();
    call.is("git add") || call.is("git stage") || (call.is("git commit") && takes_more)
}

fn judge(project: &Project, path: &str) -> Option<Verdict> {
    let staged = match project.git_read(GitVersion::Index, path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        // The commit deletes it.
        Err(error) if error.kind == ViewErrorKind::NotFound => return None,
        Err(error) => return Some(Verdict::ask("unchecked", format!("It was not checked for credentials: {error}"))),
    };
    let found = staged.lines().zip(1..).filter_map(|(line, number)| Some((line, number, tokens::kind_in(line)?)));
    let found = Vec::from_iter(found);
    if found.is_empty() {
        return None;
    }
    // What the last commit has already is not this one's doing.
    let committed = project.git_read(GitVersion::Head, path).unwrap_or_default();
    let committed = String::from_utf8_lossy(&committed);
    let known = BTreeSet::from_iter(committed.lines());
    let (_, number, kind) = found.into_iter().find(|(line, ..)| !known.contains(line))?;
    // The model reads the message, so it never quotes the line.
    let message = format!("{path}:{number} holds {kind}. Move it to the environment, and stage the file again.");
    Some(Verdict::deny("credential", message))
}

export!(guard = check, manifest = manifest);
