//! Front matter, read line by line: Claude Code takes much that a YAML parser refuses, such as `a: b: c`.

pub struct FrontMatter<'a>(Vec<&'a str>);

impl<'a> FrontMatter<'a> {
    /// None unless the first line opens it and a later one closes it.
    pub fn of(text: &'a str) -> Option<Self> {
        let mut lines = text.lines();
        lines.next().filter(|first| first.trim_end() == "---")?;
        let length = lines.clone().position(|line| line.starts_with("---"))?;
        Some(Self(lines.take(length).collect()))
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.lines(key).map(unquoted).find(|line| !line.is_empty())
    }

    /// From `a, b`, `[a, b]` or one `- a` a line.
    pub fn list(&self, key: &str) -> Vec<&'a str> {
        let items = self.lines(key).flat_map(|line| line.split([',', '[', ']', ' '])).map(unquoted);
        items.filter(|item| !matches!(*item, "" | "-" | "null" | "~")).collect()
    }

    /// The lines of a key's value, without comments.
    fn lines(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let value = |line: &'a str| line.split_once(':').filter(|(name, _)| unquoted(name) == key).map(|it| it.1);
        let continues = |line: &&str| line.is_empty() || line.starts_with([' ', '\t', '-', '#']);
        let mut lines = self.0.iter().copied();
        let first = lines.by_ref().filter(|line| !continues(line)).find_map(value);
        let lines = first.into_iter().chain(lines.take_while(continues));
        let lines = lines.map(|line| line.split(" #").next().unwrap_or(line).trim());
        lines.filter(|line| !line.starts_with('#') && !matches!(*line, ">" | ">-" | "|" | "|-"))
    }
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
