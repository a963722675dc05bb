//! Refuses a rule that could never do what it says.

use tenter_sdk::prelude::*;

use crate::lists;
use crate::pattern::Pattern;
use crate::regexes::LazyRegex;
use crate::rule::{ACCESSES, Answer, KINDS, Rule};

const EFFECTS: [&str; 10] =
    ["read", "write", "delete", "network", "download", "repository", "change", "execute", "evaluate", "multiply"];

impl Rule {
    pub fn validate(&self) -> Result<()> {
        check_values(self)?;
        check_combination(self)
    }
}

fn check_values(rule: &Rule) -> Result<()> {
    for text in rule.command.iter().chain(&rule.program).chain(&rule.subcommand).chain(&rule.rewrite) {
        Pattern::parse(text).ok_or_else(|| format!("`{text}` is not one command, such as `git push --force`"))?;
    }
    rule.path.iter().chain(&rule.branch).chain(&rule.push_to).try_for_each(|pattern| glob::validate(pattern))?;
    for (key, regex) in [("content", &rule.content), ("tool", &rule.tool), ("prompt", &rule.prompt)] {
        regex.iter().try_for_each(LazyRegex::validate).map_err(|error| error.context(format!("`{key}`")))?;
    }
    for (key, list) in [
        ("args-regex", &*rule.args_regex),
        ("agent", rule.agent.as_deref().unwrap_or_default()),
        ("commit-message", &rule.commit_message),
        ("after", &rule.after),
        ("input", &Vec::from_iter(rule.input.values().cloned())),
    ] {
        let validate = |text: &str| LazyRegex::from(text.to_owned()).validate();
        entries(list).try_for_each(validate).map_err(|error| error.context(format!("`{key}`")))?;
    }
    let spellings = rule.unless_flags.iter().chain(rule.same_flags.iter().flatten()).map(String::as_str);
    if let Some(flag) = entries(&rule.flags).chain(spellings).find(|flag| !flag.starts_with('-')) {
        return Err(format!("the flag `{flag}` lacks its dashes").into());
    }
    one_of("access", &rule.access, &ACCESSES)?;
    one_of("effect", &rule.effect, &EFFECTS)?;
    one_of("kind", &rule.kind, &KINDS)
}

fn entries(list: &[String]) -> impl Iterator<Item = &str> {
    lists::wanted(list).chain(lists::unwanted(list))
}

fn check_combination(rule: &Rule) -> Result<()> {
    let on_tools = rule.is_about_targets() || rule.tool.is_some() || !rule.kind.is_empty();
    let on_calls = rule.is_about_commands() || rule.is_about_files() || on_tools;
    let has_condition = on_calls || rule.prompt.is_some() || rule.agent.is_some() || !rule.branch.is_empty();
    let narrows = !(rule.flags.is_empty() && rule.unless_flags.is_empty() && rule.args.is_empty());
    let looks_closer = !(rule.args_regex.is_empty() && rule.text.is_empty() && rule.env.is_empty());
    let only_leaves_out = |globs: &[String]| !globs.is_empty() && globs.iter().all(|glob| glob.starts_with('!'));
    let (answer, on_prompts) = (rule.answer(), rule.prompt.is_some());
    let names_no_command = rule.command.is_empty() && rule.program.is_empty();
    let faults = [
        (rule.name.as_ref().is_some_and(|name| name.trim().is_empty()), "`name` is empty"),
        (!rule.subcommand.is_empty() && rule.program.is_empty(), "`subcommand` needs `program`"),
        (narrows && !rule.is_about_commands(), "`flags`, `unless-flags` and `args` need `command` or `program`"),
        (looks_closer && !rule.is_about_commands(), "`args-regex`, `text` and `env` need `command` or `program`"),
        (!has_condition, "it has no condition, such as `command`, `path`, `content`, `tool` or `prompt`"),
        (only_leaves_out(&rule.path), "`path` only leaves out; add `**`"),
        (only_leaves_out(&rule.branch), "`branch` only leaves out; add `**`"),
        (on_prompts && on_calls, "`prompt` goes only with `branch` and `agent`"),
        (on_prompts && !matches!(answer, Answer::Warn | Answer::Deny), "the `verdict` on a `prompt` is warn or deny"),
        ((answer == Answer::Rewrite) != rule.rewrite.is_some(), "the key `rewrite` and that verdict need each other"),
        (
            answer == Answer::Rewrite && (names_no_command || rule.is_about_files() || !rule.flags.is_empty()),
            "`rewrite` replaces the words of `command`, and does not go with `flags`, `path`, `access` or `content`",
        ),
    ];
    faults.into_iter().find(|(is_faulty, _)| *is_faulty).map_or(Ok(()), |(_, fault)| Err(fault.into()))
}

fn one_of(key: &str, given: &[String], known: &[&str]) -> Result<()> {
    match entries(given).find(|value| !known.contains(value)) {
        Some(value) => Err(format!("`{key}` cannot be `{value}`; it is one of {}", known.join(", ")).into()),
        None => Ok(()),
    }
}
