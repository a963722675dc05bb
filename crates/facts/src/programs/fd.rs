//! `fd`, which finds files by a regex or a glob and can run a command on them.

use super::args::Args;
use super::words::{UNKNOWN, as_pattern, below, join, or_here};
use super::{Effects, find};
use crate::{Word, among};

const VALUED: &str = "-e -t -d -E -S -j -c -o --extension --type --max-depth --min-depth --exclude --size --threads \
    --color --owner --changed-within --changed-before --search-path --max-results --ignore-file";

/// Past this many patterns, far above real use, the paths are left unknown.
const MAX_PATHS: usize = 1024;

pub fn effects(words: &[Word]) -> Effects {
    let Some(at) = words.iter().position(starts_command) else { return Effects::known() };
    let mut parts = words[at + 1..].splitn(2, |word| word.text == ";");
    let mut command = parts.next().unwrap_or_default().to_vec();
    let search = [&words[..at], parts.next().unwrap_or_default()].concat();
    if command.is_empty() {
        return Effects::default();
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
    let runs = find::runs(&command, &paths(&search), among("-X --exec-batch", &words[at].text));
    Effects { runs, ..Effects::known() }.incomplete_if(search.iter().any(starts_command))
}

pub fn listed(words: &[Word]) -> Option<Vec<Word>> {
    (!words.iter().any(starts_command)).then(|| paths(words))
}

fn starts_command(word: &Word) -> bool {
    among("-x -X --exec --exec-batch", &word.text)
}

fn paths(words: &[Word]) -> Vec<Word> {
    let args = Args::parse(words, VALUED);
    let name = match args.operands.first() {
        Some(glob) if args.has("-g --glob") => as_pattern(glob),
        regex => as_pattern(&Word::literal(regex.and_then(|regex| as_glob(&regex.text)).unwrap_or("*".into()))),
    };
    let by_extension = |extension: &Word| Word::pattern(format!("*.{}", extension.text.trim_start_matches('.')));
    let mut names: Vec<Word> = args.values("-e --extension").map(by_extension).collect();
    if names.is_empty() {
        names.push(name);
    }
    let starts: Vec<Word> = args.operands_from(1).iter().chain(args.values("--search-path")).cloned().collect();
    if starts.len().saturating_mul(names.len()) > MAX_PATHS {
        return vec![Word::unknown(UNKNOWN)];
    }
    let place = if args.value("-d --max-depth").is_some_and(|depth| depth.text == "1") { join } else { below };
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
