//! `tenter run memory`, which the person and the agent may both use.

use std::hash::{DefaultHasher, Hash, Hasher};

use tenter_sdk::prelude::*;

use crate::folder::Folder;
use crate::{EXCERPT, date, indexer, rank, words};

const USAGE: &str = "memory takes `add TEXT…` or `search WORDS…`";
const MOST_SHOWN: usize = 20;

pub fn obey(event: &Event, project: &Project, folder: &mut Folder<'_>) -> Result<Vec<Note>> {
    let args = event.args();
    let Some((verb, rest)) = args.split_first() else { return Err(USAGE.into()) };
    let rest = match rest.first().map(String::as_str) {
        Some("-h" | "--help") => &[],
        Some("--") => &rest[1..],
        _ => rest,
    };
    // On one line, no text can be taken for a heading, front matter or a second fact.
    let text = Vec::from_iter(rest.iter().flat_map(|arg| arg.split_whitespace())).join(" ");
    match verb.as_str() {
        "add" if !text.is_empty() => add(&text, event.time(), project, folder).map(|said| vec![Note::new(said)]),
        "search" if !text.is_empty() => search(&text, folder),
        _ => Err(USAGE.into()),
    }
}

fn add(fact: &str, time: u64, project: &Project, folder: &mut Folder<'_>) -> Result<String> {
    let line = format!("- {}", fact.strip_prefix("- ").unwrap_or(fact));
    if line.len() > EXCERPT {
        let dir = &folder.dir;
        return Err(format!("a fact takes up to {EXCERPT} bytes; write a longer note as a file in `{dir}`").into());
    }
    // The mark keeps two facts of one moment apart, and finds a repeated one without reading every file.
    let mut hasher = DefaultHasher::new();
    line.hash(&mut hasher);
    let ending = format!("-{:06x}.md", hasher.finish() & 0xFF_FFFF);
    let is_same = |file: &&String| file.ends_with(&ending) && project.read_text(file).is_ok_and(|it| it.trim() == line);
    if let Some(file) = folder.added_files()?.iter().find(is_same) {
        return Ok(format!("That is already in {file}."));
    }
    let file = format!("{}/{}{ending}", folder.added_dir(), date::for_file_name(time));
    scaffold(&file, &format!("{line}\n")).map_err(|error| format!("{error}; see `tenter trust`"))?;
    Ok(format!("Added {file}."))
}

fn search(text: &str, folder: &mut Folder<'_>) -> Result<Vec<Note>> {
    let index = indexer::refresh(folder, indexer::STEP)?;
    let found = rank::all(&index, &words::query(text));
    let shown = crate::look_up(folder, &found[..found.len().min(MOST_SHOWN)])?;
    let mut lines = Vec::from_iter(shown.into_iter().map(|(file, text)| format!("{file}:\n{text}")));
    if found.is_empty() {
        lines.push(format!("No note in {} matches.", folder.dir));
    } else if found.len() > MOST_SHOWN {
        lines.push(format!("These are the best {MOST_SHOWN} of {} notes that match.", found.len()));
    }
    if index.resume_at.is_some() {
        lines.push(format!("Only {} notes are indexed so far; search again for the rest.", index.lengths.len()));
    }
    lines.extend(index.faults.iter().map(|fault| format!("Not searched: {fault}")));
    Ok(lines.into_iter().map(Note::new).collect())
}
