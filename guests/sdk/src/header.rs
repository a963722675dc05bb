use crate::Result;

/// The front matter of a Markdown file, read as people write it. That is often not YAML: Cursor saves
/// `globs: *.ts, src/**`. Only top-level keys are read, in any letter case.
///
/// ```
/// let text = "---\nglobs: *.{ts,js}, src/** # web\nPaths:\n  - \"a, b\"\ntitle: 'C# notes'\n---\nBody";
/// let (header, body) = tenter_sdk::Header::split(text)?;
/// assert_eq!(header.list("globs"), ["*.{ts,js}", "src/**"]);
/// assert_eq!(header.list("paths"), ["a", "b"]);
/// assert_eq!((header.text("title").as_deref(), body), (Some("C# notes"), "Body"));
/// # Ok::<(), tenter_sdk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Header<'a>(Vec<(&'a str, Vec<&'a str>)>);

impl<'a> Header<'a> {
    /// The front matter, empty if there is none, and the text after it. Fails if it is never closed.
    pub fn split(text: &'a str) -> Result<(Self, &'a str)> {
        let mut header = Self::default();
        let mut rest = text.trim_start();
        let mut lines = rest.split_inclusive('\n').map(|line| {
            rest = &rest[line.len()..];
            line.trim_end()
        });
        if lines.next() != Some("---") {
            return Ok((header, text));
        }
        loop {
            let line = lines.next().ok_or("its front matter has no closing `---`")?;
            let value = without_comment(line.trim_start());
            match (value.split_once(':'), header.0.last_mut()) {
                _ if line == "---" => break,
                (Some((key, value)), _) if !line.starts_with([' ', '\t', '-', '"', '\'']) => {
                    header.0.push((key.trim(), vec![value.trim()]));
                }
                (_, Some((_, values))) => values.push(value),
                (Some((key, value)), None) => header.0.push((unquoted(key), vec![value.trim()])),
                (None, None) if value.is_empty() => {}
                // A rule across the page, and no front matter.
                (None, None) => return Ok((header, text)),
            }
        }
        Ok((header, rest))
    }

    /// A value as one line; none if it is missing or empty.
    pub fn text(&self, key: &str) -> Option<String> {
        let text = Vec::from_iter(self.lines(key)).join(" ");
        Some(unquoted(&text).to_owned()).filter(|text| !text.is_empty())
    }

    /// A value as a list: in brackets, one item a line, or parted by commas. A comma in `{a,b}` parts nothing.
    pub fn list(&self, key: &str) -> Vec<String> {
        let text = Vec::from_iter(self.lines(key).map(|line| line.strip_prefix("- ").unwrap_or(line))).join(",");
        let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(&text);
        let mut depth = 0_usize;
        let items = text.split(|letter| {
            match letter {
                '{' => depth += 1,
                '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            letter == ',' && depth == 0
        });
        let items = items.map(|item| item.trim().trim_matches(['"', '\'']));
        items.filter(|item| !item.is_empty()).map(String::from).collect()
    }

    fn lines(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let values = self.0.iter().filter(move |(name, _)| name.eq_ignore_ascii_case(key)).flat_map(|(_, it)| it);
        values.copied().filter(|line| !["", "|", "|-", ">", ">-", "~", "null"].contains(line))
    }
}

/// A quote opens only where a word starts, so the one in `don't` hides no comment.
fn without_comment(line: &str) -> &str {
    let (mut quote, mut previous) = (None, ' ');
    for (at, letter) in line.char_indices() {
        match (quote, letter) {
            (None, '#') if previous.is_whitespace() => return line[..at].trim_end(),
            (None, '"' | '\'') if " \t[,".contains(previous) => quote = Some(letter),
            (Some(open), _) if letter == open => quote = None,
            _ => {}
        }
        previous = letter;
    }
    line
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_starts_only_outside_quotes() {
        for (written, value) in [
            ("'Fix bug #12'", "Fix bug #12"),
            ("\"Fix bug #12\" # note", "Fix bug #12"),
            ("don't panic # note", "don't panic"),
            ("a 5\" disk\t# note", "a 5\" disk"),
            ("C# notes", "C# notes"),
        ] {
            let text = format!("---\ntitle: {written}\n---\n");
            assert_eq!(super::Header::split(&text).unwrap().0.text("title").as_deref(), Some(value), "{written}");
        }
    }
}
