//! The host's own catalogue, for native tests. Only the effects that it declares outright are given.

use tenter_catalogue::{self as catalogue, Given};

use super::fake::{Event, commands};
use crate::{Command, GivenOption, Invocation, Operand, Word};

pub fn global_options(command: &[String]) -> Vec<String> {
    catalogue::global_options(command).into_iter().map(String::from).collect()
}

pub fn invocations(event: &Event) -> Result<Vec<Invocation>, String> {
    Ok(commands(event)?.iter().enumerate().filter_map(|(index, command)| invocation(index, command)).collect())
}

fn invocation(index: usize, command: &Command) -> Option<Invocation> {
    let (named, words) = command.argv.split_first()?;
    let plain = catalogue::plain_name(&named.text);
    let found = catalogue::find(&plain);
    let texts = Vec::from_iter(words.iter().map(|word| &*word.text));
    let parsed = catalogue::parse(found.map(|(program, _)| program), &texts);
    let option = |given: &Given| GivenOption {
        name: given.name.to_string(),
        spellings: given.spellings().into_iter().map(String::from).collect(),
        value: given.value.map(|it| Word { text: texts[it.word][it.offset..].into(), literal: words[it.word].literal }),
        global: given.global,
    };
    let subcommands = parsed.subcommands.iter().map(|(_, word)| texts[*word]);
    Some(Invocation {
        command: index,
        program: found.map_or(&*plain, |(_, name)| name).into(),
        subcommand: parsed.subcommands.iter().map(|(subcommand, _)| subcommand.names[0].into()).collect(),
        as_written: [catalogue::file_name(&named.text)].into_iter().chain(subcommands).map(String::from).collect(),
        options: parsed.options.iter().map(option).collect(),
        operands: parsed
            .operands
            .iter()
            .map(|it| Operand { word: words[it.word].clone(), follows: it.follows })
            .collect(),
        separator: parsed.separator,
        dry_run: parsed.is_dry_run(),
        effects: parsed.effects().names().map(String::from).collect(),
        code_from: Vec::new(),
        remote: false,
    })
}
