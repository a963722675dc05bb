//! Tells the model, at the start of a session, what the project is built with and what its state files say.

mod packages;
mod stacks;

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;
use tenter_sdk::serde::de::IgnoredAny;

export!(injector = inject, manifest = manifest);

const STACK: u8 = 170;
const STATE: u8 = 160;
const MOST_FILES: usize = 20;
/// The bytes of one state file that the model is given.
const EXCERPT: usize = 4000;
const CONTEXT: &str = ".tenter/context.json";
const STARTERS: [(&str, &str); 2] =
    [(".tenter/rules.md", include_str!("starter-rules.md")), (CONTEXT, include_str!("starter-context.json"))];

#[settings]
#[serde(default)]
struct Settings {
    files: Strings,
    scaffold: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { files: [CONTEXT].into_iter().collect(), scaffold: false }
    }
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for entry in &settings.files {
        glob::validate(entry).map_err(|error| error.context("setting `files`"))?;
        if entry.is_empty() || entry.starts_with('!') || !path::stays_in_project(entry) {
            return Err(format!("setting `files`: `{entry}` is not a path inside the project").into());
        }
    }
    let starters = || STARTERS.iter().filter(|_| settings.scaffold).map(|(file, _)| *file);
    Ok(Manifest::new()
        .reads([format!("**/{}", packages::MARKERS)])
        .reads(settings.files.iter().map(|entry| path::join("", entry)))
        .reads(starters())
        .creates(starters()))
}

fn inject(_: &Event, project: &Project, settings: &Settings) -> Result<Vec<Note>> {
    let mut faults = Vec::new();
    let stacks = packages::describe(project, &mut faults).join("\n");
    let mut notes = Note::parts("This project's stack and commands", &stacks, STACK);

    let mut files = Vec::new();
    for entry in &settings.files {
        match project.find(&path::join("", entry)) {
            Ok(found) => files.extend(found),
            Err(error) => faults.push(error.into()),
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.clone()));
    for file in files.iter().take(MOST_FILES) {
        match state_file(project, file) {
            Ok(text) => notes.extend(Note::parts(&format!("State file {file}"), &text, STATE)),
            Err(error) => faults.push(error),
        }
    }
    if files.len() > MOST_FILES {
        faults.push(format!("`files` matches {} files, and only {MOST_FILES} are shown", files.len()).into());
    }
    for (file, content) in STARTERS.iter().filter(|_| settings.scaffold) {
        if !project.exists(file).unwrap_or(true) && scaffold(file, content).is_err() {
            faults.push(format!("`{file}` was not created; `tenter trust` allows that").into());
        }
    }
    notes.extend(common::notes::faults("Tell the user about these files", faults));
    Ok(notes)
}

fn state_file(project: &Project, file: &str) -> Result<String> {
    let text = project.read_prose(file)?;
    if file.to_lowercase().ends_with(".json") && !text.trim().is_empty() {
        serde_json::from_str::<IgnoredAny>(&text).map_err(|error| format!("`{file}` is not valid JSON: {error}"))?;
    }
    Ok(match text.len() > EXCERPT {
        true => format!("{}… (read the file for the rest)", &text[..text.floor_char_boundary(EXCERPT)]),
        false => text,
    })
}
