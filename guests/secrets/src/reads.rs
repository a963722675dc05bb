//! Finds the reads that would show a secret. A program may use a secret file without showing it.

use tenter_sdk::prelude::*;

use crate::files::SecretFiles;
use crate::rules::Rule;

/// A longer list tells the model nothing more. Counting by rule keeps one rule from crowding out another.
const MAX_PER_RULE: usize = 10;

/// These print nothing of what they read, and put it in the files that they write.
const COPIERS: [&str; 3] = ["cp", "install", "rsync"];
const COUNTERS: [&str; 10] =
    ["wc", "cksum", "md5", "md5sum", "shasum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum"];
const SEARCHERS: [&str; 5] = ["grep", "egrep", "fgrep", "rg", "ag"];
/// With these a search prints none of the lines.
const SILENT: [&str; 3] = ["--quiet", "--count", "--files-with-matches"];

pub fn check(event: &Event, files: &SecretFiles) -> Result<Vec<Verdict>> {
    let touches = Vec::from_iter(event.touches()?.iter().chain(event.remote_touches()?));
    let mut found: Vec<(&Rule, String)> = Vec::new();
    let mut note = |rule: &'static Rule, path: &str| {
        let earlier = || found.iter().filter(|(other, _)| other.name == rule.name);
        if earlier().count() < MAX_PER_RULE && earlier().all(|(_, other)| other != path) {
            found.push((rule, path.to_owned()));
        }
    };
    let mut hides_by_command = vec![None; event.commands()?.len()];
    for touch in touches.iter().filter(|touch| touch.access == Access::Read) {
        let Some(rule) = files.of_touch(touch) else { continue };
        let hides = |index: usize| *hides_by_command[index].get_or_insert_with(|| hides(index, event, &touches, files));
        if !touch.command.is_some_and(hides) {
            note(rule, touch.shown());
        }
    }
    let refuse = |(rule, path): (&Rule, String)| {
        Verdict::deny(rule.name, format!("Reading `{path}` would expose the secrets in it. {}.", rule.instead))
    };
    Ok(found.into_iter().map(refuse).collect())
}

/// Whether the command at this index keeps what it reads out of sight.
fn hides(index: usize, event: &Event, touches: &[&Touch], files: &SecretFiles) -> bool {
    let (Ok(commands), Ok(calls), Some(call)) = (event.commands(), event.invocations(), event.invocation(index)) else {
        return false;
    };
    match call.program.as_str() {
        "source" | "." => {
            !calls.iter().any(|later| later.command >= index && prints_variables(later, &commands[later.command]))
        }
        program if COPIERS.contains(&program) => {
            let is_own_write = |touch: &&&Touch| touch.command == Some(index) && touch.access == Access::Write;
            let mut writes = touches.iter().filter(is_own_write).peekable();
            writes.peek().is_some() && writes.all(|write| files.of_touch(write).is_some())
        }
        // As in `cat .env | wc -l`.
        "cat" => commands.get(index + 1).is_some_and(|next| {
            next.fed_by.last() == Some(&index)
                && next.argv.iter().all(|word| word.literal)
                && event.invocation(index + 1).is_some_and(only_counts)
        }),
        _ => false,
    }
}

fn only_counts(call: &Invocation) -> bool {
    let program = call.program.as_str();
    COUNTERS.contains(&program) || (SEARCHERS.contains(&program) && SILENT.iter().any(|option| call.has(option)))
}

fn prints_variables(call: &Invocation, command: &Command) -> bool {
    let mut words = command.argv.iter().skip(1);
    match call.program.as_str() {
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
