//! Programs of macOS, and zsh's `zmv`.

use tenter_catalogue::Effect;

use super::words::{is_absolute, looks_like_file, part};
use super::{Effects, Run, copying};
use crate::Access::{Delete, Read, Write};
use crate::{Invocation, Word, Writing};

/// Folders whose names end like those of files.
const BUNDLES: [&str; 8] =
    [".app", ".framework", ".xcframework", ".bundle", ".xcodeproj", ".xcarchive", ".xcassets", ".dSYM"];

pub fn xcrun(call: &Invocation) -> Effects {
    let tool = &call.words[call.parsed.rest..];
    if tool.is_empty() { Effects::none() } else { Effects::of(Effect::Execute).running([Run::Argv(tool.to_vec())]) }
}

/// Unlike `cp`, it copies what a folder holds, and not the folder.
pub fn ditto(call: &Invocation) -> Effects {
    let Some((target, sources)) = call.operands.split_last() else { return Effects::none() };
    if call.has("-c") {
        return Effects::none().with_trees(Read, sources, true).with(Write, [target]).by(Writing::Replaces);
    }
    if call.has("-x") {
        return Effects::none().with_trees(Write, [target], true);
    }
    let is_file = |path: &Word| looks_like_file(path) && !BUNDLES.iter().any(|end| path.text.ends_with(end));
    let contents = |path: &Word| Word { text: format!("{}/.", path.text.trim_end_matches('/')), ..*path };
    let mut words = vec![Word::literal(if sources.iter().all(is_file) { "-f" } else { "-R" }), Word::literal("--")];
    words.extend(sources.iter().map(|source| if is_file(source) { source.clone() } else { contents(source) }));
    words.push(target.clone());
    copying::local(&Invocation::new(&Word::literal("cp"), &words))
}

/// Without `-o`, it writes its result over the file. That holds for `-extract` too, except in the format `raw`.
pub fn plutil(call: &Invocation) -> Effects {
    let files = call.operands_from(usize::from(call.has("-extract")));
    let extracts_raw = call.has("-extract") && call.operands.first().is_some_and(|format| format.text == "raw");
    if let Some(output) = call.value("-o") {
        Effects::none().with(Read, files).with(Write, [output]).by(Writing::Replaces)
    } else if call.has("-p") || extracts_raw {
        Effects::none().with(Read, files)
    } else if call.has_any(&["-extract", "-create"]) {
        Effects::none().with(Write, files).by(Writing::Replaces)
    } else if call.has_any(&["-replace", "-insert", "-remove", "-convert"]) {
        Effects::none().with(Write, files)
    } else {
        Effects::none()
    }
}

/// Without `-c`, it takes its commands from its input.
pub fn plist_buddy(call: &Invocation) -> Effects {
    let commands = call.values("-c");
    let prints = |command: &Word| command.text.trim_start().to_ascii_lowercase().starts_with("print");
    let read = if commands.iter().any(prints) { &call.operands[..] } else { &[] };
    let written = if commands.is_empty() || !commands.iter().all(prints) { &call.operands[..] } else { &[] };
    Effects::none().with(Read, read).with(Write, written)
}

/// A domain is a file's path without `.plist`, or the name of a file among the user's preferences.
pub fn defaults(call: &Invocation) -> Effects {
    let Some(domain) = call.operands.first().filter(|_| !call.has_any(&["-globalDomain", "-app"])) else {
        return Effects::none();
    };
    let is_path = is_absolute(&domain.text) || domain.text.contains('/');
    let folder = if is_path { "" } else { "~/Library/Preferences/" };
    let file = Word { text: format!("{folder}{}.plist", domain.text.trim_end_matches(".plist")), ..*domain };
    match call.subcommand() {
        "read" => Effects::none().with(Read, [file]),
        "export" => Effects::none().with(Read, [file]).with(Write, call.operands_from(1)).by(Writing::Replaces),
        _ => Effects::none().with(Write, [file]),
    }
}

pub fn zmv(call: &Invocation) -> Effects {
    let [source, target] = &call.operands[..] else { return Effects::of(Effect::Write) };
    let (source, target) = (as_wildcards(source), as_wildcards(target));
    let sources = match call.program.as_str() {
        name if name == "zln" || call.has("-L") => Effects::none(),
        name if name == "zcp" || call.has("-C") => Effects::none().with_trees(Read, [source], true),
        _ => Effects::none().with_trees(Delete, [source], true).surviving(),
    };
    let writing = if call.has("-f") { Writing::Replaces } else { Writing::Edits };
    sources.with_trees(Write, [target], true).by(writing).also_if(call.has_any(&["-p", "-P"]), Effect::Execute)
}

/// A group with choices, and a reference such as `$1` or `${f:r}`, each become `*`. Other groups lose their brackets.
fn as_wildcards(word: &Word) -> Word {
    if !word.literal {
        return word.clone();
    }
    let (mut text, mut rest) = (String::new(), word.text.as_str());
    while let Some(start) = rest.find(['(', '$']) {
        text += &rest[..start];
        let after = &rest[start + 1..];
        let inside;
        (inside, rest) = match (&rest[start..=start], after.strip_prefix('{')) {
            ("(", _) => after.split_once(')').unwrap_or((after, "")),
            (_, Some(braced)) => ("*", braced.split_once('}').map_or("", |(_, rest)| rest)),
            _ => ("*", after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ':')),
        };
        let inside = if inside.contains(['|', '(', '<']) { "*" } else { inside };
        text += if inside == "*" && text.ends_with('*') { "" } else { inside };
    }
    part(&Word::pattern(""), &(text + rest))
}
