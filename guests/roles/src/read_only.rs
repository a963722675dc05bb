//! Denies what a read-only agent is seen to change, and asks about what cannot be seen.

use common::commands::{plain_words, without_wrapper};
use common::{git, test_runs};
use tenter_sdk::prelude::*;
use tenter_sdk::{Agents, Regex, Scratch};

use crate::Settings;

/// With these, a test run rewrites its snapshots.
const UPDATES: [&str; 7] =
    ["-u", "-update", "--update", "--updateSnapshot", "--update-snapshots", "--snapshot-update", "--bless"];
/// What may stand beside an allowed command: all that these write is among the call's touches.
const COMPANIONS: &str = "cd, pwd, ls, echo, printf, true, false, test, [, set, export, exit, cat, head, tail, grep, \
    egrep, rg, wc, sort, uniq, cut, tr, tee, diff, jq, mkdir, mktemp, git status, git diff, git log, git show";

pub fn check(event: &Event, project: &Project, settings: &Settings, read_only: &Agents) -> Result<Option<Verdict>> {
    let refuse = |what: String| {
        let message = format!(
            "You are read-only, and this would change {what}. Report what should change instead. Scratch files may go \
             in the temporary folder."
        );
        Ok(Some(Verdict::deny("read-only", message)))
    };
    let scratch = Scratch::of(project);
    if let Some(touch) = event.touches()?.iter().find(|touch| touch.changes() && !scratch.holds(touch)) {
        return refuse(format!("`{}`", touch.shown()));
    }
    let commands = event.commands()?;
    if let Some(call) = event.invocations()?.iter().find(|call| git::changes_repository(call)) {
        return refuse(format!("the repository (`{}`)", commands[call.command]));
    }
    let tool = event.tool().unwrap_or_default();
    let is_safe = match event.tool_kind().as_deref() {
        Some("delegate") => event.detail("delegate").is_some_and(|kind| read_only.include_type(&kind)),
        _ => event.complete() || runs_only_allowed(commands, settings),
    };
    let names_tool = |pattern: &String| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&tool));
    if is_safe || settings.allow_tools.iter().any(names_tool) {
        return Ok(None);
    }
    let (what, keys) = match commands {
        [] => (format!("`{tool}`"), "`allow-tools`"),
        _ => ("this command".into(), "`allow-commands` or `allow-tests`"),
    };
    let message = format!(
        "This agent is read-only, and tenter cannot tell whether {what} changes files. Use plain reads, or ask the \
         user to permit it with {keys} in the settings of `roles`."
    );
    Ok(Some(Verdict::ask("may-write", message)))
}

fn runs_only_allowed(commands: &[Command], settings: &Settings) -> bool {
    let is_among = |list: &str, command| list.split(',').any(|words| starts_with(command, words));
    let is_allowed = |command| {
        settings.allow_commands.iter().any(|words| starts_with(command, &unwrapped(words, command)))
            || (settings.allow_tests && starts_tests(command) && !updates_snapshots(command))
    };
    let is_companion = |command| is_among(COMPANIONS, command) && !command.argv[0].text.contains('/');
    commands.iter().any(is_allowed) && commands.iter().all(|command| is_allowed(command) || is_companion(command))
}

fn unwrapped(words: &str, command: &Command) -> String {
    without_wrapper(&Vec::from_iter(words.split_ascii_whitespace()), command).join(" ")
}

/// By its first words, since `make clean test` does more than test.
fn starts_tests(command: &Command) -> bool {
    let given = plain_words(command);
    test_runs::known().any(|words| given.starts_with(&Vec::from_iter(words.split(' '))) || starts_with(command, words))
}

fn updates_snapshots(command: &Command) -> bool {
    command.argv.iter().any(|word| UPDATES.contains(&&*word.text))
}

/// Word for word, or past the program's global options.
fn starts_with(command: &Command, words: &str) -> bool {
    let mut given = command.argv.iter().map(|word| &*word.text).enumerate();
    let is_next = |word| given.next().is_some_and(|(at, it)| it == word || (at == 0 && command.program() == word));
    words.split_ascii_whitespace().all(is_next) || command.matches(words).is_some()
}
