//! Brings headings, bold labels, lists and tables to one shape: lines of `Label: value`.

use tenter_sdk::Regex;

/// Headers of a table that has its labels in the first column.
const SIDEWAYS: [&str; 8] = ["", "field", "item", "key", "part", "section", "property", "attribute"];

/// For this guest's own patterns.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    pub is_code: bool,
    /// Its level, if it is a heading.
    pub heading: Option<usize>,
    /// Its number, if it is an outermost item of a numbered list or a numbered heading.
    pub number: Option<String>,
}

#[derive(Clone, Default)]
pub struct Outline {
    pub lines: Vec<Line>,
}

/// The names that a part goes by.
pub struct Label(Regex);

impl Label {
    /// Other words may stand around the name at the start of a line or a cell: `Known deviations from the plan:`.
    pub fn new(names: &str) -> Self {
        let name = format!(r"(?<!\w)(?:{names})(?!\w)");
        Self(regex(&format!(
            r"(?i)(?:^|\| )[^\w`|]{{0,4}}(?:[\w-]+ ){{0,2}}{name}[^:.|]{{0,40}}?(?:[:：]| [—–-] )|{name} ?[:：]|^{name}$"
        )))
    }

    pub fn literal(names: &[impl AsRef<str>]) -> Self {
        let special = regex(r"([\\^$.*+?()[\]{}|])");
        let escaped = names.iter().map(|name| special.replace_all(name.as_ref().trim_matches(['#', ' ', ':']), r"\$1"));
        Self::new(&Vec::from_iter(escaped).join("|"))
    }

    pub fn find(&self, line: &Line) -> Option<std::ops::Range<usize>> {
        self.0.find_all(&line.text).next().filter(|_| !line.is_code)
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let markup = Markup::new();
        let (mut lines, mut header, mut in_fence) = (Vec::new(), None, false);
        let mut source = unwrapped(text).lines().filter(|line| !line.trim().is_empty()).peekable();
        while let Some(raw) = source.next() {
            let line = raw.trim();
            if is_fence(line) {
                in_fence = !in_fence;
            } else if in_fence {
                lines.push(Line { text: line.into(), is_code: true, ..Line::default() });
            } else if line.contains('|') && source.next_if(|next| next.contains('|') && is_rule(next)).is_some() {
                header = Some(markup.cells(line));
            } else if let Some(header) = header.as_ref().filter(|_| line.contains('|')) {
                lines.push(Line { text: row(header, &markup.cells(line)), ..Line::default() });
            } else if !is_rule(line) {
                header = None;
                lines.push(markup.line(raw));
            }
        }
        Self { lines }
    }

    pub fn has(&self, label: &Label, others: &Label) -> bool {
        self.value(label, others).is_some()
    }

    /// What stands after the label, up to the next heading or one of the `others`. A placeholder is nothing.
    pub fn value(&self, label: &Label, others: &Label) -> Option<String> {
        let mut labelled = self.lines.iter().enumerate().filter_map(|(at, line)| Some((at, line, label.find(line)?)));
        labelled.find_map(|(at, line, found)| {
            let mut rest = Line { text: line.text[found.end..].trim().into(), ..Line::default() };
            let ends = [
                rest.text.find(" | "),
                others.find(&rest).map(|next| rest.text[..next.end].rfind(['.', ';']).unwrap_or(next.start)),
            ];
            let end = ends.into_iter().flatten().min();
            rest.text.truncate(end.unwrap_or(rest.text.len()));
            let belongs = |next: &&Line| match (next.heading, line.heading) {
                _ if end.is_some() => false,
                (Some(level), own) => own.is_some_and(|own| level > own),
                (None, own) => {
                    (label.find(next).is_some() && own.is_some()) || others.find(next).is_none_or(|it| it.start > 0)
                }
            };
            let below = self.lines[at + 1..].iter().take_while(belongs);
            let value =
                Vec::from_iter([&rest].into_iter().chain(below).map(|it| &*it.text).filter(|it| says_something(it)));
            (!value.is_empty()).then(|| value.join("\n"))
        })
    }

    /// The lines that are not code.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|line| !line.is_code).map(|line| &*line.text)
    }
}

fn says_something(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.');
    let is_placeholder = text.starts_with('<') && text.ends_with('>') && text.matches('<').count() == 1;
    text.contains(char::is_alphanumeric) && !is_placeholder && !matches!(text, "TBD" | "TODO")
}

fn is_fence(line: &str) -> bool {
    (line.starts_with("```") && !line.trim_start_matches('`').contains('`')) || line.starts_with("~~~")
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|it| "-=|: \t".contains(it))
}

/// Some models put their whole report in one fence.
fn unwrapped(text: &str) -> &str {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    match text.split_once('\n') {
        Some((first, rest)) if is_fence(first.trim()) && rest.ends_with("```") => {
            let is_one = first.contains("markdown") || rest.matches("```").count() == 1;
            if is_one { rest.trim_end_matches('`') } else { text }
        }
        _ => text,
    }
}

fn row(header: &[String], cells: &[String]) -> String {
    if let ([first, _], [label, value]) = (header, cells)
        && SIDEWAYS.contains(&&*first.to_lowercase())
    {
        return format!("{}: {value}", label.trim_end_matches(':'));
    }
    let pairs = header.iter().zip(cells).filter(|(_, cell)| says_something(cell));
    Vec::from_iter(pairs.map(|(name, cell)| format!("{}: {cell}", if name == "#" { "ID" } else { name }))).join(" | ")
}

struct Markup {
    lead: Regex,
    bold_label: Regex,
    emphasis: Regex,
}

impl Markup {
    fn new() -> Self {
        Self {
            lead: regex(r"^(\s*)(?:> ?)*(?:(#{1,6}) +|[-*+•] +(?:\[[ xX]\] )?)?(?:(\*\*)?(\d+)[.)] +)?(.*)"),
            bold_label: regex(r"^(?:\*\*|__)([^*]{1,60}?)[.:]?(?:\*\*|__)(?: ?:| [—–-](?= ))?"),
            emphasis: regex(r"\*+|(?<![\w/`])_{1,2}(?=[A-Z])|(?<=[a-z:])_{1,2}(?=[: ]|$)"),
        }
    }

    fn line(&self, raw: &str) -> Line {
        let parts = self.lead.captures(raw).unwrap_or_default();
        let part = |index: usize| parts.get(index).copied().flatten();
        let text = format!("{}{}", part(3).unwrap_or_default(), part(5).unwrap_or_default().trim());
        let mut text = self.emphasis.replace_all(&self.bold_label.replace_all(&text, "$1:"), "");
        let heading = part(2).map(str::len);
        if heading.is_some() && !text.contains(':') {
            text.push(':');
        }
        Line { text, is_code: false, heading, number: part(4).filter(|_| part(1) == Some("")).map(String::from) }
    }

    fn cells(&self, line: &str) -> Vec<String> {
        let line = self.emphasis.replace_all(&line.replace(r"\|", "¦"), "");
        let line = line.strip_prefix('|').unwrap_or(&line);
        line.strip_suffix('|').unwrap_or(line).split('|').map(|cell| cell.trim().into()).collect()
    }
}
