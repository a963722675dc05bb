//! The settings that `git -c` is given. One can stand for an option, define an alias, or name a program to run.

use tenter_catalogue::Effect;

use super::declared::helper_program;
use super::{Effects, Run};
use crate::{Invocation, Word};

/// The last parts of the keys whose value is a command.
const COMMAND_KEYS: &[&str] = &[
    "askpass",
    "clean",
    "cmd",
    "command",
    "driver",
    "editor",
    "external",
    "fsmonitor",
    "gitproxy",
    "helper",
    "packobjectshook",
    "pager",
    "process",
    "program",
    "smudge",
    "sshcommand",
    "textconv",
];

/// Each key in lower case, with its value. A key alone is set to true.
fn settings(call: &Invocation) -> Vec<(String, String)> {
    if call.program != "git" {
        return Vec::new();
    }
    let given = call.parsed.options.iter().filter(|option| option.global && option.name == "-c");
    let split = |setting: Word| {
        let (key, value) = setting.text.split_once('=').unwrap_or((&setting.text, "true"));
        (key.to_ascii_lowercase(), value.to_owned())
    };
    given.filter_map(|option| call.value_of(option)).map(split).collect()
}

/// Adds the options that the settings stand for, and the one that a `+` before a pushed branch does.
pub fn apply_settings(call: &mut Invocation) {
    let is_forced = |refspec: &Word| refspec.text.len() > 1 && refspec.text.starts_with('+');
    if call.program == "git" && call.subcommand() == "push" && call.operands.iter().any(is_forced) {
        call.imply("--force");
    }
    for (key, value) in settings(call) {
        let is_off = matches!(&*value.to_ascii_lowercase(), "false" | "no" | "off" | "0" | "");
        let of_remote = key.strip_prefix("remote.").and_then(|rest| rest.rsplit('.').next());
        match (call.subcommand(), &*key, of_remote) {
            ("clean", "clean.requireforce", _) if is_off => call.imply("--force"),
            ("push", _, Some("mirror")) if !is_off => call.imply("--mirror"),
            ("push", _, Some("push")) if value.starts_with('+') => call.imply("--force"),
            _ => {}
        }
    }
}

pub fn configured_programs(call: &Invocation) -> Effects {
    let mut effects = Effects::none();
    for (key, value) in settings(call) {
        let name = key.rsplit('.').next().unwrap_or_default();
        if key.starts_with("alias.") {
            effects = effects.running(alias(call, name, &value));
        } else if key.starts_with("pager.") || COMMAND_KEYS.contains(&name) {
            effects = effects.and(helper_program(value.trim_start_matches('!')));
        } else if key == "core.hookspath" || key.starts_with("include") {
            effects = effects.and(Effects::of(Effect::Execute));
        }
    }
    effects
}

/// What the call runs, if it uses this alias.
fn alias(call: &Invocation, name: &str, value: &str) -> Option<Run> {
    let used = call.parsed.operands.first()?.word;
    if !call.subcommand().is_empty() || !call.words[used].text.eq_ignore_ascii_case(name) {
        return None;
    }
    let arguments = &call.words[used + 1..];
    if let Some(script) = value.strip_prefix('!') {
        let quoted = arguments.iter().map(|word| format!(" {}", crate::quoted(word)));
        return Some(Run::Typed(script.to_owned() + &String::from_iter(quoted)));
    }
    // The other settings may define further aliases. The folder has been entered already.
    let others = settings(call).into_iter().filter(|(key, _)| key.strip_prefix("alias.") != Some(name));
    let others = others.flat_map(|(key, value)| ["-c".to_owned(), format!("{key}={value}")]);
    let expanded = others.chain(shlex::split(value)?).map(Word::literal);
    Some(Run::Argv([call.named.clone()].into_iter().chain(expanded).chain(arguments.iter().cloned()).collect()))
}
