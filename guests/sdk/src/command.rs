use crate::Args;

/// One argument of a shell command, quotes removed and known variables filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// A part that is known only when the command runs stays as written: `$DIR/build`.
    pub text: String,
    /// False if it has such a part.
    pub literal: bool,
}

/// One program that a shell call starts, found behind any wrapper (`sudo`, `xargs`, `bash -c`, `$(...)`).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// Never empty. The first word is the program as it was named, so it may be a path.
    pub argv: Vec<Word>,
    /// The wrappers that it runs under, outermost first.
    pub wrappers: Vec<String>,
    /// The variables set for it.
    pub env: Vec<(String, Word)>,
    /// The whole call can succeed only if this command ran and succeeded: not so in `a || true` or `a | tail`.
    pub decides_outcome: bool,
    /// Where it runs, after any `cd`; none if that cannot be known.
    pub cwd: Option<String>,
    /// What it is known to get on standard input: a here-document, a here-string, a piped `echo`.
    pub stdin: Option<String>,
    /// Indexes of the commands whose output it consumes. [`Event::feeders`](crate::Event::feeders) follows them.
    pub fed_by: Vec<usize>,
}

impl Command {
    /// The program's name, without folder or `.exe`.
    ///
    /// ```
    /// # use tenter_sdk::testing::command;
    /// assert_eq!(command("/usr/bin/git status").program(), "git");
    /// assert_eq!(command(r"'C:\Program Files\Git\git.EXE' status").program(), "git");
    /// ```
    pub fn program(&self) -> &str {
        let named = self.argv.first().map_or("", |word| &word.text);
        let name = named.rsplit(['/', '\\']).next().unwrap_or(named);
        match name.rsplit_once('.') {
            Some((stem, extension)) if extension.eq_ignore_ascii_case("exe") => stem,
            _ => name,
        }
    }

    /// All words after the program. For programs in the host's catalogue, it is known which global options take a value.
    pub fn args(&self) -> Args<'_> {
        Args::after(vec![self.program().into()], self.argv.get(1..).unwrap_or_default())
    }

    /// The first operand past the global options, and the arguments after it.
    ///
    /// ```
    /// # use tenter_sdk::testing::command;
    /// assert_eq!(command("git -C x -c a=b push -f").subcommand().unwrap().0, "push");
    /// assert_eq!(command("kubectl -n x delete pod y").subcommand().unwrap().0, "delete");
    /// ```
    pub fn subcommand(&self) -> Option<(&str, Args<'_>)> {
        self.args().subcommand()
    }

    /// If this is the given program with the given subcommands, the arguments after them.
    ///
    /// ```
    /// # use tenter_sdk::testing::command;
    /// let push = command("git -C app push origin -uf");
    /// assert!(push.matches("git push").is_some_and(|args| args.has(&["-f", "--force"])));
    /// assert!(push.matches("git stash push").is_none());
    /// ```
    pub fn matches(&self, words: &str) -> Option<Args<'_>> {
        let mut words = words.split_ascii_whitespace();
        if words.next()? != self.program() {
            return None;
        }
        words.try_fold(self.args(), |args, word| args.subcommand().filter(|(name, _)| *name == word).map(|it| it.1))
    }

    /// The value of a variable that is set for it.
    pub fn variable(&self, name: &str) -> Option<&Word> {
        self.env.iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
    }
}

/// The words, joined by spaces and not quoted: for messages, never for a shell.
impl std::fmt::Display for Command {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&Vec::from_iter(self.argv.iter().map(|word| &*word.text)).join(" "))
    }
}
