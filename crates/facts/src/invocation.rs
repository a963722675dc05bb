//! A command as the catalogue understands it. `wit/hook.wit` documents what guests see of it.

use std::borrow::Cow;

use tenter_catalogue::{self as catalogue, EffectSet, Given, Parsed, Role, Span};

use crate::Word;
use crate::programs::words::part;

#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub command: u32,
    pub program: String,
    /// The program as the call names it, folder and all.
    pub named: Word,
    /// Those after the program's name.
    pub words: Vec<Word>,
    pub parsed: Parsed,
    pub operands: Vec<Word>,
    pub effects: EffectSet,
    pub code_from: Vec<u32>,
    pub remote: bool,
}

impl Invocation {
    /// With only the effects that the catalogue declares.
    pub fn new(named: &Word, words: &[Word]) -> Self {
        let plain = catalogue::plain_name(&named.text);
        let found = catalogue::find(&plain);
        let texts = Vec::from_iter(words.iter().map(|word| word.text.as_str()));
        let parsed = catalogue::parse(found.map(|(program, _)| program), &texts);
        Self {
            command: 0,
            program: found.map_or(&*plain, |(_, name)| name).to_owned(),
            named: named.clone(),
            words: words.to_vec(),
            operands: parsed.operands.iter().map(|operand| words[operand.word].clone()).collect(),
            effects: parsed.effects(),
            parsed,
            code_from: Vec::new(),
            remote: false,
        }
    }

    pub fn subcommands(&self) -> impl Iterator<Item = &'static str> {
        self.parsed.subcommands.iter().map(|(command, _)| command.names[0])
    }

    /// The last one, or "".
    pub fn subcommand(&self) -> &'static str {
        self.subcommands().last().unwrap_or_default()
    }

    /// The program's file name, then each subcommand.
    pub fn as_written(&self) -> impl Iterator<Item = &str> {
        [catalogue::file_name(&self.named.text)].into_iter().chain(self.subcommands_as_written())
    }

    pub fn subcommands_as_written(&self) -> impl Iterator<Item = &str> {
        self.parsed.subcommands.iter().map(|(_, word)| self.words[*word].text.as_str())
    }

    /// Code that another command supplies need not heed `--help`.
    pub fn is_dry_run(&self) -> bool {
        self.parsed.is_dry_run() && self.code_from.is_empty()
    }

    /// `name` is the catalogue's name for the option.
    pub fn has(&self, name: &str) -> bool {
        self.parsed.has(name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.parsed.has_any(names)
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.parsed.has_role(role)
    }

    pub fn value_of(&self, option: &Given) -> Option<Word> {
        let Span { word, offset } = option.value?;
        let word = &self.words[word];
        Some(if offset == 0 { word.clone() } else { part(word, &word.text[offset..]) })
    }

    pub fn values(&self, name: &str) -> Vec<Word> {
        self.values_where(|option| option.spec.is_some() && option.name == name)
    }

    pub fn value(&self, name: &str) -> Option<Word> {
        self.values(name).pop()
    }

    pub fn role_values(&self, role: Role) -> Vec<Word> {
        self.values_where(|option| option.has_role(role))
    }

    fn values_where(&self, is_wanted: impl Fn(&Given) -> bool) -> Vec<Word> {
        let wanted = self.parsed.options.iter().filter(|option| is_wanted(option));
        wanted.filter_map(|option| self.value_of(option)).collect()
    }

    pub fn operands_from(&self, index: usize) -> &[Word] {
        self.operands.get(index..).unwrap_or_default()
    }

    /// The operands after those that are no files, such as a pattern that no option has given.
    pub fn file_operands(&self) -> &[Word] {
        let skip = self.parsed.command().map_or(0, |command| command.skip);
        self.operands_from(if self.has_role(Role::GivesScript) { 0 } else { skip })
    }

    /// Adds an option that the call does not spell out, but that a setting stands for.
    pub(crate) fn imply(&mut self, name: &str) {
        let mut own = self.parsed.command().into_iter().flat_map(|command| command.options);
        if let Some(spec) = own.find(|spec| spec.spellings[0] == name) {
            let name = Cow::Borrowed(spec.spellings[0]);
            self.parsed.options.push(Given { name, spec: Some(spec), negated: false, value: None, global: false });
        }
    }
}
