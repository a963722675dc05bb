//! Programs whose first operand is a filter, and whose others are files.

use super::Effects;
use super::words::looks_like_file;
use crate::Access::{Read, Write};
use crate::Invocation;

pub fn jq(call: &Invocation) -> Effects {
    // The operands after `--args` are values.
    let values_start = call.words.iter().position(|word| matches!(&*word.text, "--args" | "--jsonargs"));
    let is_file = |word: usize| values_start.is_none_or(|start| word < start);
    // With `-f`, the first operand is the filter's file instead of the filter.
    let files = call.parsed.operands.iter().skip(1).filter(|operand| is_file(operand.word));
    Effects::none().with(Read, files.map(|operand| &call.words[operand.word]))
}

pub fn yq(call: &Invocation) -> Effects {
    let files = match &call.operands[..] {
        [only] if looks_like_file(only) && (!only.text.starts_with('.') || only.text.starts_with("./")) => {
            &call.operands
        }
        _ => call.file_operands(),
    };
    Effects::none().with(if call.has("--inplace") { Write } else { Read }, files)
}
