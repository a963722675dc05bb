//! Programs that apply a patch.

use tenter_catalogue::Effect;

use super::Effects;
use super::words::within;
use crate::Access::{Delete, Write};
use crate::{Invocation, Word, patch};

pub fn apply_patch(call: &Invocation, stdin: Option<&str>) -> Effects {
    let text = call.words.first().map(|word| word.text.as_str()).filter(|&text| text != "-").or(stdin);
    match text.map(patch::files) {
        Some(Ok(files)) => Effects { files, ..Effects::none() },
        _ => Effects::of(Effect::Write),
    }
}

pub fn patch(call: &Invocation, stdin: Option<&str>) -> Effects {
    match (call.value("--output").or(call.operands.first().cloned()), stdin) {
        (Some(file), _) => Effects::none().with(Write, [file]),
        // Without `-p`, only the file's own name counts.
        (None, Some(diff)) if !call.has("--input") => unified(diff, strip(call).unwrap_or(usize::MAX)),
        _ => Effects::of(Effect::Write),
    }
}

pub fn git_apply(call: &Invocation, stdin: Option<&str>) -> Effects {
    if call.has_any(&["--check", "--stat", "--numstat", "--summary"]) && !call.has("--apply") {
        return Effects::none();
    }
    if call.has("--cached") {
        return Effects::of(Effect::Repository);
    }
    let mut effects = match stdin {
        Some(diff) if call.operands.iter().all(|file| file.text == "-") => unified(diff, strip(call).unwrap_or(1)),
        _ => Effects::of(Effect::Write),
    };
    let folder = call.value("--directory");
    for file in &mut effects.files {
        file.path = within(folder.as_ref(), &file.path);
    }
    effects.also_if(call.has_any(&["--index", "--3way"]), Effect::Repository)
}

fn strip(call: &Invocation) -> Option<usize> {
    call.value("--strip").or(call.value("-p"))?.text.parse().ok()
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
    let mut effects = Effects::none();
    for (at, line) in lines.iter().enumerate() {
        if let Some(old) = line.strip_prefix("rename from ") {
            effects = effects.and(Effects::none().with(Delete, path(old, strip.saturating_sub(1))).surviving());
        } else if let Some(new) = line.strip_prefix("rename to ").or(line.strip_prefix("copy to ")) {
            effects = effects.with(Write, path(new, strip.saturating_sub(1)));
        } else if starts_file(at) {
            let body = (at + 2..lines.len()).take_while(|&at| !starts_file(at));
            let added: String =
                body.filter_map(|at| lines[at].strip_prefix('+')).flat_map(|line| [line, "\n"]).collect();
            effects = match path(&lines[at + 1][4..], strip) {
                Some(new) => effects.and(Effects::none().with(Write, [new]).writing(Some(&added))),
                None => effects.with(Delete, path(&line[4..], strip)),
            };
        }
    }
    let unreadable = effects.files.is_empty() || diff.contains("GIT binary patch");
    effects.also_if(unreadable, Effect::Write)
}
