//! An exception's `command`. It is read like a call, and is held more strictly than a rule, since it loosens.

use std::path::Path;

use tenter_catalogue::{Given, Role};
use tenter_facts::{Action, Command, Facts, Invocation, Touch, Word, is_stream};

use crate::workspace::Workspace;

pub struct Pattern {
    facts: Facts,
    /// The index of its command. It is 1 after a `cd`, which ties it to that folder.
    main: usize,
}

impl Pattern {
    /// The error says why no call can match it.
    pub fn parse(text: &str, workspace: &Workspace) -> Result<Self, String> {
        if text.contains(|it: char| (it.is_whitespace() && !it.is_ascii()) || "“”‘’".contains(it))
            || text.contains(" –")
        {
            return Err("it has a no-break space, or a typographic dash or quote; type plain ones".into());
        }
        let facts = workspace.facts_of(&Action::Shell(text.to_owned()), &workspace.project.root)?;
        let main = usize::from(facts.commands.len() > 1 && facts.commands[0].argv[0].text == "cd");
        if facts.commands.is_empty() || main + 1 + started_by(&facts, main).count() < facts.commands.len() {
            return Err("it must be one command, since each command of a call is judged by itself".into());
        }
        Ok(Self { facts, main })
    }

    /// The indexes of the commands that match, and of those that they start.
    pub fn commands_in(&self, facts: &Facts, workspace: &Workspace) -> Vec<u32> {
        let matching = (0..facts.commands.len()).filter(|index| self.matches(facts, *index, workspace));
        matching.flat_map(|index| started_by(facts, index).chain([index])).map(|index| index as u32).collect()
    }

    fn matches(&self, facts: &Facts, index: usize, workspace: &Workspace) -> bool {
        let (wanted, call) = (invocation(&self.facts, self.main), invocation(facts, index));
        let (own, command) = (&self.facts.commands[self.main], &facts.commands[index]);
        let is_exact = !wanted.operands.is_empty() || wanted.parsed.separator.is_some();
        let is_named = |touch: &Touch| touches(&self.facts, self.main).any(|own| is_same_file(own, touch, workspace));
        wanted.program == call.program
            && wanted.subcommands().eq(call.subcommands())
            && !call.remote
            && self.is_in_place(command, workspace)
            && command.env.iter().all(|variable| own.env.contains(variable))
            && has_options(wanted, call)
            && (!is_exact || (has_operands(wanted, call) && touches(facts, index).all(is_named)))
    }

    fn is_in_place(&self, command: &Command, workspace: &Workspace) -> bool {
        match &command.cwd {
            Some(_) if self.main > 0 => command.cwd == self.facts.commands[self.main].cwd,
            Some(cwd) => workspace.project.holds(Path::new(cwd)),
            None => false,
        }
    }
}

fn invocation(facts: &Facts, command: usize) -> &Invocation {
    &facts.invocations[facts.invocations.partition_point(|call| (call.command as usize) < command)]
}

fn touches(facts: &Facts, command: usize) -> impl Iterator<Item = &Touch> {
    facts.touches.iter().filter(move |touch| touch.command == Some(command as u32) && !is_stream(&touch.as_named))
}

/// As `ssh` and `find` do.
pub fn started_by(facts: &Facts, index: usize) -> impl Iterator<Item = usize> {
    let (depth, program) = (facts.commands[index].wrappers.len(), &invocation(facts, index).program);
    (index + 1..facts.commands.len())
        .take_while(move |later| facts.commands[*later].wrappers.get(depth) == Some(program))
}

/// A name in the project that has become a link is no longer the file that the person meant.
fn is_same_file(own: &Touch, touch: &Touch, workspace: &Workspace) -> bool {
    let is_redirected = touch.path != touch.as_named && workspace.project.holds(Path::new(&touch.as_named));
    let is_same = own.path == touch.path || (own.glob && fast_glob::glob_match(&own.path, &touch.path));
    is_same && own.access == touch.access && !is_redirected
}

fn has_options(wanted: &Invocation, call: &Invocation) -> bool {
    let values = |of: &Invocation, name: &str| {
        let named = of.parsed.options.iter().filter(|option| option.name == name);
        Vec::from_iter(named.map(|option| of.value_of(option).unwrap_or_else(|| Word::literal(""))))
    };
    let is_given = |option: &Given| {
        let (own, given) = (values(wanted, &option.name), values(call, &option.name));
        // Of an option that is given twice, the last value counts.
        let given = if own.len() == 1 { &given[given.len().saturating_sub(1)..] } else { &given };
        are_alike(&own, given)
    };
    // These point the command at something else, as `git -C`, `kubectl --context` and `--all-namespaces` do.
    let redirects =
        |option: &&Given| option.global || option.has_role(Role::Chdir) || option.name.starts_with("--all-");
    let mut redirecting = call.parsed.options.iter().filter(redirects);
    wanted.parsed.options.iter().all(is_given) && redirecting.all(|option| !values(wanted, &option.name).is_empty())
}

/// An operand after an unknown option may be that option's value, so it must follow the same one.
fn has_operands(wanted: &Invocation, call: &Invocation) -> bool {
    let option_before = |of: &Invocation, index: usize| {
        of.parsed.operands[index].follows.map(|option| of.parsed.options[option].name.clone())
    };
    let is_tied = |index| option_before(wanted, index).is_none_or(|name| option_before(call, index) == Some(name));
    are_alike(&wanted.operands, &call.operands) && (0..wanted.operands.len()).all(is_tied)
}

fn are_alike(patterns: &[Word], words: &[Word]) -> bool {
    let is_alike = |(pattern, word): (&Word, &Word)| {
        let is_plain = word.literal && !word.text.split('/').any(|part| part == "..");
        (pattern.text == word.text && (pattern.glob || !word.glob))
            || (pattern.glob && is_plain && fast_glob::glob_match(&pattern.text, &word.text))
    };
    patterns.len() == words.len() && patterns.iter().zip(words).all(is_alike)
}
