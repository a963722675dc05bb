//! The commands that read secrets and print none of them: counts, names alone, or a setting that is no secret.

use common::words::listed;
use tenter_sdk::prelude::*;

use crate::patterns::{self, matches_only_names, picks_plain_settings};

const COUNTERS: &str = "wc cksum md5 md5sum shasum sha*sum";
/// What PowerShell keeps in a variable is followed from the command that printed it.
const KEEPERS: &str = "out-null set-variable convertto-securestring";
/// With these a search prints none of the lines.
const SILENT: [&str; 3] = ["--quiet", "--count", "--files-with-matches"];

/// For any text.
pub fn prints_nothing_of_it(call: &Invocation) -> bool {
    listed(COUNTERS, &call.program)
        || listed(KEEPERS, &call.program)
        || (patterns::is_search(call) && SILENT.iter().any(|option| call.has(option)))
        || (listed("jq yq", &call.program) && call.operand_texts().next().is_some_and(lists_keys))
}

/// For lines of the form `NAME=value`.
pub fn prints_no_secret_value(call: &Invocation, command: &Command) -> bool {
    // The host takes the `=` in `-d=` for no part of the value.
    let is_separator =
        |given| given == Some("=") || (given == Some("") && command.argv.iter().any(|it| listed("-*=", &it.text)));
    match call.program.as_str() {
        "cut" => {
            call.value("--fields") == Some("1") && is_separator(call.value("--delimiter")) && !call.has("--complement")
        }
        "awk" => {
            is_separator(call.value("--field-separator")) && call.operand_texts().next().is_some_and(prints_first_field)
        }
        // Other secret files are known by the configuration or the home folder, and the call may name another.
        "tenter" => call.has("--masked"),
        "sed" => sed_hides_values(call),
        _ => patterns::of(call).is_some_and(|patterns| {
            let only_names = |it: &str| call.has("--only-matching") && is_anchored(it) && matches_only_names(it);
            patterns.iter().all(|pattern| picks_plain_settings(pattern) || only_names(pattern))
        }),
    }
}

/// `^A|B` is anchored only in part.
fn is_anchored(pattern: &str) -> bool {
    let outside_group = [pattern.split('(').next(), pattern.rsplit(')').next()];
    pattern.starts_with('^') && !outside_group.into_iter().flatten().any(|part| part.contains('|'))
}

fn lists_keys(filter: &str) -> bool {
    let last = filter.rsplit('|').next().unwrap_or(filter).trim();
    listed("keys keys[] keys_unsorted length type empty has(*)", last) && !filter.contains(',')
}

fn prints_first_field(script: &str) -> bool {
    let script = script.replace("length($2)", "").replace(' ', "");
    let Some((_, action)) = script.split_once('{').filter(|_| script.ends_with('}')) else { return false };
    let is_first = |field: &str| field.starts_with('1') && !field[1..].starts_with(|it: char| it.is_ascii_digit());
    let has_argument = |after: &str| after.trim_start_matches(['f', '(']).starts_with(['$', '"']);
    action.split('$').skip(1).all(is_first) && action.split("print").skip(1).all(has_argument)
}

fn sed_hides_values(call: &Invocation) -> bool {
    let mut scripts = call.values("--expression");
    if scripts.is_empty() {
        scripts.extend(call.operand_texts().next());
    }
    let steps = Vec::from_iter(scripts.iter().flat_map(|script| script.split(';')).map(str::trim));
    let deletes = |step: &&&str| step.starts_with('/') && step.ends_with("/d");
    let mut steps = steps.iter().filter(|step| !step.is_empty() && !deletes(step));
    if call.has("--quiet") {
        // Only the lines that a step picks are printed.
        let picks_plain = |step: &str| {
            let address = step.strip_prefix('/').and_then(|rest| rest.strip_suffix("/p"));
            address.or(substitution(step).map(|(pattern, _)| pattern)).is_some_and(picks_plain_settings)
        };
        steps.all(|step| picks_plain(step) || name_before_dropped_value(step).is_some())
    } else {
        // Every other line is printed whole, so the first step must fit any name.
        let fits_any = |name: String| {
            name.is_empty() || (name.starts_with(['[', '\\']) && !name.contains('|') && name.ends_with(['*', '+']))
        };
        steps.next().and_then(|step| name_before_dropped_value(step)).is_some_and(fits_any)
    }
}

/// The pattern for the name, without anchor or brackets, in a substitution that drops all after the `=`.
fn name_before_dropped_value(step: &str) -> Option<String> {
    let (pattern, replacement) = substitution(step)?;
    let pattern = pattern.trim_end_matches('$');
    let name = pattern.strip_suffix(".*").or(pattern.strip_suffix(".+")).or(pattern.strip_suffix(".\\+"))?;
    let name = name.replace("\\(", "").replace("\\)", "").replace(['(', ')'], "");
    let name = name.strip_suffix('=')?.trim_start_matches('^');
    (!replacement.contains('&') && matches_only_names(name)).then(|| name.to_owned())
}

fn substitution(step: &str) -> Option<(&str, &str)> {
    let mut letters = step.strip_prefix('s')?.chars();
    let separator = letters.next()?;
    let mut parts = letters.as_str().split(separator);
    parts.next().zip(parts.next())
}
