//! Cuts a report into what it says about each finding.

use crate::outline::{Label, Line, Outline, regex};

/// `F1`, `SEC-002`; not `UTF-8`, nor the severity `P1`.
pub const ID: &str =
    r"(?!(?:UTF|SHA|MD|ISO|RFC|CWE|HTTP|TLS|AES|ES|EC)-?\d|P\d\b|S3\b)[A-Z]{1,8}(?:-[A-Z]{1,8})?-?\d+\b";

#[derive(Default)]
pub struct Entry {
    /// None for text between findings, and for a finding that has no id.
    pub id: Option<String>,
    /// The id is only its number in a list, and not every list is one of findings.
    pub is_numbered: bool,
    /// The heading that it stands under, such as `Critical`.
    pub group: String,
    pub outline: Outline,
}

impl Entry {
    pub fn subject(&self) -> String {
        let start = || self.outline.prose().next().unwrap_or_default().chars().take(50).collect::<String>();
        self.id.as_ref().map_or_else(|| format!("The finding at \"{}\"", start()), |id| format!("Finding {id}"))
    }
}

/// A finding has the label `once` only once, so a second one starts another finding.
pub fn entries(outline: &Outline, once: &Label) -> Vec<Entry> {
    let labelled = regex(r"(?i)(?:^|\| )(?:finding |issue )?id: *[`\[#]*([\w.-]*\w)");
    let leading = regex(&format!(
        r"^[^\w]{{0,6}}(?:\w+(?:\]|:| [—–-]) \W?)?(?:(?:[Ff]inding|FINDING|[Ii]ssue|Fix(?:ed| for)?) ?[`#]?(\d+\b|{ID})|({ID})|(?<=#)(\d+\b))|^Finding: `?#?(\d+\b)"
    ));
    let own_label = Label::new("evidence|impact|severity|priority|location|root cause|tests?|test results?");
    let named = |line: &Line| {
        let found = labelled.captures(&line.text).or_else(|| {
            leading.captures(&line.text).filter(|found| {
                own_label.find(line).is_none_or(|it| it.start > 0 || it.end > found[0].map_or(0, str::len))
            })
        });
        found.filter(|_| !line.is_code)?.into_iter().skip(1).flatten().next().map(String::from)
    };
    let has_ids = outline.lines.iter().any(|line| named(line).is_some());
    let has_numbered_headings = outline.lines.iter().any(|line| line.number.is_some() && line.heading.is_some());

    let (mut entries, mut current) = (Vec::new(), Entry::default());
    let (mut group, mut level, mut has_once, mut has_id_label) = (String::new(), None, false, false);
    for line in &outline.lines {
        let number = line.number.clone().filter(|_| !has_ids && line.heading.is_some() == has_numbered_headings);
        let (is_numbered, id) = (number.is_some(), named(line).or(number));
        let (is_once, is_id_label) = (once.find(line).is_some(), labelled.is_match(&line.text));
        let is_part = own_label.find(line).is_some_and(|it| it.start == 0) && current.id.is_some();
        let ends_entry = line.heading.is_some_and(|own| level.map_or(!is_part, |level| own <= level));
        // `ID: F1` below a finding's title names that finding.
        if is_id_label && !has_id_label && !has_once && !is_once && current.outline.lines.len() < 3 {
            current.id = id;
        } else if id.is_some() || ends_entry || (is_once && has_once) {
            level = line.heading.filter(|_| id.is_some());
            if id.is_none() && ends_entry {
                group.clone_from(&line.text);
            }
            let next = Entry { id, is_numbered, group: group.clone(), outline: Outline::default() };
            entries.push(std::mem::replace(&mut current, next));
            (has_once, has_id_label) = (false, false);
        }
        (has_once, has_id_label) = (has_once || is_once, has_id_label || is_id_label);
        current.outline.lines.push(line.clone());
    }
    entries.push(current);
    merged(entries)
}

/// A finding may have a row in a summary and a section of its own.
fn merged(entries: Vec<Entry>) -> Vec<Entry> {
    let (mut all, mut places) = (Vec::<Entry>::new(), std::collections::BTreeMap::new());
    for entry in entries {
        let id = entry.id.clone().filter(|_| !entry.is_numbered);
        match id.map(|id| *places.entry(id).or_insert(all.len())).and_then(|place| all.get_mut(place)) {
            Some(earlier) => earlier.outline.lines.extend(entry.outline.lines),
            None => all.push(entry),
        }
    }
    all
}
