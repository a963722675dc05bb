//! Checks of one file.

use pulldown_cmark::{Event as Markdown, HeadingLevel, Parser, Tag, TagEnd};
use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::{self, Map, Value};
use tenter_sdk::{Regex, ViewErrorKind};

use crate::config::Check;

const PLACEHOLDER: &str = r"\b(?:TODO|TBD|FIXME|XXX|PLACEHOLDER|[Ll]orem ipsum)\b|(?<!\$)\{\{[^{}\n]{1,80}\}\}|[\[<](?:[Ff]ill in|[Ii]nsert |[Pp]laceholder)[^\]>\n]{0,80}[\]>](?!\()";

/// Fails only if the settings are at fault.
pub fn fault(project: &Project, file: &str, check: &Check) -> Result<Option<String>> {
    let lists = [&check.sections, &check.matches, &check.not_matches];
    let reads = lists.iter().any(|list| !list.is_empty()) || !check.json.is_empty() || check.no_placeholders;
    let text = if reads { project.read_text(file) } else { project.stat(file).map(|_| String::new()) };
    let text = match text {
        Ok(text) => text,
        Err(error) if error.kind == ViewErrorKind::NotGranted => return Err(error.into()),
        Err(error) if check.sections.is_empty() => return Ok(Some(format!("{error}. Write it."))),
        Err(error) => return Ok(Some(format!("{error}. Write it, with the sections {}.", check.sections.join(", ")))),
    };
    let mut faults = lacking_sections(&text, &check.sections);
    for pattern in &check.matches {
        let regex = by_line(pattern)?;
        // Nobody sees spaces at the end of a line.
        if !regex.is_match(&text) && !regex.is_match(&Vec::from_iter(text.lines().map(str::trim_end)).join("\n")) {
            faults.push(format!("has nothing that matches `{pattern}`"));
        }
    }
    for pattern in check.not_matches.iter().map(String::as_str).chain(check.no_placeholders.then_some(PLACEHOLDER)) {
        if let Some(found) = by_line(pattern)?.find_all(&text).next() {
            let line = text[..found.start].matches('\n').count() + 1;
            faults.push(format!("still has `{:.80}` on line {line}", &text[found]));
        }
    }
    if !check.json.is_empty() {
        match serde_json::from_str(&text) {
            Ok(document) => faults.extend(wrong_values(&document, &check.json, "")),
            Err(error) => faults.push(format!("is not valid JSON ({error})")),
        }
    }
    Ok((!faults.is_empty()).then(|| format!("`{file}` {}. Correct that.", faults.join("; it "))))
}

/// `^` and `$` match at each line.
fn by_line(pattern: &str) -> Result<Regex> {
    Regex::new(&format!("(?m){pattern}"))
}

struct Section {
    title: String,
    has_text: bool,
}

fn lacking_sections(text: &str, wanted: &[String]) -> Vec<String> {
    let sections = if wanted.is_empty() { Vec::new() } else { sections(text) };
    let lack = |name: &String| {
        let title = comparable(name);
        match sections.iter().filter(|it| comparable(&it.title) == title).map(|it| it.has_text).max() {
            None => Some(format!("lacks the heading `{name}`")),
            Some(false) => Some(format!("has nothing under `{name}`")),
            Some(true) => None,
        }
    };
    wanted.iter().filter_map(lack).collect()
}

fn sections(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    // The sections that hold this point, outermost first.
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    let mut in_heading = false;
    for event in Parser::new(text) {
        match event {
            Markdown::Start(Tag::Heading { level, .. }) => {
                open.retain(|(outer, _)| *outer < level);
                open.push((level, sections.len()));
                sections.push(Section { title: String::new(), has_text: false });
                in_heading = true;
            }
            Markdown::End(TagEnd::Heading(_)) => in_heading = false,
            Markdown::Text(text) | Markdown::Code(text) => match sections.last_mut() {
                Some(section) if in_heading => section.title += &text,
                _ => open.iter().for_each(|&(_, index)| sections[index].has_text = true),
            },
            _ => {}
        }
    }
    sections
}

/// Without letter case, a leading `##` or `1.`, or a final colon.
fn comparable(title: &str) -> String {
    let title = title.trim_start_matches('#').trim();
    let numbered = title.split_once(". ").filter(|(number, _)| number.parse::<u32>().is_ok());
    numbered.map_or(title, |(_, rest)| rest).trim_end_matches(':').trim().to_lowercase()
}

/// A key is a name, a dotted path or a JSON pointer. A table asks only for the keys that it has.
fn wrong_values(document: &Value, wanted: &Map<String, Value>, above: &str) -> Vec<String> {
    let wrong = |(key, value): (&String, &Value)| {
        let pointer = if key.starts_with('/') { key.clone() } else { format!("/{}", key.replace('.', "/")) };
        match (document.get(key).or_else(|| document.pointer(&pointer)), value) {
            (Some(found), Value::Object(inner)) => wrong_values(found, inner, &format!("{above}{key}.")),
            (Some(found), _) if found == value || (found.is_number() && found.as_f64() == value.as_f64()) => Vec::new(),
            (Some(found), _) => vec![format!("has {:.80} at `{above}{key}`, not {value}", found.to_string())],
            (None, _) => vec![format!("lacks `{above}{key}`, which must be {value}")],
        }
    };
    wanted.iter().flat_map(wrong).collect()
}
