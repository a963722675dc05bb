//! A program's arguments, taken apart. Words are named by their index, so that each caller keeps its own kind of word.

use std::borrow::Cow;

use crate::{Case, Command, Effect, EffectSet, OptionSpec, Program, Role};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parsed {
    pub program: Option<&'static Program>,
    /// Each subcommand, with the index of its word.
    pub subcommands: Vec<(&'static Command, usize)>,
    pub options: Vec<Given>,
    pub operands: Vec<Operand>,
    /// How many operands came before `--`.
    pub separator: Option<usize>,
    /// The index of the first word that is no longer the program's own, such as a script's name or a wrapped command.
    pub rest: usize,
    /// It has an option that, by convention, makes any program only show what it would do.
    pub looks_like_dry_run: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Given {
    pub name: Cow<'static, str>,
    /// None for an unknown option.
    pub spec: Option<&'static OptionSpec>,
    pub negated: bool,
    pub value: Option<Span>,
    pub global: bool,
}

/// A word, from a byte offset to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub word: usize,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub word: usize,
    /// The index of an unknown option right before it.
    pub follows: Option<usize>,
}

impl Given {
    pub fn spellings(&self) -> Vec<&str> {
        match self.spec {
            Some(_) if self.negated => vec![&self.name],
            Some(spec) => spec.spellings.to_vec(),
            None => Vec::new(),
        }
    }

    pub fn has_role(&self, role: Role) -> bool {
        !self.negated && self.spec.is_some_and(|spec| spec.roles.contains(&role))
    }
}

impl Parsed {
    /// The last subcommand, or else the program.
    pub fn command(&self) -> Option<&'static Command> {
        self.subcommands.last().map(|(command, _)| *command).or(self.program.map(|program| &program.root))
    }

    /// `name` is the catalogue's name for an option that it declares.
    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.spec.is_some() && option.name == name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.options.iter().any(|option| option.has_role(role))
    }

    pub fn is_dry_run(&self) -> bool {
        self.looks_like_dry_run || self.has_role(Role::DryRun)
    }

    /// False for a program or a subcommand that the catalogue lacks.
    pub fn is_known(&self) -> bool {
        self.command().is_some_and(|it| it.subcommands.is_empty() || it.takes_operands || self.operands.is_empty())
    }

    /// The first of the command's cases that these arguments meet.
    pub fn case(&self) -> Option<&'static Case> {
        self.command()?.cases.iter().find(|case| {
            (case.with.is_empty() || self.has_any(case.with))
                && !self.has_any(case.without)
                && self.operands.len() >= case.min_operands
        })
    }

    /// What the catalogue says that it does, apart from the files that its arguments name.
    pub fn effects(&self) -> EffectSet {
        let Some(command) = self.command() else { return EffectSet::NONE.with(Effect::Execute) };
        let effects = self.case().and_then(|case| case.effects).unwrap_or(command.effects);
        if !self.is_known() {
            effects.with(Effect::Execute)
        } else if self.has_role(Role::DryRun) {
            effects.intersection(EffectSet::LOOKING.with(Effect::Execute))
        } else {
            effects
        }
    }
}
