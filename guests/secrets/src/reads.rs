//! Finds the reads that would show a secret. A program may use a secret file without showing it.

use common::paths::is_remote;
use common::words::listed;
use tenter_sdk::prelude::*;

use crate::files::{Reach, SecretFiles};
use crate::rules::Rule;

/// A longer list tells the model nothing more. Counting by rule keeps one rule from crowding out another.
const MAX_PER_RULE: usize = 10;

/// These print nothing of what they read, and put it in the files that they write.
const COPIERS: &str = "cp install rsync";

const COUNTERS: &str = "wc cksum md5 md5sum shasum sha*sum";
const SEARCHERS: &str = "grep egrep fgrep rg ag";
const SEARCH_VALUED: &[&str] =
    &["-e", "-f", "-m", "-A", "-B", "-C", "-g", "--regexp", "--glob", "--include", "--exclude"];
const SILENT: &[&str] = &["-q", "-c", "-l", "--quiet", "--silent", "--count", "--files-with-matches"];

const PRINTERS: &str = "cat tac head tail less more nl bat base64 xxd od strings sort cut diff";
/// Their first operand is a pattern or a script.
const FILTERS: &str = "grep egrep fgrep rg sed awk jq yq";

pub fn check(event: &Event, files: &SecretFiles) -> Result<Vec<Verdict>> {
    let (commands, touches) = (event.commands()?, event.touches()?);
    let mut found: Vec<(&Rule, String)> = Vec::new();
    let mut note = |rule: &'static Rule, path: &str| {
        let earlier = || found.iter().filter(|(other, _)| other.name == rule.name);
        if earlier().count() < MAX_PER_RULE && earlier().all(|(_, other)| other != path) {
            found.push((rule, path.to_owned()));
        }
    };
    let mut hides_by_command = vec![None; commands.len()];
    for touch in touches.iter().filter(|touch| touch.access == Access::Read) {
        let Some(rule) = files.of_touch(touch) else { continue };
        let hides =
            |index: usize| *hides_by_command[index].get_or_insert_with(|| hides(index, commands, touches, files));
        if !touch.command.is_some_and(hides) {
            note(rule, touch.shown());
        }
    }
    for command in commands {
        for path in remote_reads(command) {
            let located = path::join(command.cwd.as_deref().filter(|_| !path.starts_with('~')).unwrap_or(""), path);
            let reach = Reach { glob: glob::is_pattern(path), recursive: true };
            if let Some(rule) = files.of_path(&located, None, reach) {
                note(rule, path);
            }
        }
    }
    let refuse = |(rule, path): (&Rule, String)| {
        Verdict::deny(rule.name, format!("Reading `{path}` would expose the secrets in it. {}.", rule.instead))
    };
    Ok(found.into_iter().map(refuse).collect())
}

/// Whether the command at this index keeps what it reads out of sight.
fn hides(index: usize, commands: &[Command], touches: &[Touch], files: &SecretFiles) -> bool {
    let command = &commands[index];
    let is = |programs| listed(programs, command.program());
    if is("source .") {
        !commands[index..].iter().any(prints_variables)
    } else if is(COPIERS) {
        let is_own_write = |touch: &&Touch| touch.command == Some(index) && touch.access == Access::Write;
        let mut writes = touches.iter().filter(is_own_write).peekable();
        writes.peek().is_some() && writes.all(|write| files.of_touch(write).is_some())
    } else {
        // As in `cat .env | wc -l`.
        is("cat") && commands.get(index + 1).is_some_and(|next| next.fed_by == [index] && only_counts(next))
    }
}

fn only_counts(command: &Command) -> bool {
    let is = |programs| listed(programs, command.program());
    command.argv.iter().all(|word| word.literal)
        && (is(COUNTERS) || is(SEARCHERS) && command.args().with_values(SEARCH_VALUED).has(SILENT))
}

fn prints_variables(command: &Command) -> bool {
    let mut words = command.argv.iter().skip(1);
    match command.program() {
        "printenv" | "env" => true,
        "set" | "export" | "declare" => words.all(|word| word.text == "-p"),
        "echo" | "printf" => words.any(|word| !word.literal && shows_a_variable(&word.text)),
        _ => false,
    }
}

/// `$?`, `${#KEY}` and `${KEY:+set}` show no value.
fn shows_a_variable(word: &str) -> bool {
    word.split('$').skip(1).any(|after| {
        let name = after.trim_start_matches(['{', '!']);
        let rest = name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        let only_tests = after.starts_with('{') && (rest.starts_with(":+") || rest.starts_with('+'));
        rest.len() < name.len() && !only_tests
    })
}

/// The files that a command prints on another machine or in a container, where the host lists no touches.
fn remote_reads(command: &Command) -> Vec<&str> {
    let is = |programs| listed(programs, command.program());
    if !is_remote(command) || !is(PRINTERS) && !is(FILTERS) {
        return Vec::new();
    }
    let args = command.args().with_values(if is(FILTERS) { SEARCH_VALUED } else { &[] });
    if is(SEARCHERS) && args.has(SILENT) {
        return Vec::new();
    }
    let scripts = usize::from(is(FILTERS) && !args.has(&["-e", "-f", "--regexp"]));
    args.operands().into_iter().skip(scripts).map(|word| word.text.as_str()).collect()
}
