//! The builtins that only zsh has, or that take other arguments there.

use super::super::options::Options;
use super::super::state::{Shape, unknown_directory};
use super::super::text::{Kind, Text};
use super::super::walker::{Context, Walker};
use super::super::{Result, printf};
use crate::Word;

/// The options of `setopt` that change what a word stands for. All are off at first.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub splits_words: bool,
    pub globs_values: bool,
    pub globs_dots: bool,
    pub has_extended_patterns: bool,
    pub counts_from_zero: bool,
}

impl Settings {
    /// Where two branches meet, an option counts if either has set it.
    pub fn join(&mut self, other: Self) {
        self.splits_words |= other.splits_words;
        self.globs_values |= other.globs_values;
        self.globs_dots |= other.globs_dots;
        self.has_extended_patterns |= other.has_extended_patterns;
        self.counts_from_zero |= other.counts_from_zero;
    }
}

impl Walker<'_> {
    /// None if `argv` is no such builtin.
    pub fn zsh_builtin(&mut self, argv: &[Text], context: &Context) -> Result<Option<Text>> {
        let heads = Vec::from_iter(argv.iter().take(3).map(Text::head));
        let arguments = &argv[1..];
        match heads[..] {
            ["-", _, ..] => return self.nested(|walker| walker.invoke(arguments, context)).map(Some),
            ["emulate", ..] => return self.emulate(argv, context).map(Some),
            ["setopt" | "unsetopt", ..] => {}
            ["set", "-A", _] | ["cd", "-q", _] | ["chdir", _] => {}
            ["cd", old, _] if !old.starts_with('-') => {}
            ["read", option, _] if option.starts_with('-') && option.contains('A') => {}
            _ => return Ok(None),
        }
        self.list(argv, context)?;
        let last = &argv[argv.len() - 1];
        match heads[..] {
            ["set", _, name] => self.shell.set_array(name, argv[3..].to_vec(), Shape::Array),
            ["read", ..] => {
                let options = [Text::literal("-a"), last.clone()];
                self.read_line(&options, &context.stdin)?;
            }
            ["cd", "-q", _] | ["chdir", _] => self.shell.enter(&last.word()),
            // `cd old new` replaces a part of the working directory's path.
            ["cd", ..] => {
                let known = self.shell.known_cwd().zip(argv[1].known().zip(argv[2].known()));
                let directory = known.map(|(cwd, (old, new))| Word::literal(cwd.replacen(old, new, 1)));
                self.shell.enter(&directory.unwrap_or_else(unknown_directory));
            }
            _ => arguments.iter().for_each(|name| self.set_zsh_option(name.head(), heads[0] == "setopt")),
        }
        Ok(Some(Text { partial: arguments.is_empty(), ..Text::default() }))
    }

    /// Letter case and underscores do not count in an option's name, and `no` before it turns it around.
    pub fn set_zsh_option(&mut self, name: &str, on: bool) {
        let name = name.to_ascii_lowercase().replace('_', "");
        let (name, on) = name.strip_prefix("no").map_or((&*name, on), |name| (name, !on));
        let shell = &mut self.shell;
        match name {
            "shwordsplit" => shell.zsh.splits_words = on,
            "globsubst" => shell.zsh.globs_values = on,
            "globdots" | "dotglob" => shell.zsh.globs_dots = on,
            "extendedglob" => shell.zsh.has_extended_patterns = on,
            "ksharrays" => shell.zsh.counts_from_zero = on,
            "errexit" => shell.errexit = on,
            "pipefail" => shell.pipefail = on,
            _ => {}
        }
    }

    fn emulate(&mut self, argv: &[Text], context: &Context) -> Result<Text> {
        let outer = self.shell.zsh;
        let Some(at) = argv.iter().skip(1).position(|word| !word.head().starts_with('-')) else {
            return Ok(Text::opaque().printed_by(self.list(argv, context)?));
        };
        let on = argv[at + 1].head() != "zsh";
        self.shell.zsh = Settings { splits_words: on, globs_values: on, counts_from_zero: on, ..Settings::default() };
        match self.shell_options(&argv[at + 2..]) {
            (letters, [source, ..]) if letters.contains('c') => {
                let output = self.nested(|walker| walker.script_of("emulate", argv, source, context));
                self.shell.zsh = outer;
                output
            }
            _ => self.list(argv, context).map(|_| Text::default()),
        }
    }
}

/// What `print` prints.
pub fn print(arguments: &[Text]) -> Text {
    let options = Options::of("print", arguments);
    if options.has_any(&["-f", "-u", "-v", "-P", "-m", "-s", "-z", "-C", "-c"]) {
        return Text::opaque();
    }
    let words = options.rest();
    let words = if words.first().is_some_and(|first| first.known() == Some("-")) { &words[1..] } else { words };
    let end = if options.has("-N") { "\0" } else { "\n" };
    let mut line = Text::joined(words, if options.has_any(&["-l", "-N"]) { end } else { " " });
    if !options.has_any(&["-r", "-R"]) {
        line = printf::decoded(line);
    }
    line.push(Kind::Literal, if options.has("-n") { "" } else { end });
    line
}
