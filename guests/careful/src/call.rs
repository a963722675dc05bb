//! A command, in the form that the families read.

use common::words::listed;
use tenter_sdk::{Args, Command};

const REHEARSALS: &str = "--help -help --dry-run --dryrun --dry-run=client --dry-run=server --dry-run=true \
    --what-if --preview-only --generate-cli-skeleton* --validate-only --pretend";

pub struct Call<'a> {
    pub command: &'a Command,
    pub program: &'a str,
    /// The words after the program.
    pub words: Vec<&'a str>,
    /// A dry run or a request for help.
    pub only_rehearses: bool,
}

impl<'a> Call<'a> {
    pub fn new(command: &'a Command) -> Self {
        let words: Vec<&str> = command.argv.iter().skip(1).map(|word| word.text.as_str()).collect();
        // Followed by another word, `-h` names a host.
        let only_rehearses = words.last() == Some(&"-h")
            || words
                .iter()
                .take_while(|word| **word != "--")
                .any(|word| word.starts_with('-') && listed(REHEARSALS, word));
        Self { command, program: command.program(), words, only_rehearses }
    }

    pub fn is(&self, programs: &str) -> bool {
        listed(programs, self.program)
    }

    /// The tool that it starts by name, as in `python -m alembic` or `pnpm prisma`, and that tool's words.
    pub fn tool(&self) -> Option<(&'a str, &[&'a str])> {
        match &self.words[..] {
            ["-m", name, own @ ..] if self.is("python*") => Some((name, own)),
            ["run", name, own @ ..] | [name, own @ ..] if self.is("pnpm yarn bun") => Some((name, own)),
            _ => None,
        }
    }

    pub fn is_under(&self, wrappers: &str) -> bool {
        self.command.wrappers.iter().any(|wrapper| listed(wrappers, wrapper))
    }

    pub fn is_remote(&self) -> bool {
        common::paths::is_remote(self.command)
    }

    pub fn has_word(&self, table: &str) -> bool {
        self.words.iter().any(|word| listed(table, word))
    }

    /// `valued` lists the options that take a value.
    pub fn args(&self, valued: &'a str) -> Args<'a> {
        with_values(self.command.args(), valued)
    }
}

pub fn with_values<'a>(args: Args<'a>, valued: &'a str) -> Args<'a> {
    args.with_values(&Vec::from_iter(valued.split_ascii_whitespace()))
}

pub fn operands<'a>(args: &Args<'a>) -> Vec<&'a str> {
    args.operands().into_iter().map(|word| word.text.as_str()).collect()
}
