//! Gives the model an identity and the latest facts at the start, and at each prompt the notes that match it.

mod command;
mod date;
mod folder;
mod index;
mod indexer;
mod notes;
mod rank;
mod vocabulary;
mod words;

use std::collections::BTreeMap;

use tenter_sdk::prelude::*;

use crate::folder::Folder;
use crate::index::Index;

export!(injector = inject, manifest = manifest);

const IDENTITY: u8 = 210;
const AGENT: u8 = 190;
const SHARED: u8 = 180;
const RECALLED: u8 = 180;
const FACTS: u8 = 150;
/// The bytes of one note or fact that the model is given.
const EXCERPT: usize = 1500;

#[settings]
#[serde(default)]
struct Settings {
    dir: String,
    identity: String,
    max_facts: u8,
    max_notes: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self { dir: ".tenter/memory".into(), identity: String::new(), max_facts: 10, max_notes: 5 }
    }
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let dir = &settings.dir;
    if path::join("", dir).is_empty() || !path::stays_in_project(dir) || glob::is_pattern(dir) || dir.contains('\\') {
        return Err(format!("setting `dir`: `{dir}` is not a folder inside the project, such as `docs/memory`").into());
    }
    Ok(Manifest::new()
        .events(["session-start", "subagent-start", "command"])
        .events((settings.max_notes > 0).then_some("prompt"))
        .reads([path::join(dir, "**")])
        .creates([path::join(dir, &format!("{}/*.md", folder::ADDED))]))
}

fn inject(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Note>> {
    let mut folder = Folder::new(project, &settings.dir);
    let mut notes = match event.name() {
        "command" => return command::obey(event, project, &mut folder),
        "session-start" => begin_session(&mut folder, settings)?,
        "subagent-start" => begin_subagent(&mut folder, event)?,
        // A harness's own prompts, such as a task's notification, ask nothing.
        _ if event.by_person() || event.agent().is_some() => {
            recall(&mut folder, &event.text().unwrap_or_default(), settings.max_notes.into())?
        }
        _ => Vec::new(),
    };
    notes.extend(common::notes::faults("Tell the user that this memory was not loaded", &folder.faults));
    Ok(notes)
}

fn begin_session(folder: &mut Folder<'_>, settings: &Settings) -> Result<Vec<Note>> {
    let files = folder.top_files()?;
    let mut notes = Note::parts("Identity, from tenter's configuration", &settings.identity, IDENTITY);
    for file in files.iter().filter(|file| folder::is_named(file, folder::IDENTITY)) {
        notes.extend(Note::parts(&format!("Identity, from {file}"), &folder.read(file), IDENTITY));
    }
    for file in files.iter().filter(|file| folder::holds_facts(file)) {
        notes.extend(latest_facts(folder, file, std::slice::from_ref(file), settings));
    }
    let (dir, added) = (folder.added_dir(), folder.added_files()?);
    notes.extend(latest_facts(folder, &dir, &added, settings));
    if settings.max_notes > 0 {
        let index = indexer::refresh(folder, indexer::SMALL_STEP)?;
        folder.faults.extend(index.faults);
    }
    Ok(notes)
}

/// Each fact is a note, so that the host says it once if two layers give it, however many each of them gives.
fn latest_facts(folder: &mut Folder<'_>, source: &str, files: &[String], settings: &Settings) -> Vec<Note> {
    let newest_first = files.iter().rev().flat_map(|file| {
        let text = folder.read(file);
        let spans = folder.split(file, &text).into_iter().rev();
        spans.map(move |span| excerpt(&span.entry(file, &text).to_string()))
    });
    let facts = Vec::from_iter(newest_first.take(settings.max_facts.into()));
    let heading = (!facts.is_empty()).then(|| format!("Latest facts, newest first, from {source}:"));
    let note = |(text, age)| Note::new(text).priority(FACTS.saturating_sub(age));
    heading.into_iter().chain(facts).zip(0_u8..=u8::MAX).map(note).collect()
}

/// The type is compared with the names that exist and never made into a path, so it cannot lead anywhere else.
fn begin_subagent(folder: &mut Folder<'_>, event: &Event) -> Result<Vec<Note>> {
    let own = event.agent().and_then(|agent| agent.kind).map(|kind| format!("{kind}.md"));
    let mut notes = Vec::new();
    for file in [folder.top_files()?, folder.agent_files()?].concat() {
        if folder::is_named(&file, folder::SHARED) {
            notes.extend(Note::parts(&format!("Shared memory, from {file}"), &folder.read(&file), SHARED));
        } else if own.as_ref().is_some_and(|own| folder::is_named(&file, own)) {
            notes.extend(Note::parts(&format!("Your memory, from {file}"), &folder.read(&file), AGENT));
        }
    }
    Ok(notes)
}

fn recall(folder: &mut Folder<'_>, prompt: &str, most: usize) -> Result<Vec<Note>> {
    let query = words::query(prompt);
    if query.iter().all(|term| term.is_weak) {
        return Ok(Vec::new());
    }
    let index = indexer::refresh(folder, indexer::STEP)?;
    let mut notes = Vec::new();
    for ((file, text), rank) in look_up(folder, &rank::best(&index, &query, most))?.into_iter().zip(0_u8..=u8::MAX) {
        let note = Note::new(format!("Recalled from {file}:\n{text}"));
        notes.push(note.priority(RECALLED.saturating_sub(rank.saturating_mul(10))));
    }
    if index.resume_at.is_some() {
        let searched = index.lengths.len();
        notes.push(Note::new(format!("Memory is still being indexed; only {searched} notes were searched so far.")));
    }
    Ok(notes)
}

/// The file and the text of each of these notes in the index.
fn look_up(folder: &mut Folder<'_>, notes: &[usize]) -> Result<Vec<(String, String)>> {
    let (mut found, mut texts) = (Vec::new(), BTreeMap::new());
    for &note in notes {
        let (file, span) = Index::place(note)?;
        let text = texts.entry(file.clone()).or_insert_with(|| folder.read(&file));
        let shown = excerpt(&span.entry(&file, text).to_string());
        found.push((file, shown));
    }
    Ok(found)
}

fn excerpt(text: &str) -> String {
    match text.len() > EXCERPT {
        true => format!("{}… (the file has the rest)", &text[..text.floor_char_boundary(EXCERPT)]),
        false => text.into(),
    }
}
