//! Editing YAML settings as text, one hook at a time. The caller checks the result by parsing it.

mod tree;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::command::is_ours;
use super::document::{UNSAFE, Wanted};
use tenter_core::text;
use tree::{Kind, Node};

/// Each removal parses the file again.
const REMOVAL_LIMIT: usize = 100;

pub fn parse(text: &str) -> Result<Value> {
    Ok(Node::parse(text)?.map(|root| root.value()).filter(|value| !value.is_null()).unwrap_or_else(|| json!({})))
}

pub fn rewire(text: &str, wanted: Wanted) -> Result<String> {
    ensure!(
        !text.replace("\r\n", "").contains('\r'),
        "a line ends in a carriage return alone; save the file with LF or CRLF line endings"
    );
    let mut editor = Editor { text: text.to_owned(), newline: text::line_ending(text) };
    for _ in 0..REMOVAL_LIMIT {
        if Node::parse(&editor.text).ok().context(UNSAFE)?.and_then(|root| editor.remove_one(&root)).is_none() {
            break;
        }
    }
    // Each goes in at the front of its collection.
    for (event, hook) in wanted.iter().rev() {
        editor.add(event, hook)?;
    }
    Ok(editor.text)
}

struct Editor {
    text: String,
    newline: &'static str,
}

impl Editor {
    fn add(&mut self, event: &str, hook: &Value) -> Result<()> {
        let root = Node::parse(&self.text).ok().context(UNSAFE)?;
        let (as_flow, as_block) = (format!("{event}: [{hook}]"), format!("{event}:\n  - {hook}"));
        let Some((hooks_key, events)) = root.as_ref().and_then(|root| root.get("hooks")) else {
            match root.filter(|root| root.is_flow) {
                Some(root) => self.prepend_in_flow(&root, &format!("hooks: {{{as_flow}}}")),
                None => self.insert_lines(self.text.len(), 0, &format!("hooks:\n  {event}:\n    - {hook}")),
            }
            return Ok(());
        };
        match (&events.kind, events.get(event)) {
            (_, Some((key, list))) => match &list.kind {
                Kind::List(_) if list.is_flow => self.prepend_in_flow(list, &hook.to_string()),
                Kind::List(_) => self.insert_under(key, self.indent(list.start), &format!("- {hook}")),
                Kind::Scalar(Value::Null) => self.fill(key, list, &format!("[{hook}]"), &format!("- {hook}")),
                _ => bail!("`hooks.{event}` is not a list"),
            },
            (Kind::Map(_), _) if events.is_flow => self.prepend_in_flow(events, &as_flow),
            (Kind::Map(_), _) => self.insert_under(hooks_key, self.indent(events.start), &as_block),
            (Kind::Scalar(Value::Null), _) => self.fill(hooks_key, events, &format!("{{{as_flow}}}"), &as_block),
            _ => bail!("`hooks` is not a mapping"),
        }
        Ok(())
    }

    fn prepend_in_flow(&mut self, collection: &Node, member: &str) {
        let is_empty = collection.items().is_empty() && collection.pairs().is_empty();
        self.text.insert_str(collection.start + 1, &format!("{member}{}", if is_empty { "" } else { ", " }));
    }

    /// Gives a value to a key that has none, or `null`.
    fn fill(&mut self, key: &Node, null: &Node, as_flow: &str, as_block: &str) {
        let is_on_keys_line = null.start < self.line_end(key.start);
        match ["null", "~"].into_iter().find(|word| is_on_keys_line && self.text[null.start..].starts_with(word)) {
            Some(word) => self.text.replace_range(null.start..null.start + word.len(), as_flow),
            None => self.insert_under(key, self.indent(key.start) + 2, as_block),
        }
    }

    fn insert_under(&mut self, key: &Node, indent: usize, lines: &str) {
        self.insert_lines(self.line_end(key.start), indent, lines);
    }

    fn insert_lines(&mut self, at: usize, indent: usize, lines: &str) {
        let opening = if at == 0 || self.text[..at].ends_with('\n') { "" } else { self.newline };
        let lines: String = lines.lines().map(|line| format!("{:indent$}{line}{}", "", self.newline)).collect();
        self.text.insert_str(at, &format!("{opening}{lines}"));
    }

    /// Takes with the hook each key that would be left with nothing.
    fn remove_one(&mut self, root: &Node) -> Option<()> {
        let (hooks_key, events) = root.get("hooks")?;
        let (key, list, hook) = events
            .pairs()
            .iter()
            .find_map(|(key, list)| Some((key, list, list.items().iter().find(|hook| is_ours(&hook.value()))?)))?;
        let (parent, start, end) = match (list.items().len(), events.pairs().len()) {
            (1, 1) => (root, hooks_key.start, events.end),
            (1, _) => (events, key.start, list.end),
            _ => (list, hook.start, hook.end),
        };
        if parent.is_flow {
            self.cut_from_flow(start, end);
        } else {
            self.cut_lines(start, matches!(parent.kind, Kind::Map(_)));
        }
        Some(())
    }

    fn cut_from_flow(&mut self, start: usize, end: usize) {
        let (before, after) = (&self.text[..start], &self.text[end..]);
        self.text = match after.trim_start().strip_prefix(',') {
            Some(rest) => [before, rest.strip_prefix(' ').unwrap_or(rest)].concat(),
            None => [before.trim_end().strip_suffix(',').unwrap_or(before), after].concat(),
        };
    }

    /// Removes a line and those that belong under it, but no comment. A key's list need not be indented.
    fn cut_lines(&mut self, at: usize, is_key: bool) {
        let (indent, rest) = (self.indent(at), self.line_end(at));
        let is_remark = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let belongs = |line: &str| {
            let own = indent_of(line);
            own > indent || own == indent && is_key && line[own..].starts_with(['-', '}', ']'])
        };
        let lines: Vec<_> =
            self.text[rest..].split_inclusive('\n').take_while(|line| is_remark(line) || belongs(line)).collect();
        let end = rest + lines.iter().map(|line| line.len()).sum::<usize>();
        let kept: String = lines.into_iter().filter(|line| is_remark(line)).collect();
        self.text.replace_range(self.line_start(at)..end, &kept);
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |index| index + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |offset| at + offset + 1)
    }

    fn indent(&self, at: usize) -> usize {
        indent_of(&self.text[self.line_start(at)..])
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
