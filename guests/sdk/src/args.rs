use crate::{Word, backend};

/// A command's arguments, read the way most programs read them: `-rf` is `-r -f`, `--name=value` is `--name value`,
/// options may follow operands, and nothing after `--` is an option.
///
/// Options are written with their dashes. Say with [`Args::with_values`] which of them take a value, so that the value
/// is taken neither for an operand nor for more flags. For a program in the host's catalogue, an
/// [`Invocation`](crate::Invocation) is more exact.
///
/// ```
/// let command = tenter_sdk::testing::command("git commit -am -n --author=me -- -v");
/// let args = command.matches("git commit").unwrap().with_values(&["-m", "--message"]);
/// assert!(args.has(&["-a", "--all"]));
/// assert!(!args.has(&["-n", "-v"]));
/// assert_eq!(args.value(&["-m", "--message"]), Some("-n"));
/// assert_eq!(args.value(&["--author"]), Some("me"));
/// assert_eq!(args.operands()[0].text, "-v");
/// ```
#[derive(Clone, Debug)]
pub struct Args<'a> {
    words: &'a [Word],
    /// The program and the subcommands before these words; empty if they belong to no program.
    command: Vec<String>,
    global_options: Vec<String>,
    with_value: Vec<&'a str>,
}

enum Part<'a> {
    /// A whole word, such as `--force` or `-delete`.
    Long(&'a str, Option<&'a str>),
    Short(char, Option<&'a str>),
    Operand(usize),
    Separator(usize),
}

impl<'a> Args<'a> {
    /// Reads any words as arguments.
    pub fn new(words: &'a [Word]) -> Self {
        Self::after(Vec::new(), words)
    }

    pub(crate) fn after(command: Vec<String>, words: &'a [Word]) -> Self {
        let global_options = if command.is_empty() { Vec::new() } else { backend::global_options(&command) };
        let words = match words {
            [first, rest @ ..] if first.text.starts_with('+') && global_options.iter().any(|it| it == "+") => rest,
            _ => words,
        };
        Self { words, command, global_options, with_value: Vec::new() }
    }

    /// Names options that take a value.
    #[must_use]
    pub fn with_values(mut self, options: &[&'a str]) -> Self {
        self.with_value.extend(options);
        self
    }

    /// The words as they are.
    pub fn words(&self) -> &'a [Word] {
        self.words
    }

    /// Whether any of these options is given. A long one with a single dash, such as `-delete`, must be a whole word.
    pub fn has(&self, options: &[&str]) -> bool {
        self.parts(&[]).iter().any(|part| part.is_one_of(options))
    }

    /// The last value given to any of these options.
    pub fn value(&self, options: &[&str]) -> Option<&'a str> {
        self.values(options).pop()
    }

    /// Every value given to any of these options.
    pub fn values(&self, options: &[&str]) -> Vec<&'a str> {
        let value = |part: Part<'a>| match part {
            Part::Long(_, value) | Part::Short(_, value) if part.is_one_of(options) => value,
            _ => None,
        };
        self.parts(options).into_iter().filter_map(value).collect()
    }

    /// The words that are neither options nor their values, before and after `--`.
    pub fn operands(&self) -> Vec<&'a Word> {
        self.parts(&[]).iter().filter_map(Part::operand).map(|index| &self.words[index]).collect()
    }

    /// The words after `--`; none if there is no `--`.
    pub fn after_separator(&self) -> Option<&'a [Word]> {
        self.parts(&[]).iter().find_map(|part| match part {
            Part::Separator(index) => Some(&self.words[index + 1..]),
            _ => None,
        })
    }

    /// The first operand, and the arguments after it. What [`Args::with_values`] named does not carry over.
    pub fn subcommand(&self) -> Option<(&'a str, Args<'a>)> {
        let index = self.parts(&[]).iter().find_map(Part::operand)?;
        let name = &*self.words[index].text;
        let mut command = self.command.clone();
        if !command.is_empty() {
            command.push(name.into());
        }
        Some((name, Self::after(command, &self.words[index + 1..])))
    }

    fn parts(&self, also_with_value: &[&str]) -> Vec<Part<'a>> {
        let mut with_value = Vec::from_iter(self.global_options.iter().map(String::as_str));
        with_value.extend(self.with_value.iter().chain(also_with_value));
        let takes_value = |part: &Part<'_>| part.is_one_of(&with_value);
        let mut parts = Vec::new();
        let mut words = self.words.iter().map(|word| &*word.text).enumerate();
        while let Some((index, word)) = words.next() {
            if word == "--" {
                parts.push(Part::Separator(index));
                parts.extend(words.by_ref().map(|(index, _)| Part::Operand(index)));
                continue;
            }
            if word == "-" || !word.starts_with('-') {
                parts.push(Part::Operand(index));
                continue;
            }
            let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let mut next_word = || words.next().map(|(_, word)| word);
            if takes_value(&Part::Long(name, None)) {
                parts.push(Part::Long(name, attached.or_else(next_word)));
                continue;
            }
            // With one dash, the word may be a long option or a cluster, so it stands as both.
            parts.push(Part::Long(name, attached));
            let cluster = if word.starts_with("--") { "" } else { &name[1..] };
            for (at, letter) in cluster.char_indices() {
                if takes_value(&Part::Short(letter, None)) {
                    let rest = &word[1 + at + letter.len_utf8()..];
                    parts.push(Part::Short(letter, if rest.is_empty() { next_word() } else { Some(rest) }));
                    break;
                }
                parts.push(Part::Short(letter, None));
            }
        }
        parts
    }
}

impl Part<'_> {
    fn is_one_of(&self, options: &[&str]) -> bool {
        match *self {
            Part::Long(name, _) => options.contains(&name),
            Part::Short(letter, _) => {
                options.iter().any(|option| option.strip_prefix('-').is_some_and(|rest| rest.chars().eq([letter])))
            }
            Part::Operand(_) | Part::Separator(_) => false,
        }
    }

    fn operand(&self) -> Option<usize> {
        if let Part::Operand(index) = self { Some(*index) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::command;

    #[test]
    fn options_are_found_in_every_spelling() {
        for (line, option, found, value) in [
            ("x -rf", "-f", true, None),
            ("x a --force", "--force", true, None),
            ("x --force-with-lease", "--force", false, None),
            ("x --force", "-f", false, None),
            ("x -- -f", "-f", false, None),
            ("x -delete", "-delete", true, None),
            ("x -chdir=f", "-f", false, None),
            ("x -chdir=a", "-chdir", true, Some("a")),
            ("x --out=a=b", "--out", true, Some("a=b")),
            ("x --out a --out b", "--out", true, Some("b")),
            ("x -vo a", "-o", true, Some("a")),
            ("x -éoa=b", "-o", true, Some("a=b")),
            ("x -o=a", "-o", true, Some("a")),
            ("kubectl -nfoo get", "-f", false, None),
            ("kubectl -n -f get", "-f", false, None),
        ] {
            let command = command(line);
            assert_eq!((command.args().has(&[option]), command.args().value(&[option])), (found, value), "{line}");
        }
    }

    #[test]
    fn subcommands_and_operands_are_found_past_global_options() {
        for (line, words, operands) in [
            ("git -C push -c a=b --no-pager stash drop 1", "git stash drop", Some("1")),
            ("git -C push status", "git push", None),
            ("git switch -c new", "git switch", Some("new")),
            ("kubectl --context=a delete -n b pod c", "kubectl delete", Some("pod c")),
            ("docker -H h compose -f a.yml rm -f web", "docker compose rm", Some("web")),
            ("cargo +nightly test a - -- --b", "cargo test", Some("a - --b")),
            ("terraform -chdir=a destroy", "terraform destroy", Some("")),
            ("git", "git push", None),
        ] {
            let command = command(line);
            let found = command.matches(words).map(|args| Vec::from_iter(args.operands().iter().map(|it| &*it.text)));
            assert_eq!(found.map(|words| words.join(" ")).as_deref(), operands, "{line}");
        }
    }
}
