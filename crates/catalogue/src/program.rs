//! A program's file, compiled. `README.md` says what each field means.

use crate::EffectSet;

#[derive(Debug, PartialEq)]
pub struct Program {
    pub syntax: Syntax,
    pub versioned: bool,
    pub toolchain: bool,
    pub bundled_first: bool,
    pub package: Option<&'static str>,
    pub registry: Option<&'static str>,
    pub script_variables: &'static [&'static str],
    pub separate_values: &'static [&'static str],
    pub is_cmdlet: bool,
    pub positional: &'static [&'static str],
    /// It or one of its subcommands is a wrapper.
    pub may_wrap: bool,
    pub root: Command,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Clusters,
    /// Clusters, and a long option may be cut short.
    Abbreviations,
    WholeWords,
}

/// A program or one of its subcommands.
#[derive(Debug, PartialEq)]
pub struct Command {
    /// The catalogue's name comes first.
    pub names: &'static [&'static str],
    pub options: &'static [OptionSpec],
    pub subcommands: &'static [Command],
    pub options_come_first: bool,
    pub options_end_after: Option<usize>,
    pub options_follow_separator: bool,
    pub unknown_options_take_values: bool,
    pub takes_operands: bool,
    pub skip: usize,
    pub operands: Operands,
    pub files: &'static [&'static str],
    pub effects: EffectSet,
    pub cases: &'static [Case],
    pub handler: Option<&'static str>,
    pub interprets: bool,
    pub spares_contents: bool,
    pub starts_tool: Option<&'static str>,
    pub wraps: Option<Wrapper>,
    pub hosts: Hosts,
    pub takes_packages: bool,
    pub proof: Option<Proof>,
}

/// The operands that name a machine even without a URL's scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosts {
    None,
    Operands,
    FirstOperand,
    RemotePaths,
}

/// What it takes to prove that a command only reads.
#[derive(Debug, PartialEq)]
pub struct Proof {
    pub operands: Proven,
    pub unless: &'static [&'static str],
    pub also: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proven {
    Paths,
    Trees,
    Text,
    AnyWords,
    None,
}

/// What a command does instead, if it meets all of the conditions.
#[derive(Debug, PartialEq)]
pub struct Case {
    pub with: &'static [&'static str],
    pub without: &'static [&'static str],
    pub min_operands: usize,
    pub operands: Option<Operands>,
    pub files: Option<&'static [&'static str]>,
    pub effects: Option<EffectSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    None,
    Read,
    Write,
    Delete,
    DeleteTree,
    Replace,
    ReadFirst,
    WriteLast,
    InputOutput,
    SaveInput,
    Edit,
    Rewrite,
    RewriteHere,
    Scripts,
}

#[derive(Debug, PartialEq)]
pub struct OptionSpec {
    /// The catalogue's name comes first.
    pub spellings: &'static [&'static str],
    pub value: Value,
    pub roles: &'static [Role],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    None,
    One,
    Attached,
    NameAndValue,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reads,
    Writes,
    Replaces,
    Appends,
    Spares,
    Chdir,
    Runs,
    Splits,
    Code,
    Module,
    GivesScript,
    Recursive,
    DryRun,
    Inert,
    Detaches,
    StartsShell,
    LeavesFolder,
    RunsInput,
    EndsOptions,
    NamesHost,
    NamesPackage,
    AddsPackage,
}

#[derive(Debug, PartialEq)]
pub struct Wrapper {
    pub after: &'static [&'static str],
    pub takes: Takes,
    pub place: Place,
    pub detached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Command,
    Package,
    Script,
    Login,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Child,
    ThisShell,
    Toolchain,
    Elsewhere,
}

impl Command {
    pub fn subcommand(&self, name: &str) -> Option<&'static Self> {
        self.subcommands.iter().find(|subcommand| subcommand.names.contains(&name))
    }

    /// The spellings of its options that take a value, if a subcommand may follow them.
    pub(crate) fn global_options(&self) -> impl Iterator<Item = &'static str> {
        let options = if self.subcommands.is_empty() { &[] } else { self.options };
        options.iter().filter(|option| option.value == Value::One).flat_map(|option| option.spellings).copied()
    }
}
