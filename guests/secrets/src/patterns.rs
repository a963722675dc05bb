//! What a search's pattern is after. The patterns are only looked at, and never run.

use common::words::listed;
use tenter_sdk::prelude::*;
use tenter_secrets::variables::{self, is_name_letter};

const SEARCHERS: [&str; 7] = ["grep", "egrep", "fgrep", "ugrep", "rg", "ag", "findstr"];
/// With these a search prints lines that its pattern does not match.
const WIDENING: [&str; 10] = [
    "--invert-match",
    "--after-context",
    "--before-context",
    "--context",
    "--file",
    "--null-data",
    "--passthru",
    "-1",
    "-2",
    "-3",
];

pub fn is_search(call: &Invocation) -> bool {
    SEARCHERS.contains(&call.program.as_str())
}

/// The patterns of a search that prints only the lines which they match.
pub fn of(call: &Invocation) -> Option<Vec<&str>> {
    let is_number = |name: &str| name[1..].parse::<u8>().is_ok();
    let is_wide =
        call.options.iter().any(|it| WIDENING.contains(&&*it.name) || it.name.is_ascii() && is_number(&it.name));
    let is_inverted = call.program == "findstr" && call.operand_texts().any(|word| word.eq_ignore_ascii_case("/v"));
    (is_search(call) && !is_wide && !is_inverted).then(|| given(call))
}

pub fn given(call: &Invocation) -> Vec<&str> {
    if call.program == "findstr" {
        let after_option = call.operand_texts().find_map(|word| word.strip_prefix("/c:").or(word.strip_prefix("/C:")));
        let words = call.operand_texts().filter(|word| !word.starts_with('/')).take(1).flat_map(str::split_whitespace);
        return after_option.map_or_else(|| words.collect(), |pattern| vec![pattern]);
    }
    let patterns = call.values("--regexp");
    if patterns.is_empty() { call.operand_texts().take(1).collect() } else { patterns }
}

/// The plain words that a pattern may match, without its anchors: `A=` and `B=` for `^(A|B)=`. None if it has wildcards.
pub fn choices(pattern: &str) -> Option<Vec<String>> {
    let mut pattern = pattern.to_owned();
    for skipped in ["(export )?", "\\s*", "[[:space:]]*", "\\b", "\\<", "\\>", "^"] {
        pattern = pattern.replace(skipped, "");
    }
    let pattern = pattern.replace("\\|", "|").replace("\\(", "(").replace("\\)", ")").replace("=.*", "=");
    let choices = match pattern.split_once('(').and_then(|(start, rest)| Some((start, rest.split_once(')')?))) {
        Some((start, (group, end))) => Vec::from_iter(group.split('|').map(|choice| [start, choice, end].concat())),
        None => pattern.split('|').map(String::from).collect(),
    };
    let is_word = |choice: &String| {
        let word = choice.trim_end_matches('=');
        !word.is_empty() && word.chars().all(|letter| is_name_letter(letter) || " -".contains(letter))
    };
    choices.iter().all(is_word).then_some(choices)
}

/// Whether it picks only settings that are no secret, by a whole name or by a telling end.
pub fn picks_plain_settings(pattern: &str) -> bool {
    let is_plain = |choice: &String| match choice.strip_suffix('=') {
        Some(name) if pattern.starts_with('^') => !variables::is_secret(name),
        name => variables::is_plain(name.unwrap_or(choice)),
    };
    choices(pattern).is_some_and(|choices| choices.iter().all(is_plain))
}

/// Whether it picks some variables, and none that are likely to be secrets.
pub fn avoids_secrets(pattern: &str) -> bool {
    let words = Vec::from_iter(words(pattern).filter(|word| word.len() > 1));
    let is_sought = |word: &&str| variables::is_sought(word.trim_end_matches('_'));
    picks_plain_settings(pattern) || (!words.is_empty() && !words.iter().any(is_sought))
}

/// Its choices that are a secret variable's name and nothing else, as `API_KEY` is and `env.API_KEY` is not.
pub fn secret_names(pattern: &str, ignores_case: bool) -> Vec<String> {
    let pattern = pattern.replace("\\b", "").replace(".*", "");
    let names = pattern.split('|').map(|choice| choice.trim_matches(['^', '(', ')', '\\', '=']));
    let is_secret = |name: &&str| {
        let is_upper = ignores_case || !name.contains(char::is_lowercase);
        is_upper
            && name.chars().all(is_name_letter)
            && (variables::is_secret(name) || listed("key pass", &name.to_ascii_lowercase()))
    };
    names.filter(is_secret).map(String::from).collect()
}

/// Whether all that it matches at the start of a line is a name, and perhaps the `=` after it.
pub fn matches_only_names(pattern: &str) -> bool {
    let pattern = pattern.replace("[:", "").replace(":]", "");
    let mut rest = pattern.trim_end_matches("(?==)").trim_end_matches(['\\', ')']).trim_end_matches('=');
    while let Some((before, class)) = rest.split_once('[') {
        let Some((class, after)) = class.split_once(']') else { return false };
        let takes_equals = class.contains('=') != class.starts_with('^') || is_wide_class(class);
        if takes_equals || !is_narrow(before) {
            return false;
        }
        rest = after;
    }
    is_narrow(rest)
}

fn is_wide_class(class: &str) -> bool {
    ["print", "graph", "punct", "-~"].iter().any(|wide| class.contains(wide))
}

fn is_narrow(part: &str) -> bool {
    !["=", ".", "\\S", "\\W", "\\D", "\\K", "\\N"].iter().any(|wide| part.contains(wide))
}

fn words(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(|letter| !is_name_letter(letter))
}
