//! Programs that apply a patch.

use super::Effects;
use super::args::Args;
use super::words::within;
use crate::Access::{Delete, Write};
use crate::{Word, patch};

pub fn apply_patch(words: &[Word], stdin: Option<&str>) -> Effects {
    let text = words.first().map(|word| word.text.as_str()).filter(|&text| text != "-").or(stdin);
    match text.map(patch::files) {
        Some(Ok(files)) => Effects { files, ..Effects::known() },
        _ => Effects::default(),
    }
}

pub fn patch(words: &[Word], stdin: Option<&str>) -> Effects {
    let args = Args::parse(words, "-p -i -o -d -r -F -B -D -V -z --strip --input --output --directory --fuzz");
    if args.has("--dry-run --check -C") {
        return Effects::known();
    }
    let effects = match (args.value("-o --output").or(args.operands.first()), stdin) {
        (Some(file), _) => Effects::known().with(Write, [file]),
        // Without `-p`, only the file's own name counts.
        (None, Some(diff)) if !args.has("-i --input") => unified(diff, strip(&args).unwrap_or(usize::MAX)),
        _ => Effects::default(),
    };
    Effects { chdir: args.value("-d --directory").cloned(), ..effects }
}

pub fn git_apply(words: &[Word], stdin: Option<&str>) -> Effects {
    let args = Args::parse(words, "-p -C --directory --exclude --include --whitespace");
    if args.has("--check --stat --numstat --summary") && !args.has("--apply") {
        return Effects::known();
    }
    let from_input = args.operands.iter().all(|file| file.text == "-") && !args.has("--cached");
    let mut effects =
        stdin.filter(|_| from_input).map(|diff| unified(diff, strip(&args).unwrap_or(1))).unwrap_or_default();
    for file in &mut effects.files {
        file.path = within(args.value("--directory"), &file.path);
    }
    effects
}

fn strip(args: &Args) -> Option<usize> {
    args.value("-p --strip")?.text.parse().ok()
}

/// The files of a unified diff, each without its first `strip` folders.
fn unified(diff: &str, strip: usize) -> Effects {
    let path = |header: &str, strip: usize| {
        let name = header.split('\t').next().unwrap_or_default().trim().trim_matches('"');
        let stripped = name.splitn(strip.saturating_add(1), '/').last();
        stripped.filter(|_| name != "/dev/null").map(Word::literal)
    };
    let lines: Vec<&str> = diff.lines().collect();
    let starts_file =
        |at: usize| lines[at].starts_with("--- ") && lines.get(at + 1).is_some_and(|next| next.starts_with("+++ "));
    let mut effects = Effects::known();
    for (at, line) in lines.iter().enumerate() {
        if let Some(old) = line.strip_prefix("rename from ") {
            effects = effects.with(Delete, path(old, strip.saturating_sub(1)));
        } else if let Some(new) = line.strip_prefix("rename to ").or(line.strip_prefix("copy to ")) {
            effects = effects.with(Write, path(new, strip.saturating_sub(1)));
        } else if starts_file(at) {
            let body = (at + 2..lines.len()).take_while(|&at| !starts_file(at));
            let added: String =
                body.filter_map(|at| lines[at].strip_prefix('+')).flat_map(|line| [line, "\n"]).collect();
            effects = match path(&lines[at + 1][4..], strip) {
                Some(new) => effects.and(Effects::known().with(Write, [new]).writing(Some(&added))),
                None => effects.with(Delete, path(&line[4..], strip)),
            };
        }
    }
    let unreadable = effects.files.is_empty() || diff.contains("GIT binary patch");
    effects.incomplete_if(unreadable)
}
