//! Cutting a file into notes: Markdown by section and list item, JSON Lines by line.

use std::fmt;
use std::ops::Range;

use serde_json::Value;
use tenter_sdk::Header;

use crate::folder;

/// Past this many bytes, the next paragraph or item of a section is a note of its own.
const NOTE_SIZE: usize = 1000;
const TITLE_SIZE: usize = 300;
const TITLE_KEYS: [&str; 4] = ["title", "name", "topic", "description"];
const TAG_KEYS: [&str; 2] = ["tags", "keywords"];
const BOOKKEEPING_KEYS: [&str; 11] =
    ["id", "type", "ts", "time", "timestamp", "date", "created", "created_at", "updated_at", "source", "session_id"];

/// Where a note lies in its file's text.
#[derive(Clone, Default)]
pub struct Span {
    pub heading: Range<usize>,
    pub body: Range<usize>,
}

#[derive(Default)]
pub struct Entry {
    pub title: String,
    /// Searched, and not shown.
    pub tags: String,
    pub body: String,
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.title.is_empty() || self.body.is_empty() { "" } else { ": " };
        write!(formatter, "{}{gap}{}", self.title, self.body)
    }
}

impl Span {
    /// The file may have changed since it was cut, so a range that no longer fits gives nothing.
    pub fn entry(&self, file: &str, text: &str) -> Entry {
        let part = |range: &Range<usize>| text.get(range.clone()).unwrap_or_default().trim();
        let body = part(&self.body);
        if folder::has_ending(file, "jsonl") {
            return serde_json::from_str(body).map(|value| record(&value)).unwrap_or_default();
        }
        let header = Header::split(&text[..text.floor_char_boundary(2 * NOTE_SIZE)]).unwrap_or_default().0;
        let heading = part(&self.heading).trim_matches(['#', ' ']);
        let mut names = TITLE_KEYS.iter().filter_map(|key| header.text(key));
        let title = match heading {
            "" => names.next().unwrap_or_default(),
            _ => heading[..heading.floor_char_boundary(TITLE_SIZE)].into(),
        };
        let tags = Vec::from_iter(names.chain(TAG_KEYS.iter().flat_map(|key| header.list(key)))).join(" ");
        Entry { title, tags, body: body.into() }
    }
}

/// Programs name the text `text`, `fact`, `content` and much else, so every string counts but the bookkeeping.
fn record(value: &Value) -> Entry {
    let Some(fields) = value.as_object() else { return Entry { body: strings(value), ..Entry::default() } };
    let gather = |wanted: &dyn Fn(&str) -> bool| {
        let texts = fields.iter().filter(|(key, _)| wanted(&key.to_lowercase())).map(|(_, value)| strings(value));
        Vec::from_iter(texts.filter(|text| !text.is_empty())).join("; ")
    };
    Entry {
        title: gather(&|key| TITLE_KEYS.contains(&key)),
        tags: gather(&|key| TAG_KEYS.contains(&key)),
        body: gather(&|key| ![&TITLE_KEYS[..], &TAG_KEYS, &BOOKKEEPING_KEYS].iter().any(|keys| keys.contains(&key))),
    }
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Array(items) => Vec::from_iter(items.iter().map(strings)).join("; "),
        Value::Object(_) => record(value).to_string(),
        _ => String::new(),
    }
}

/// The notes, and the file's first fault.
pub fn split(file: &str, text: &str) -> (Vec<Span>, Option<String>) {
    if folder::has_ending(file, "jsonl") {
        return split_records(text);
    }
    match Header::split(text) {
        Ok((_, body)) => {
            let is_plain = || !body.lines().any(|line| is_bullet(line) || line.starts_with("##"));
            let by_line = folder::holds_facts(file) && is_plain();
            (split_markdown(text, text.len() - body.len(), by_line), None)
        }
        Err(error) => (Vec::new(), Some(error.to_string())),
    }
}

fn split_records(text: &str) -> (Vec<Span>, Option<String>) {
    let (mut spans, mut fault) = (Vec::new(), None);
    for (index, (body, line)) in lines(text, 0).enumerate().filter(|(_, (_, line))| !line.is_empty()) {
        match serde_json::from_str::<tenter_sdk::serde::de::IgnoredAny>(line) {
            Ok(_) => spans.push(Span { body, ..Span::default() }),
            Err(_) => _ = fault.get_or_insert_with(|| format!("line {} is not JSON; valid lines are used", index + 1)),
        }
    }
    (spans, fault)
}

fn split_markdown(text: &str, start: usize, by_line: bool) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let (mut heading, mut fence) = (0..0, None);
    // Of the last note: whether more may join it, whether it is a list item, whether a line introduced its list.
    let (mut is_open, mut is_item, mut is_introduced) = (false, false, false);
    let mut after_gap = false;
    for (range, line) in lines(text, start) {
        let in_code = fence.is_some();
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        if mark.is_some() && (!in_code || fence == mark) {
            fence = if in_code { None } else { mark };
        }
        if line.is_empty() {
            after_gap = true;
            continue;
        }
        if !in_code && (line == "---" || is_heading(line)) {
            (heading, is_open) = (if line == "---" { heading } else { range }, false);
            continue;
        }
        let stands_alone = |last: &Span| {
            let is_full = last.body.len() > NOTE_SIZE;
            match line {
                _ if in_code || line.starts_with([' ', '\t']) => false,
                _ if is_bullet(line) => !is_introduced || is_full,
                _ if after_gap => is_item || is_full || (heading.is_empty() && start == 0 && !is_introduced),
                _ => by_line || is_full,
            }
        };
        match spans.last_mut().filter(|last| is_open && !stands_alone(last)) {
            Some(last) => last.body.end = range.end,
            None => {
                spans.push(Span { heading: heading.clone(), body: range });
                (is_open, is_item, is_introduced) = (true, is_bullet(line), false);
            }
        }
        is_introduced |= !is_item && line.ends_with([':', '：']);
        after_gap = false;
    }
    if spans.is_empty() && !heading.is_empty() && !by_line {
        spans.push(Span { heading, body: 0..0 });
    }
    spans
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_bullet(line: &str) -> bool {
    matches!(line.as_bytes(), [b'-' | b'*' | b'+', b' ' | b'\t', ..])
}

fn lines(text: &str, mut at: usize) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[at..].split_inclusive('\n').map(move |line| {
        at += line.len();
        (at - line.len()..at, line.trim_end())
    })
}
