//! Programs that pack, unpack and compress.

use super::Effects;
use super::words::{as_pattern, here, or_here, part, within};
use crate::Access::{Delete, Read, Write};
use crate::{Invocation, Word, Writing};

pub fn tar(call: &Invocation) -> Effects {
    let (archive, folder) = (call.value("--file"), call.value("--directory"));
    let members = Vec::from_iter(call.operands.iter().map(|path| within(folder.as_ref(), path)));
    let effects = Effects::none();
    if call.has_any(&["--create", "--append", "--update"]) {
        let effects = effects.with_trees(Read, &members, true).with(Write, archive);
        if call.has("--remove-files") { effects.with_trees(Delete, &members, true).surviving() } else { effects }
    } else if call.has_any(&["--delete", "--concatenate"]) {
        effects.with(Write, archive)
    } else if !call.has("--extract") {
        effects
    } else if call.has("--to-stdout") {
        effects.with(Read, archive).with(Read, &call.operands)
    } else if members.is_empty() || call.has_any(&["--strip-components", "--transform"]) {
        effects.with(Read, archive).with_trees(Write, [folder.unwrap_or_else(here)], true)
    } else {
        effects.with(Read, archive).with_trees(Write, members, true)
    }
}

pub fn zip(call: &Invocation) -> Effects {
    if call.has("--test") && call.operands.len() == 1 {
        return Effects::none();
    }
    let members = if call.has("--delete") { &[] } else { call.operands_from(1) };
    let recursive = call.has("--recurse-paths");
    let effects = Effects::none().with_trees(Read, members, recursive).with(Write, call.operands.first());
    if call.has("--move") { effects.with_trees(Delete, members, recursive).surviving() } else { effects }
}

pub fn unzip(call: &Invocation) -> Effects {
    if call.has_any(&["-p", "-c"]) {
        return Effects::none().with(Read, call.operands.iter().map(as_pattern));
    }
    let written = match (call.value("-d"), call.operands_from(1)) {
        (folder, members) if members.is_empty() || call.has("-j") => vec![folder.unwrap_or_else(here)],
        (folder, members) => members.iter().map(|member| within(folder.as_ref(), &as_pattern(member))).collect(),
    };
    Effects::none().with(Read, call.operands.first()).with_trees(Write, written, true)
}

pub fn seven_zip(call: &Invocation) -> Effects {
    let archive = call.operands.first();
    match call.subcommand() {
        "a" | "u" => Effects::none().with_trees(Read, or_here(call.operands_from(1)), true).with(Write, archive),
        _ => Effects::none().with(Read, archive).with_trees(Write, [call.value("-o").unwrap_or_else(here)], true),
    }
}

pub fn compressor(call: &Invocation) -> Effects {
    let effects = Effects::none().with(Read, &call.operands);
    if call.has_any(&["--stdout", "-o"]) {
        return effects.with(Write, call.value("-o"));
    }
    if call.has("--recursive") {
        return effects.with_trees(Write, &call.operands, true);
    }
    let (suffix, is_expander) = match call.program.as_str() {
        "bzip2" | "bunzip2" => (".bz2", call.program == "bunzip2"),
        "xz" | "unxz" => (".xz", call.program == "unxz"),
        "zstd" | "unzstd" => (".zst", call.program == "unzstd"),
        program => (".gz", program == "gunzip"),
    };
    let expands = is_expander || call.has("--decompress");
    let result = |file: &Word| match file.text.strip_suffix(suffix) {
        Some(stem) if expands => part(file, stem),
        _ if expands || file.text == "-" => file.clone(),
        _ => part(file, &format!("{}{suffix}", file.text)),
    };
    let writing = if call.has("--force") { Writing::Replaces } else { Writing::Edits };
    let effects = effects.with(Write, call.operands.iter().map(result)).by(writing);
    let keeps = call.has("--keep") || (suffix == ".zst" && !call.has("--rm"));
    if keeps { effects } else { effects.with(Delete, &call.operands).surviving() }
}
