//! Programs whose first operand is a filter or a mode, and whose others are files.

use super::Effects;
use super::args::Args;
use super::words::looks_like_file;
use crate::Access::{Read, Write};
use crate::{Word, among};

/// `chmod`, `chown` and `chgrp`.
pub fn permissions(words: &[Word]) -> Effects {
    let args = Args::parse(words, "--reference --from");
    // A mode such as `-x` looks like an option.
    let files = args.operands_after_script("--reference -r -w -x -X -s -t");
    Effects::known().with_trees(Write, files, args.has("-R --recursive"))
}

pub fn jq(words: &[Word]) -> Effects {
    let valued = "-L --indent --arg: --argjson: --slurpfile: --rawfile: --argfile:";
    let args = Args::parse(words, valued);
    // The operands after these options are values.
    let (before_values, _) = Args::scan(words, valued, |args| args.has("--args --jsonargs"));
    // With `-f`, the first operand is the filter's file instead of the filter.
    let files = before_values.operands_from(1);
    Effects::known().with(Read, files).with(Read, args.values("--slurpfile --rawfile --argfile"))
}

pub fn yq(words: &[Word]) -> Effects {
    let valued = "-o -p -I --output-format --input-format --indent --from-file --expression --arg: --argjson:";
    let args = Args::parse(words, valued);
    let operands = args.operands_from(usize::from(among("e eval ea eval-all", args.subcommand())));
    let files = match operands {
        _ if args.has("--from-file --expression") => operands,
        [only] if looks_like_file(only) && (!only.text.starts_with('.') || only.text.starts_with("./")) => operands,
        _ => operands.get(1..).unwrap_or_default(),
    };
    Effects::known().with(if args.has("-i --inplace --in-place") { Write } else { Read }, files)
}
