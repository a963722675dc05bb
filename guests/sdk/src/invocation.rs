use crate::Word;

/// A command as the host understood it, with the help of its catalogue of programs.
///
/// ```
/// let event = tenter_sdk::testing::FakeEvent::shell("Git -C app push origin -uf").build();
/// let push = &event.invocations()?[0];
/// assert!(push.is("git push") && push.has("--force") && push.has_effect("network"));
/// assert_eq!(push.value("-C"), Some("app"));
/// assert!(push.operand_texts().eq(["origin"]));
/// # Ok::<(), tenter_sdk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invocation {
    /// The index of the command. One that starts a tool by name, as `python -m pip` does, has a second invocation.
    pub command: usize,
    /// In lower case and without its folder, by the catalogue's name for it: `sed` for `/usr/bin/gsed`.
    pub program: String,
    /// By the catalogue's names: `["install"]` for `npm i`. One that it does not know is an operand.
    pub subcommand: Vec<String>,
    /// The program's file name and each subcommand, as the call has them.
    pub as_written: Vec<String>,
    /// In their order, from before and after the subcommand.
    pub options: Vec<GivenOption>,
    /// The words that are neither subcommands, options nor their values.
    pub operands: Vec<Operand>,
    /// How many operands come before `--`; none if there is no `--`.
    pub separator: Option<usize>,
    /// It is told only to show its help, or what it would do.
    pub dry_run: bool,
    /// What it may do: `read`, `write`, `delete`, `network`, `download`, `repository`, `change`, `execute`, `evaluate`
    /// or `multiply`. The WIT says what each means, and more may come.
    pub effects: Vec<String>,
    /// The indexes of the commands whose output it runs as code, be it by way of a file.
    pub code_from: Vec<usize>,
    /// It runs on another machine or in a container.
    pub remote: bool,
}

/// An option of an [`Invocation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GivenOption {
    /// The catalogue's name for it, however it was spelt: `--force` for rm's `-f` or `--forc`. One that is switched
    /// off is `--no-force`, and the `--force` before it is left out. An unknown one stays as written.
    pub name: String,
    /// Every spelling that the catalogue knows. Empty for an unknown option.
    pub spellings: Vec<String>,
    /// Its value, if it has one.
    pub value: Option<Word>,
    /// The program takes it before its subcommand, like `git -C`.
    pub global: bool,
}

/// An operand of an [`Invocation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    /// Its text.
    pub word: Word,
    /// The index of an unknown option right before it, whose value it may be.
    pub follows: Option<usize>,
}

impl GivenOption {
    /// Whether this is one of its spellings.
    pub fn is(&self, spelling: &str) -> bool {
        self.name == spelling || self.spellings.iter().any(|known| known == spelling)
    }
}

impl Invocation {
    /// Whether it is this program with these subcommands, such as `git stash drop`. Past the subcommands that the
    /// catalogue knows, the first operands count.
    pub fn is(&self, words: &str) -> bool {
        let mut own =
            [&self.program].into_iter().chain(&self.subcommand).map(String::as_str).chain(self.operand_texts());
        words.split_ascii_whitespace().all(|word| own.next() == Some(word))
    }

    /// Whether it has the option, which may be named by any of its spellings.
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|given| given.is(option))
    }

    /// The last value given to the option. For an unknown option, that may be the operand after it.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.values(option).pop()
    }

    /// Every value given to the option.
    pub fn values(&self, option: &str) -> Vec<&str> {
        let given = self.options.iter().filter(|given| given.is(option)).filter_map(|given| given.value.as_ref());
        let follows_it = |operand: &&Operand| operand.follows.is_some_and(|index| self.options[index].is(option));
        given.chain(self.operands.iter().filter(follows_it).map(|it| &it.word)).map(|word| &*word.text).collect()
    }

    /// The text of each operand.
    pub fn operand_texts(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().map(|operand| &*operand.word.text)
    }

    /// Whether this is among its [effects](#structfield.effects).
    pub fn has_effect(&self, effect: &str) -> bool {
        self.effects.iter().any(|own| own == effect)
    }
}
