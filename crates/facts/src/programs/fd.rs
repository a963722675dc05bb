//! `fd`, which finds files by a regex or a glob and can run a command on them.

use tenter_catalogue::Effect;

use super::words::{UNKNOWN, as_pattern, below, join, or_here};
use super::{Effects, find};
use crate::{Invocation, Word};

/// Past this many patterns, far above real use, the paths are left unknown.
const MAX_PATHS: usize = 1024;

pub fn effects(call: &Invocation) -> Effects {
    let words = &call.words;
    let Some(at) = words.iter().position(starts_command) else {
        return Effects::none().also_if(has_unread_command(call), Effect::Execute);
    };
    let mut parts = words[at + 1..].splitn(2, |word| word.text == ";");
    let mut command = parts.next().unwrap_or_default().to_vec();
    let search = [&words[..at], parts.next().unwrap_or_default()].concat();
    if command.is_empty() {
        return Effects::of(Effect::Execute);
    }
    let mut has_placeholder = false;
    for word in &mut command {
        let is_derived = ["{.}", "{/}", "{//}", "{/.}"].iter().any(|placeholder| word.text.contains(placeholder));
        word.literal &= !is_derived;
        has_placeholder |= is_derived || word.text.contains("{}");
    }
    if !has_placeholder {
        command.push(Word::literal("{}"));
    }
    let all_at_once = matches!(&*words[at].text, "-X" | "--exec-batch");
    let search = Invocation::new(&call.named, &search);
    let runs = find::runs(&command, &paths(&search), all_at_once);
    Effects::none().running(runs).also_if(has_unread_command(&search), Effect::Execute)
}

/// A second command, or one that is given as `-Hx rm` or `--exec=rm`.
fn has_unread_command(search: &Invocation) -> bool {
    search.has_any(&["--exec", "--exec-batch"])
}

pub fn listed(call: &Invocation) -> Option<Vec<Word>> {
    (!call.words.iter().any(starts_command)).then(|| paths(call))
}

fn starts_command(word: &Word) -> bool {
    matches!(&*word.text, "-x" | "-X" | "--exec" | "--exec-batch")
}

fn paths(call: &Invocation) -> Vec<Word> {
    let name = match call.operands.first() {
        Some(glob) if call.has("--glob") => as_pattern(glob),
        regex => as_pattern(&Word::literal(regex.and_then(|regex| as_glob(&regex.text)).unwrap_or("*".into()))),
    };
    let by_extension = |extension: &Word| Word::pattern(format!("*.{}", extension.text.trim_start_matches('.')));
    let mut names: Vec<Word> = call.values("--extension").iter().map(by_extension).collect();
    if names.is_empty() {
        names.push(name);
    }
    let starts: Vec<Word> = call.operands_from(1).iter().cloned().chain(call.values("--search-path")).collect();
    if starts.len().saturating_mul(names.len()) > MAX_PATHS {
        return vec![Word::unknown(UNKNOWN)];
    }
    let place = if call.value("--max-depth").is_some_and(|depth| depth.text == "1") { join } else { below };
    or_here(&starts).iter().flat_map(|start| names.iter().map(move |name| place(start, name))).collect()
}

/// The glob for a regex that is plain text, perhaps anchored.
fn as_glob(regex: &str) -> Option<String> {
    let (before, regex) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
    let (after, regex) = regex.strip_suffix('$').map_or(("*", regex), |rest| ("", rest));
    let text = regex.replace("\\.", ".");
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c));
    (is_plain && !matches!(&*text, "" | ".")).then(|| format!("{before}{text}{after}"))
}
