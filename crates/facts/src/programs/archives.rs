//! Programs that pack, unpack and compress.

use super::Effects;
use super::args::Args;
use super::words::{as_pattern, here, or_here, part, within};
use crate::Access::{Delete, Read, Write};
use crate::{Word, among};

/// The program that compresses, the one that expands, and their suffix.
const COMPRESSORS: &[(&str, &str, &str)] =
    &[("gzip pigz", "gunzip", ".gz"), ("bzip2", "bunzip2", ".bz2"), ("xz", "unxz", ".xz"), ("zstd", "unzstd", ".zst")];

pub fn effects(name: &str, words: &[Word]) -> Option<Effects> {
    match name {
        "tar" | "bsdtar" => Some(tar(words)),
        "zip" => Some(zip(words)),
        "unzip" => Some(unzip(words)),
        "7z" | "7za" | "7zz" => Some(seven_zip(words)),
        _ => compressor(name, words),
    }
}

fn tar(words: &[Word]) -> Effects {
    let valued = "-f -C -T -X -I -b --file --directory --files-from --exclude --exclude-from --strip-components \
        --transform --owner --group --mode --mtime --format --sort --use-compress-program --to-command";
    let args = Args::parse(&with_dashes(words), valued);
    let (archive, folder) = (args.value("-f --file"), args.value("-C --directory"));
    let placed = |paths: &[Word]| paths.iter().map(|path| within(folder, path)).collect::<Vec<_>>();
    let effects = Effects::known().incomplete_if(args.has("-T -I --files-from --use-compress-program --to-command"));
    if args.has("-c -r -u --create --append --update") {
        let members = placed(&args.operands);
        let removed = members.iter().filter(|_| args.has("--remove-files"));
        effects.with_trees(Read, &members, true).with(Write, archive).with_trees(Delete, removed, true)
    } else if !args.has("-x --extract --get") {
        effects.with(Write, archive.filter(|_| args.has("--delete -A --concatenate")))
    } else if args.has("-O --to-stdout") {
        effects.with(Read, archive).with(Read, &args.operands)
    } else if args.operands.is_empty() || args.has("--strip-components --transform") {
        effects.with(Read, archive).with_trees(Write, [folder.unwrap_or(&here())], true)
    } else {
        effects.with(Read, archive).with_trees(Write, placed(&args.operands), true)
    }
}

/// Rewrites the old form, `tar czf out.tgz`, in which the letters' values follow in order.
fn with_dashes(words: &[Word]) -> Vec<Word> {
    let Some((letters, rest)) = words.split_first().filter(|(first, _)| !first.text.starts_with('-')) else {
        return words.to_vec();
    };
    let mut rest = rest.iter().cloned();
    let mut dashed = Vec::new();
    for letter in letters.text.chars() {
        dashed.push(Word::literal(format!("-{letter}")));
        if "fCTXIb".contains(letter) {
            dashed.extend(rest.next());
        }
    }
    dashed.extend(rest);
    dashed
}

/// Drops `-x` and the patterns that follow it.
fn without_exclusions(words: &[Word]) -> Vec<Word> {
    let mut excluding = false;
    let kept = |word: &&Word| {
        if word.text.starts_with('-') {
            excluding = among("-x --exclude", &word.text);
        }
        !excluding
    };
    words.iter().filter(kept).cloned().collect()
}

fn zip(words: &[Word]) -> Effects {
    let args = Args::parse(&without_exclusions(words), "-P -b -n -t -Z -sf?");
    if args.has("-sf --show-files") || args.has("-T --test") && args.operands.len() == 1 {
        return Effects::known();
    }
    let members = || args.operands_from(1).iter().filter(|_| !args.has("-d --delete"));
    let recursive = args.has("-r -R --recurse-paths");
    let effects = Effects::known().with_trees(Read, members(), recursive).with(Write, args.operands.first());
    effects.with_trees(Delete, members().filter(|_| args.has("-m --move")), recursive)
}

fn unzip(words: &[Word]) -> Effects {
    let args = Args::parse(&without_exclusions(words), "-d -P");
    if args.has("-l -t -v -z -Z") {
        return Effects::known();
    }
    if args.has("-p -c") {
        return Effects::known().with(Read, args.operands.iter().map(as_pattern));
    }
    let written = match (args.value("-d"), args.operands_from(1)) {
        (folder, members) if members.is_empty() || args.has("-j") => vec![folder.cloned().unwrap_or_else(here)],
        (folder, members) => members.iter().map(|member| within(folder, &as_pattern(member))).collect(),
    };
    Effects::known().with(Read, args.operands.first()).with_trees(Write, written, true)
}

fn seven_zip(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-o? -p? -x? -t? -m?");
    let archive = args.operands.get(1);
    match args.subcommand() {
        "l" | "t" => Effects::known(),
        "a" | "u" => Effects::default().with_trees(Read, or_here(args.operands_from(2)), true).with(Write, archive),
        "x" | "e" => {
            Effects::known().with(Read, archive).with_trees(Write, [args.value("-o").unwrap_or(&here())], true)
        }
        _ => Effects::default(),
    }
}

fn compressor(name: &str, words: &[Word]) -> Option<Effects> {
    let (_, expander, suffix) =
        COMPRESSORS.iter().find(|(names, expander, _)| among(names, name) || *expander == name)?;
    let args = Args::parse(words, "-S -T -o --suffix --threads");
    if args.has("-l -t --list --test") {
        return Some(Effects::known());
    }
    let effects = Effects::known().with(Read, &args.operands);
    if args.has("-c --stdout --to-stdout -o") {
        return Some(effects.with(Write, args.value("-o")));
    }
    if args.has("-r --recursive") {
        return Some(effects.with_trees(Write, &args.operands, true));
    }
    let expands = name == *expander || args.has("-d --decompress --uncompress");
    let result = |file: &Word| match file.text.strip_suffix(suffix) {
        Some(stem) if expands => part(file, stem),
        _ if expands || file.text == "-" => file.clone(),
        _ => part(file, &format!("{}{suffix}", file.text)),
    };
    let keeps = args.has("-k --keep") || (*suffix == ".zst" && !args.has("--rm"));
    Some(effects.with(Write, args.operands.iter().map(result)).with(Delete, args.operands.iter().filter(|_| !keeps)))
}
